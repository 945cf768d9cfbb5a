# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"

EVERY_FIELD=comm,pid,tid,cpu,time,period,event,addr,weight,ip,dso,dsoff,uregs,brstack

write_recording() {
	need_programs python3
	python3 "$PERF_TESTS/programs/write-recording.py" "$@"
}

# reader: every form gives the same samples in either byte order
test_reader_forms() {
	local order form

	write_recording little file reference
	perf script -F $EVERY_FIELD -i reference >expected
	expect_equal "$(grep -c '^visitor   70000/70001 ' expected)" 6 "the number of samples"
	expect_line expected '^visitor   70000/70001   \[002\]     1.000005:       1005 second:             da7a              45$'
	expect_line expected '^	          402002 \(/no/app\+0x3002\)$'
	expect_line expected ' SP:0x7ffc0000 +IP:0x401005  0x401100 \(/no/app\+0x2100\)/0x401200 \(/no/app\+0x2200\)/M/-/-/305/CALL/'

	for order in little big; do
		for form in file pipe directory; do
			write_recording $order $form $order.$form
			perf script -F $EVERY_FIELD -i $order.$form | expect_same expected -
			perf script --header-only -I -i $order.$form >header
			expect_line header '^# hostname : elsewhere$'
			expect_line header '^# CPU 2: Core ID 2, Socket ID 0$'
			expect_line header 'name = second, .*inherit = 1, mmap = 1, comm = 1, precise_ip = 2, .*sample_max_stack = 77'
		done
		perf script -F $EVERY_FIELD -i - < <(cat $order.pipe) | expect_same expected -
	done
}

# reader: a pipe's feature that cannot be converted from the other byte order is reported
test_reader_unconverted_feature() {
	write_recording big pipe whole
	{ head -c 16 whole && printf '\0\0\0\120\0\0\0\30\0\0\0\0\0\0\0\310unknown.' && tail -c +17 whole; } >perf.data
	perf script -F comm >out 2>err
	expect_equal "$(grep -c visitor out)" 6 "the number of samples"
	expect_line err 'skipped 1 header feature whose byte order cannot be converted'
}

# reader: upstream reads a big-endian recording as we do
test_reader_big_endian_like_upstream() {
	need_upstream
	write_recording big file perf.data
	upstream script -G -F comm,pid,tid,time,period,event,addr,weight,ip,dso,uregs --show-task-events >expected
	perf script -G -F comm,pid,tid,time,period,event,addr,weight,ip,dso,uregs --show-task-events | expect_same expected -
}

# reader: a missing, empty or foreign file gets one clear message
test_reader_bad_files() {
	expect_error "cannot open perf.data: No such file" perf script
	expect_line err "'perf record' makes one"
	: >empty
	expect_error "^perf: empty: it is empty$" perf script -i empty
	expect_error "it is not a perf recording" perf script -i "$PERF"
	mkdir folder
	expect_error "cannot open folder/data" perf script -i folder

	write_recording little file whole
	head -c 50 whole >stub
	expect_error "within its header" perf script -i stub
	expect_error "cannot be read from a pipe" perf script -i - < <(cat whole)
}

# reader: another user's file needs -f
test_reader_owner() {
	need_root
	write_recording little file perf.data
	chown 65534 perf.data
	expect_error "belongs to another user" perf script
	expect_equal "$(perf script -f -F tid | wc -l)" 6
}

# reader: a pipe that is cut short gives its whole records, and an error
test_reader_torn_pipe() {
	write_recording little pipe whole
	head -c -10 whole >torn
	expect_error "torn: the data is cut short within the record at offset 0x" perf script -F tid -i torn
	expect_equal "$(wc -l <out)" 5
}

# reader: an unfinished file from upstream gives its samples, and a warning
test_reader_unfinished_upstream() {
	local recorder

	need_upstream
	need_sampling
	"$UPSTREAM_PERF" record -q -m 1 -e cpu-clock -F 2000 -- "$PERF" test -w noploop 60 &
	recorder=$!
	wait_until has_function perf.data workload_noploop
	kill -KILL $recorder
	wait $recorder || true

	perf script -F event,ip,sym >out 2>err
	expect_line err 'perf.data was never finished'
	expect_line out 'cpu-clock.*: .* workload_noploop$'
}

# reader: each public recording has its count, and upstream's comm, pid, tid and ip in every sample
test_reader_public_recordings() {
	local file count path

	need_recordings
	while IFS=$'\t' read -r file count _; do
		path=$PERF_RECORDINGS/$file
		perf report -f --stats -i "$path" >stats
		expect_equal "$(awk '$1 == "SAMPLE" { print $3; exit }' stats)" "$count" "the count of $file"
		perf script -f -q -i "$path" >/dev/null
		perf script -f -q -G -F comm,pid,tid,ip -i "$path" >ours

		# Upstream refuses some of them, and adds decoded samples to others.
		if [[ -x ${UPSTREAM_PERF:-} && $file != *intel_pt* ]] &&
			upstream script -f -G -F comm,pid,tid,ip -i "$path" >theirs 2>/dev/null && [[ -s theirs ]]; then
			expect_same ours theirs
		fi
	done < <(tail -n +2 "$PERF_RECORDINGS/samples.tsv")
}

# report: -b counts branches, by their ends and flags
test_report_branches() {
	write_recording little file perf.data
	perf report -q --stdio -t '|' -n -s dso_from,symbol_from,dso_to,addr_to,mispredict | tr -d ' ' | sort -u >out
	expect_same out - <<-END

		100.00%|3|app|[.]0x0000000000002100|app|[.]0x0000000000002200|Y
	END
	perf report -q --stdio >out
	expect_line out '^ +33.33% +visitor +app +\[\.\] 0x0+2100 +\[\.\] 0x0+2200 +305 *$'
	perf report -q --stdio --no-branch-stack --no-children -g none >out
	expect_line out '\[\.\] 0x0+2005$'
	expect_error "it is a key of branches" perf report --no-branch-stack -s symbol_to
}

# report: -b gives upstream's counts on real branch stacks
test_report_branches_like_upstream() {
	local file options=(-f -q --stdio -t '|' -n -s 'comm,dso_from,dso_to')

	need_upstream
	need_recordings
	for file in branch-4.14 branch_stack_hw_index; do
		upstream report "${options[@]}" -i "$PERF_RECORDINGS/$file" 2>/dev/null | tr -d ' ' | sort -u >expected
		perf report "${options[@]}" -i "$PERF_RECORDINGS/$file" | tr -d ' ' | sort -u | expect_same expected -
	done
}

# reader: a file that shrinks while it is read gets a message, not a signal
test_reader_shrinking_file() {
	need_sampling
	perf record -q -N -e cpu-clock:u --call-graph dwarf --max-size 9M -o perf.data "$PERF" test -w recurse 60 100
	{ perf script -q 2>err || echo $? >status; } | { head -c 1 >/dev/null && truncate -s 4096 perf.data && cat >/dev/null; }
	expect_equal "$(<status)" 1
	expect_line err 'a file was cut short while it was being read'
}

# reader: a directory that has lost a file gives the others, and an error
test_reader_directory_gap() {
	write_recording little directory folder
	rm folder/data.0
	expect_error "folder: its file data.0 is missing" perf script -F tid -i folder
	expect_equal "$(wc -l <out)" 3
}

# reader: a recording larger than the address space is read through windows
test_reader_small_address_space() {
	need_sampling
	! grep -qaE '__[at]san_init' "$PERF" || skip "the sanitizers need terabytes of addresses"
	perf record -q -N -e cpu-clock:u --call-graph dwarf,65528 --max-size 210M -o perf.data "$PERF" test -w recurse 60 3000
	expect_between "$(stat -c %s perf.data)" $((200 << 20)) $((211 << 20)) "the size of the recording"
	(ulimit -v 200000 && "$PERF" report -q --stdio --no-inline -g none --no-children) >out
	expect_line out '^ +(100|9[0-9])\.[0-9]+% .* recurse_leaf$'
}

# report: filters that leave nothing say so
test_report_all_hidden() {
	write_recording little file perf.data
	perf report --stdio --comms nobody >/dev/null 2>err
	expect_line err 'the filters hide every sample'
}
