# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/pt.sh
source "$PERF_TESTS/shell/lib/pt.sh"
# shellcheck source=lib/report.sh
source "$PERF_TESTS/shell/lib/report.sh"
# shellcheck source=lib/scripting.sh
source "$PERF_TESTS/shell/lib/scripting.sh"

ECHO=$PERF_TESTS/programs/echo-handlers.py
TABLES=(MODE {evsel,machine,thread,comm,comm_thread,dso,symbol,branch_type,sample,call_path,call_return,context_switch}_table)

# Counts the known faults of ./calls by stack, and spoils what it is given.
write_counter() {
	write_script count.py <<-'END'
		counts = autodict()
		def process_event(event):
		    names = [frame['sym'].pop('name') for frame in event['callchain'] if frame.get('dso') == event['dso']]
		    event['sample'].pop('values').clear()
		    if event.get('symbol') in sys.argv[1:]:
		        counts[';'.join(names)] = counts.get(';'.join(names), 0) + event['sample']['period']
		def trace_end():
		    print(sum(counts.values()), 'faults')
		    for stack in sorted(counts):
		        print(stack, counts[stack])
	END
}

# scripting: a script gets every sample with its stack, may change what it gets, and obeys the filters
test_scripting_samples() {
	need_libpython
	record_calls -g
	write_counter
	perf script -s count.py leaf host recursive >counted
	expect_line counted '^1000 faults$'
	perf data convert --to-folded - -S leaf | sed -E 's/.*;main;/main;/' | sort >folded
	perf script -s python:count.py leaf | awk 'NR > 1 { n = split($1, name, ";"); while (name[n] != "main") n--;
		for (stack = name[n]; --n;) stack = stack ";" name[n]; print stack, $2 }' | sort >stacks
	expect_same stacks folded
	expect_equal "$(PERF_THREADS=4 perf script count.py leaf host recursive)" "$(<counted)"
	expect_equal "$(perf script -s count.py --comms other leaf)" '0 faults'
	expect_equal "$(perf script -s count.py -G leaf host recursive)" $'1000 faults\n 1000'
}

# scripting: process_event's dictionary and perf_trace_context are upstream's
test_scripting_dictionary_like_upstream() {
	need_upstream
	need_libpython
	build_fixed_calls
	write_script show.py <<-'END'
		def process_event(event):
		    del event['callchain'][1:]
		    for key in [key for key in event['sample'] if key.startswith('addr_dso')]:
		        del event['sample'][key]
		    if event.get('symbol') == 'leaf':
		        print(event, perf_sample_insn(perf_script_context), perf_sample_srccode(perf_script_context))
		        print(perf_sample_srcline(perf_script_context), perf_config_get('my.key'), perf_config_get('my.other'))
		def context_switch(*arguments):
		    print(arguments)
	END
	printf '[my]\nkey = value\n' >.perfconfig
	upstream record -q -e page-faults:u -c 50 -g -W -I --user-regs=sp --sample-cpu --switch-events sh -c 'sleep 0.01; ./calls'
	prints_like_upstream -s show.py
	expect_line got "'sym_srcline': 'report-calls.c:[0-9]+'.* 'iregs': ' "
	expect_line got "^\(.*report-calls.c', [0-9]+\) value None"
	upstream record -q -e '{page-faults/period=50/,minor-faults}:Su' ./calls
	prints_like_upstream -s show.py
}

# scripting: branch stacks, and the fields of memory accesses
test_scripting_branches() {
	need_libpython
	need_programs python3
	python3 "$PERF_TESTS/programs/write-recording.py" big file perf.data
	perf script -q -s "$ECHO" process_event >out
	expect_line out "'ev_name': 'second'.*'id': 12, .*'cpu': 1, 'ip': 4198401, 'time': 1000001000, 'period': 1001, .*'addr': 55930, "
	expect_line out "'weight': 41, .*'raw_buf': b'data', 'comm': 'visitor', 'dso': '/no/app', .*'map_pgoff': 4096, 'callchain': \[\{'ip': 4198401, 'dso'"
	expect_line out "'brstack': \[\{'from': 4198656, 'to': 4198912, 'mispred': True, 'predicted': False, 'in_tx': False, 'abort': False, 'cycles': 301, 'from_dsoname': '/no/app'"
	expect_line out "'brstacksym': \[\{'from': '\[unknown\]', 'to': '\[unknown\]', 'pred': 'M', 'in_tx': '-', 'abort': '-'\}\]"
}

# scripting: tracepoints' handlers get upstream's arguments, and -g writes a script that prints the same
test_scripting_tracepoints_like_upstream() {
	need_upstream
	need_libpython
	need_tracepoints
	upstream record -q -e sched:sched_switch,sched:sched_process_exec,raw_syscalls:sys_enter,raw_syscalls:sys_exit sleep 0.01
	prints_like_upstream -s "$ECHO" sched__sched_switch raw_syscalls__sys_exit trace_unhandled
	expect_line got "^trace_unhandled 'sched__sched_process_exec' .*'filename': '.*/sleep'"

	upstream_script -g theirs.py 2>/dev/null
	perf script -q -g python
	upstream_script -s theirs.py >expected
	expect_line expected 'prev_comm=sleep, .*prev_state=S, '
	perf script -q -s theirs.py | expect_same - expected
	perf script -q -s perf-script.py | expect_same - expected
}

# scripting: a handler's parameters choose its arguments, and the modules name flags and system calls
test_scripting_handlers() {
	need_libpython
	need_tracepoints
	perf record -q -g -e sched:sched_switch,raw_syscalls:sys_exit sh -c 'sleep 0.01; cat missing' 2>/dev/null || true
	write_script show.py <<-'END'
		def raw_syscalls__sys_exit(name, context, cpu, secs, ns, pid, comm, id, result):
		    print(comm, syscall_name(id), strerror(result) if result < 0 else 'fine', common_pc(context) >= 0)
		def trace_unhandled(name, context, fields, event):
		    print(name, flag_str(name, 'prev_state', fields['prev_state']), taskState(fields['prev_state']),
		          event['callchain'] == fields['common_callchain'] != [],
		          nsecs(fields['common_s'], fields['common_ns']) == event['sample']['time'])
		def trace_end():
		    stats = {}
		    for value in 1, 2, 6:
		        add_stats(stats, 'key', value)
		    print(stats, nsecs_str(12000000034), trace_flag_str(5), EventHeaders(0, 1, 2000, 3, 'a', []).ts())
	END
	perf script -q -s show.py >out
	expect_line out '^cat openat ENOENT True$'
	expect_line out '^sched__sched_switch S S True True$'
	expect_line out "^\{'key': \(1, 6, 3.0, 3\)\}    12.000000034 IRQS_OFF \| NEED_RESCHED 1000002000$"

	# As if for a kernel whose event had one field less.
	sed -i 's/comm, id, result/comm, common_callchain, id/' show.py
	expect_error 'takes 9 positional arguments' perf script -q -s show.py
}

# scripting: counts, to handlers and as text, and a pipe's heading in stat report
test_scripting_counts() {
	need_libpython
	need_sampling
	perf stat record -I 10 -e page-faults:u,task-clock:u -o - "$PERF" test -w thloop 0.05 >counts.data 2>/dev/null
	perf script -i - <counts.data >text 2>err
	expect_same err /dev/null
	expect_line text '^CPU   THREAD             VAL             ENA             RUN            TIME EVENT$'
	perf script -i counts.data -s "$ECHO" stat__page-faults_u stat__interval >calls
	awk '$7 == "page-faults:u" { print "stat__page-faults_u", $1, $2, $6, $3, $4, $5; print "stat__interval", $6 }' text |
		expect_same calls -
	expect_equal "$(perf stat report -x, -i counts.data 2>&1 | awk -F, '/page-faults/ { n += $2 } END { print n }')" \
		"$(awk '/page-faults/ { n += $3 } END { print n }' text)" "the sum of the intervals"

	perf stat record -e page-faults:u -o - true 2>/dev/null | perf stat report -i - 2>out
	expect_line out "Performance counter stats for 'pipe'"
}

# scripting: throttling, and the counts of upstream's stat record
test_scripting_records_like_upstream() {
	local throttled=${PERF_RECORDINGS:-}/piped.hw_and_sw-3.4

	need_upstream
	need_libpython
	need_sampling
	upstream stat record -I 10 -e page-faults:u,task-clock:u -o - sleep 0.03 >counts.data 2>/dev/null
	prints_like_upstream -i counts.data
	prints_like_upstream -i counts.data -s "$ECHO" stat__page-faults_u stat__interval
	need_recordings
	# Upstream puts 0 for a CPU that the machine which reads the recording lacks.
	upstream_script -f -i "$throttled" -s "$ECHO" throttle unthrottle | cut -d " " -f 1-4,6- >expected
	perf script -q -f -i "$throttled" -s "$ECHO" throttle unthrottle | cut -d " " -f 1-4,6- | expect_same - expected
}

# scripting: the rows of the database export are upstream's
test_scripting_database_like_upstream() {
	need_upstream
	need_libpython
	build_calls
	upstream record -q -e page-faults:u -c 50 -g --switch-events --no-buildid-mmap ./calls
	prints_like_upstream -s "$ECHO" -S leaf --no-inline "${TABLES[@]}" CALLCHAINS
	expect_line got "^symbol_table 1 1 [0-9]+ [0-9]+ . 'leaf'$"
	expect_line got '^call_path_table 4 3 1 0$'
	upstream record -q -e page-faults:u -c 1 sh -c '(:); :'
	prints_like_upstream -s "$ECHO" MODE {thread,comm,comm_thread}_table
	expect_line got "^comm_table 2 'sh' 2 [0-9]+ 0$"
}

# scripting: a trace's calls are paired with their returns, and a script can choose --itrace
test_scripting_calls() {
	need_libpython
	need_pt_programs
	pt_record ''
	perf script -s "$ECHO" --itrace=b "${TABLES[@]}" CALLS >rows
	awk '$1 == "symbol_table" { name[$2] = $7 } $1 == "call_path_table" { symbol[$2] = $4 }
	     $1 == "call_return_table" { print name[symbol[$5]], name[symbol[$11]], $12 }' rows | sort | uniq -c >calls
	# The program runs in two tasks.
	expect_line calls "^ +24 'collatz' 'work' 0$"
	expect_line calls "^ +24 'fibonacci' 'work' 0$"
	expect_line calls "^ +6 'ask_for_pid' 'work' 0$"
	expect_line calls "^ +2 'work' 'start' 0$"

	write_script choose.py <<-'END'
		def trace_begin():
		    print(perf_set_itrace_options(perf_script_context, 'b'))
		def process_event(event):
		    print(event['sample']['flags'], event['sample']['flags_disp'], event['sample'].get('addr_symbol'))
	END
	perf script -s choose.py >out
	expect_equal "$(head -n 1 out) $(($(wc -l <out) - 1))" "0 $(wc -l <branches)"
	expect_line out '^bc call collatz$'
	perf script --itrace=c -s choose.py >out
	expect_equal "$(head -n 1 out)" 1
	expect_no_line out jcc
}

# scripting: an exception ends perf with its traceback, sys.exit() with its status, and Perl is refused
test_scripting_failures() {
	need_libpython
	cp "$PERF_TESTS/fixtures/file.data" perf.data
	printf 'def process_event(event):\n    print("before")\n    1 / 0\ndef trace_end():\n    print("end")\n' >divide.py
	expect_error 'ZeroDivisionError' perf script -s divide.py
	expect_line err 'File "divide.py", line 3, in process_event'
	expect_line err 'perf: the script divide.py failed'
	expect_same out - <<<before
	echo 'def broken(' >syntax.py
	expect_error 'SyntaxError' perf script -s syntax.py
	printf 'import sys\ndef process_event(event):\n    sys.exit(eval(sys.argv[1]))\n' >leave.py
	expect_equal "$(perf script -q -s leave.py 7 2>&1 || echo $?)" 7
	expect_equal "$(perf script -q -s leave.py None 2>&1 && echo fine)" fine
	expect_error '^enough$' perf script -s leave.py '"enough"'
	echo 'print("text")' >print.py
	expect_error 'cannot write the output of print.py' sh -c "'$PERF' script -s print.py >/dev/full"

	expect_error 'missing.py: No such file' perf script -s missing.py
	expect_error 'Perl scripts are not supported' perf script -s old.pl
	expect_error 'Perl scripts are not supported' perf script -g perl
	expect_error "cannot tell the language of 'notes.txt'" perf script -s notes.txt
	PERF_LIBPYTHON=libm.so.6 expect_error 'is no libpython' perf script -s print.py
}

# scripting: libpython is loaded only for a script, and each version in PERF_LIBPYTHONS gives the same
test_scripting_versions() {
	local library

	need_libpython
	perf check -q feature libpython
	record_calls -g
	LD_DEBUG=files perf script 2>loaded >/dev/null
	expect_no_line loaded libpython
	[[ ${PERF_LIBPYTHONS:-} ]] || skip "PERF_LIBPYTHONS names no other versions"
	write_counter
	echo 'import json, sqlite3; print(sys.version_info[:2], file=sys.stderr)' >>count.py
	perf script -q -s count.py leaf host recursive >expected 2>/dev/null
	for library in ${PERF_LIBPYTHONS//:/ }; do
		PERF_LIBPYTHON=$library perf script -q -s count.py leaf host recursive >got 2>version
		expect_same got expected
		expect_equal "libpython$(tr -d '( )' <version | tr , .).so" "$(grep -oE 'libpython3\.[0-9]+\.so' <<<"$library")"
	done
}

# scripting: the named scripts record, report and run live, and a user's own join them
test_scripting_named() {
	need_libpython
	build_calls
	perf script -l >list
	expect_line list '^  syscall-counts \[comm\] +count system calls$'
	perf script record stackcollapse -q -e page-faults:u -c 1 ./calls
	perf script report stackcollapse >folded
	perf data convert --to-folded - | expect_same folded -
	perf script flamegraph -e page-faults:u -c 1 ./calls
	expect_line flamegraph.html recursive
	perf script report flamegraph -- --allow-download -o other.html
	expect_line other.html recursive
	expect_error 'tidy-java' perf script report stackcollapse -- --tidy-java
	expect_error "Did you mean 'flamegraph'" perf script report flamegrap
	expect_error "name it with -i" perf script perf.data

	mkdir -p own/scripts/python/bin
	echo 'perf record -e page-faults:u "$@"' >own/scripts/python/bin/mine-record
	# shellcheck disable=SC2016
	printf '# description: mine\n# args: <word>\necho "$1 $PERF_EXEC_PATH"; shift; perf evlist "$@"; exit 3\n' >own/scripts/python/bin/mine-report
	expect_equal "$(perf --exec-path=own script -l | tail -n +2 | xargs)" 'mine <word> mine'
	expect_equal "$(PERF_EXEC_PATH=own perf script mine 'two words' true || echo $?)" $'two words own\npage-faults:u\n3'
	expect_error 'needs 1 argument' perf --exec-path=own script mine

	need_tracepoints
	perf script syscall-counts dd if=/dev/zero of=/dev/null bs=1 count=321 status=none >out
	expect_line out '^write +321$'
	perf script record failed-syscalls -q -o failed.data sh -c 'rmdir a b c 2>/dev/null; true'
	perf script -i failed.data report failed-syscalls rmdir >out
	expect_line out '^rmdir +(rmdir|unlinkat) +ENOENT +3$'
	expect_no_line out '^sh '
}

# scripting: Ctrl-C ends the reading, and the script still prints its results
test_scripting_interrupt() {
	need_libpython
	record_calls
	write_script stop.py <<-'END'
		count = 0
		def process_event(event):
		    global count
		    count += 1
		    if count == 1:
		        os.kill(os.getpid(), 2)
		def trace_end():
		    print(count)
	END
	PERF_THREADS=1 env --default-signal=INT "$PERF" script -s stop.py >out 2>err
	expect_equal "$(<out)" 1 "the count"
	expect_line err 'interrupted: the script has seen only a part'
}
