# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"

# record: -t watches one thread, and --per-thread gives each thread a ring
test_record_threads() {
	local tasks

	need_sampling
	background "$PERF" test -w thloop 60 2
	spinner=$!
	wait_until grep -q 'Threads:.2' "/proc/$spinner/status"
	tasks=("/proc/$spinner/task/"*)
	recorder -o one -t "${tasks[1]##*/}"
	wait_until has_samples one 20
	stop_recorder
	expect_equal "$(perf script -F tid -i one | sort -u | xargs)" "${tasks[1]##*/}"

	recorder -v -o each --per-thread -p "$spinner"
	let_run "$spinner" 20
	stop_recorder
	expect_line recorder.err 'mapped 2 rings'
	expect_equal "$(perf script -F tid -i each | sort -u | wc -l)" 2
	perf script -F ip,sym -i each >out
	expect_line out thloop_thread
	expect_upstream_agrees each
}

# record: -a and -C watch CPUs, and name what ran there already
test_record_cpus() {
	local cpu

	need_root
	spinner 1
	cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
	taskset -cp "$cpu" "$spinner" >/dev/null
	for target in -a "-C$cpu"; do
		recorder -B -o data "$target"
		let_run "$spinner"
		stop_recorder
		perf script --pid "$spinner" -F ip,sym -i data >out
		expect_line out workload_crowd
	done
	expect_equal "$(perf script -F cpu -i data | sort -u | xargs)" "$(printf '[%03d]' "$cpu")"
	expect_error 'CPU 60000 is not online' perf record -C 60000 true
}

# record: -u watches a user's processes and no others
test_record_user() {
	local uid=$((2000000000 + $$))

	need_root
	cp "$PERF" perf
	chmod 755 .
	background --reuid "$uid" --regid "$uid" --clear-groups ./perf test -w crowd 1 >ready
	spinner=$!
	wait_until test -s ready
	recorder -o data -u "$uid"
	let_run "$spinner"
	stop_recorder
	expect_equal "$(perf script -F pid -i data | sort -u | xargs)" "$spinner"
	expect_error "no user 'no such user'" perf record -u 'no such user'
}

# record: -p takes a process with 3,000 threads
test_record_many_threads() {
	need_sampling
	(($(ulimit -Hn) > 6100 * $(nr_cpus))) || skip "the limit on descriptors is too low"
	[[ $(ulimit -u) == unlimited ]] || (($(ulimit -u) > 6000)) || skip "the limit on processes is too low"
	ulimit -Sn 256
	spinner 3000
	recorder -o data -p "$spinner"
	let_run "$spinner"
	stop_recorder
	expect_equal "$(nr_records THREAD_MAP data) $(nr_records COMM data)" '2 3000'
	perf script -F ip,sym -i data >out
	expect_line out workload_crowd
	expect_upstream_agrees data
}

record_late_start() {
	recorder -k mono -o data -e cpu-clock:u -D 100 "$PERF" test -w noploop 60
	wait_until has_samples data 400
	stop_recorder
}

# record: -D starts late or never, and still knows the command's code
test_record_delay() {
	local elapsed

	need_sampling
	perf record -o data -D -1 "$PERF" test -w noploop 0.05 2>err
	expect_line err '^Events disabled$'
	expect_equal "$(nr_samples data)" 0
	timed record_late_start
	expect_line recorder.err '^Events enabled$'
	perf script -F time,ip,sym --show-task-events -i data >out
	expect_between "$(awk '/COMM exec/ { start = $1 } /workload_noploop/ && !seen++ { print $1 - start }' out)" 0.09 "$elapsed"
	expect_error 'neither milliseconds nor rising spans' perf record -D 20-10 true
}

# record: -k takes times from the clock that it names
test_record_clock() {
	local before=$EPOCHSECONDS

	need_sampling
	perf record -o data -e cpu-clock:u -k realtime "$PERF" test -w noploop 0.02
	expect_between "$(perf script -F time -i data | awk 'END { print int($1) }')" "$before" "$EPOCHSECONDS"
	perf report --header-only -i data >out
	expect_line out 'clockid: realtime'
	expect_error "Did you mean 'monotonic'" perf record -k monotonik true
}

# record: --control turns events on and off, one or all, through FIFOs or descriptors
test_record_control() {
	local taken

	need_sampling
	spinner 1
	recorder -o data -D -1 -e cpu-clock:u,task-clock:u -p "$spinner"
	let_run "$spinner"
	tell snapshot
	expect_equal "$(nr_samples data)" 0
	tell 'enable task-clock:u'
	let_run "$spinner"
	tell 'disable task-clock:u'
	tell snapshot
	expect_equal "$(perf script -F event -i data | sort -u | xargs)" task-clock:u:
	tell enable
	let_run "$spinner"
	tell disable
	tell snapshot
	taken=$(nr_samples data)
	let_run "$spinner"
	tell 'evlist -F'
	tell enabel
	tell 'enable cycles'
	stop_recorder
	expect_equal "$(nr_samples data)" "$taken"
	expect_equal "$(perf script -F event -i data | sort -u | wc -l)" 2
	expect_line recorder.err '^cpu-clock:u: sample_freq=[0-9]+$'
	expect_line recorder.err "Did you mean 'enable'"
	expect_line recorder.err "cannot enable 'cycles'"

	printf 'ping\0stop' >script
	perf record -o data --control fd:7,8 sleep 60 7<script 8>answers
	printf 'ack\n\0ack\n\0' | cmp - answers
	expect_error 'script is not a FIFO' perf record --control fifo:script true
	expect_error 'cannot use descriptor 77' perf record --control fd:77 true
}
