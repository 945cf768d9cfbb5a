# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/report.sh
source "$PERF_TESTS/shell/lib/report.sh"

# check_shares OPTION...: records the 60/30/10 workload.
check_shares() {
	need_sampling
	perf record -q -e cpu-clock -F 2000 "$@" "$PERF" test -w profile 0.5
	perf report -q -g none >out
	expect_between "$(share_of profile_60)" 52 68 profile_60
	expect_between "$(share_of profile_30)" 23 37 profile_30
	expect_between "$(share_of profile_10)" 5 15 profile_10
}

# report: a flat profile has the workload's shares of 60%, 30% and 10%
test_shares_flat() {
	check_shares
	expect_no_line out '[1-9][0-9]\.[0-9]+% .* profile_parent_40'
}

# report: frame pointers credit the workload's caller with 40%
test_shares_frame_pointers() {
	check_shares -g
	expect_between "$(share_of profile_parent_40)" 32 48 profile_parent_40
}

# report: DWARF stacks credit the workload's caller with 40%, and reach main
test_shares_dwarf() {
	need_large_rings
	check_shares --call-graph dwarf -m 1024
	expect_between "$(share_of profile_parent_40)" 32 48 profile_parent_40
	expect_between "$(children_of out main)" "$(children_of out workload_profile)" 100 main
	expect_between "$(children_of out workload_profile)" 60 100 workload_profile
}

# report: Children counts a recursive function once for each sample
test_children() {
	record_calls -g
	report_calls -g none -n -s sym --no-inline | grep -v libc_start | grep -v 0x >out
	expect_same out - <<-'END'
		   100.00%     0.00%             0  [.] main
		    60.00%    60.00%           600  [.] leaf
		    53.00%    30.00%           300  [.] recursive
		    17.00%    10.00%           100  [.] host
		    13.00%     0.00%             0  [.] middle
	END
}

# report: each style of call tree has the exact counts
test_styles() {
	record_calls -g
	report_calls --no-children --no-inline --max-stack 3 -s dso,sym -g graph,5,count leaf >out
	expect_line out '^ {15}\|--340--main$'
	expect_line out '^ {15}\|--130--middle$'
	expect_line out '^ {15}\|--70--host$'
	expect_line out '^ {15} --60--recursive$'

	report_calls --no-children --no-inline --max-stack 3 -s sym -g folded,count recursive >out
	expect_line out '^100 recursive;recursive;main$'
	expect_line out '^50 recursive;recursive;recursive$'

	perf report -q --no-children --no-inline -S leaf --percentage relative -g fractal,15 >out
	expect_line out '^ {15}\|--56.67%--main$'
	expect_line out '^ {15} --21.67%--\[\.\.\.\]$'

	report_calls --no-inline -g flat,0,count main | grep -E '^ {11}[0-9]+$' | xargs >out
	expect_line out '^340 150 130 100 100 70 50 30 20 10'
}

# report: a tree starts at the outermost caller, also when the symbol leads the sort keys
test_outermost_caller() {
	record_calls -g
	report_calls --no-children --no-inline --max-stack 2 -G -s sym host >out
	expect_same out - <<-'END'
		   100.00%  [.] host
		            |
		            ---recursive
		               host
	END
}

# report: inlined functions are entries and lines of trees, but have no Self
test_inlines() {
	need_large_rings
	record_calls --call-graph dwarf,1024 -m 1024
	report_calls -s sym -g none >out
	expect_line out '^ +100.00% +0.00%  \[\.\] touch \(inlined\)$'
	expect_line out '^ +60.00% +60.00%  \[\.\] leaf$'
	report_calls --no-children -s sym -g folded,count host >out
	expect_line out '^100 touch \(inlined\);host;recursive;recursive;recursive;main;'
	report_calls --no-inline >out
	expect_no_line out inlined
}

# report: source lines are the innermost for a sample, and those of the calls for its callers
test_source_lines() {
	local source=$PERF_TESTS/programs/report-calls.c fault call

	fault=$(grep -n 'the line that faults' "$source" | cut -d: -f1)
	call=$(grep -n 'leaf(130)' "$source" | cut -d: -f1)
	record_calls -g
	report_calls --no-children -g none -s srcline >out
	expect_same out - <<<"   100.00%  report-calls.c:$fault"
	report_calls --no-children -g none -s srcfile --full-source-path >out
	expect_line out '100.00%  /.*/programs/report-calls.c$'
	report_calls --no-children -g folded,srcline,count >out
	expect_line out "^130 touch report-calls.c:$fault \(inlined\);leaf [^;]*;middle report-calls.c:$call;main "
}

# report: -p splits samples by a caller, and -x hides the rest
test_parent() {
	record_calls -g
	report_calls --no-children -g none -p '^(host|middle)$' -F sample,parent -s sample >out
	expect_same out - <<-'END'
		           700  [other]
		           170  host
		           130  middle
	END
	report_calls --no-children -g none -p '^middle$' -x -s parent >out
	expect_same out - <<<'   100.00%  middle'
}

# report: a thread's name cannot add a column, forge a line or be cut short
test_hostile_name() {
	build_calls
	perf record -q -e page-faults:u -c 1 ./calls $'a,b\n\e[1m;:long'
	report_calls -t , -s comm,pid,sym >out
	expect_line out '^ 60.00% ,a\.b\\n\\x1b\[1m;:long,'
	expect_equal "$(awk -F, '{ print NF }' out | sort -u)" 4 "the number of columns"
	perf report -t : -s comm,pid | grep -E 'Overhead|%' >out
	expect_equal "$(awk -F: '{ print NF }' out | sort -u)" 3 "the number of columns"
}

# report: the output is the same on one thread as on several
test_threads() {
	need_large_rings
	record_calls --call-graph dwarf,1024 -m 1024
	PERF_THREADS=1 perf report -g graph,0,srcline >one
	PERF_THREADS=4 perf report -g graph,0,srcline >several
	expect_same several one
}

# report: a recording without samples says so
test_no_samples() {
	need_sampling
	perf record -q -e page-faults:u -c 100000000 true
	perf report >out 2>err
	expect_line err 'perf.data has no samples$'
	expect_same out /dev/null

	record_calls
	perf report --time 0.1,0.2 2>err
	expect_line err 'has no samples in the chosen times'
}

# report: bad keys, settings and files each get one clear message
test_bad_input() {
	expect_error 'cannot open perf.data' perf report
	record_calls
	expect_error "Did you mean 'symbol'" perf report -s symbl
	expect_error "unknown sort key or field 'frobnicate'" perf report -F frobnicate
	expect_error "sort key 'typeoff' is not supported" perf report -s typeoff
	expect_error '--sample-cpu' perf report -s cpu
	expect_error 'names no column' perf report -F ,
	expect_error 'call graph needs stacks' perf report -g
	expect_error 'sorting by parent needs stacks' perf report -s parent
	expect_error "Did you mean 'fractal'" perf report -g fractel
	expect_error 'not between 0 and 100' perf report -g graph,101
	expect_error 'not a count' perf report -g graph,1,2.5
	expect_error 'not a percentage' perf report --percent-limit nan
	expect_error 'not a width' perf report -w 5,-1
	expect_error 'not a length of time' perf report --time-quantum 0ms
	expect_error 'cannot separate' perf report -t ''
	expect_error 'cannot be used together' perf report -H -F sym
	expect_error 'unexpected argument' perf report one two
	expect_error 'gtk.* not supported' perf report --gtk
	record_calls -g
	expect_error 'bad parent pattern' perf report -p '('
}

# report: --ignore-callees charges a function with all that it calls
test_report_ignore_callees() {
	record_calls -g
	report_calls --ignore-callees '^recurs' --no-children --no-inline -F sample,sym -g folded,caller,count |
		sed 's/[^ ]*;main/main/; s/^ *//; s/  */ /g' >out
	expect_same out - <<-'END'
		530 [.] recursive
		530 main;recursive
		470 [.] leaf
		340 main;leaf
		130 main;middle;leaf
	END
	expect_error "bad --ignore-callees pattern" perf report --ignore-callees '('
	expect_error "Record with --latency" perf report --latency
	expect_error "not a list of numbers of threads" perf report --parallelism 0
	expect_error "Record with --sample-cpu" perf report --socket-filter 0
	expect_error "Record with -s" perf report -T
	expect_error "Name a recording with -i" perf report perf.data
	expect_error "record twice" perf diff
}

# report: -T has the counts of each thread that exited
test_report_threads() {
	build_calls
	perf record -q -s -e page-faults:u,cpu-clock:u sh -c './calls; true'
	perf report -T >out
	expect_line out '^# +PID +TID +page-faults:u +cpu-clock:u$'
	expect_line out '^( +[0-9]+){4}$'
	perf report -D | awk '/RECORD_READ:.* page-faults/ { sum += $NF } END { print sum }' >expected
	tail -n 1 out | awk '{ print $3 }' | expect_same expected -
	perf report -T --pretty raw | awk '$3 == "page-faults:u" { print $5 }' | expect_same expected -
}

# report: a pool's threads and a socket's CPUs can each be one entry
test_report_pools_and_sockets() {
	build_calls
	perf record -q -e page-faults:u -c 1 sh -c './calls pool1-worker7; ./calls pool1-worker10'
	expect_equal "$(report_calls -F sample,comm_nodigit | xargs)" "2000 pool<N>-worker<N>"

	need_programs python3
	python3 "$PERF_TESTS/programs/write-recording.py" little file perf.data
	expect_equal "$(perf report -q --no-branch-stack -g none -F sample,socket | xargs)" "3 000 3 000"
	expect_equal "$(perf report -q --no-branch-stack -g none -F sample --socket-filter 0 | xargs)" "3 3"
	expect_equal "$(perf report -q --no-branch-stack -g none -F sample --socket-filter 1 | xargs)" ""
}
