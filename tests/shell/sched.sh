# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/guest.sh
source "$PERF_TESTS/shell/lib/guest.sh"

# sched record watches every CPU, so each test's threads have its pid in their names.
STAGES=read-$$,parse-$$,query-$$,write-$$

record_pipeline() {
	need_tracepoints
	[[ $(readlink /proc/self/ns/pid) == 'pid:[4026531836]' ]] || skip "tracepoints give other pids than this namespace has"
	perf sched record -q -o perf.data -- "$PERF" test -w pipeline "$1" $$
}

# stage_totals: the name, milliseconds and count of each stage in latency's output.
stage_totals() {
	awk -v tag="-$$(:.*)?$" 'sub(tag, "", $1) { print $1, $3 * ($4 == "s" ? 1000 : $4 == "us" ? 0.001 : 1), $6 }' | sort
}

# sched: record and latency find the CPU time of each thread, and script the events
test_sched_record() {
	record_pipeline 20
	perf sched latency -p | stage_totals >totals
	expect_between "$(awk '$1 == "parse" { print $2 }' totals)" 40 80 "the time of parse"
	expect_equal "$(wc -l <totals)" 4 "the number of stages"
	perf sched latency --time 0.001,0.002 >out 2>err
	expect_line err 'outside the recording, which goes from [0-9]'
	perf sched -i perf.data script >out
	expect_line out "sched:sched_switch: prev_comm=read-$$ "
	perf sched map -D >out
	expect_line out 'PERF_RECORD_SAMPLE'
	perf sched timehist -w -i - <perf.data >out
	expect_line out "\[[0-9]+/[0-9]+\] +awakened: [a-z]+-$$\["
}

# sched: latency and timehist agree with upstream on a file that upstream recorded
test_sched_like_upstream() {
	local nr_lines

	need_upstream
	need_tracepoints
	upstream sched record -- "$PERF" test -w pipeline 20 $$ 2>/dev/null
	upstream sched latency -p | stage_totals >expected
	perf sched latency -p | stage_totals >out
	expect_line out ^write
	expect_same out expected

	# Upstream forgets a task's past as it exits, and guesses where a switch is missing.
	upstream sched timehist -n --state --show-prio 2>/dev/null | grep -F -- "-$$[" | sort >expected
	perf sched timehist -n --state --show-prio | sort >out
	nr_lines=$(wc -l <expected)
	expect_between "$(comm -12 out expected | wc -l)" $(((nr_lines * 3 + 3) / 4)) "$nr_lines" "the number of equal lines"
}

# sched: a recording that is cut short is analysed as far as it goes, and then fails
test_sched_truncated() {
	local start size

	record_pipeline 3
	read -r start size < <(od -An -j 40 -N 16 -t u8 perf.data)
	head -c $((start + size / 2)) perf.data >short.data
	expect_error 'cut short' perf sched latency -i short.data
	expect_line out 'TOTAL:.*[1-9]'
}

# sched: timehist shows the stack with which a task left
test_sched_call_graph() {
	need_tracepoints
	perf record -q -g -e sched:sched_switch -- sleep 0.01
	perf sched timehist >out 2>err
	expect_line out 'sleep\[.* do_nanosleep <- [a-z_]+ <- '
	expect_line err 'no wakeups'
	perf sched timehist --max-stack 1 >out 2>err
	expect_line out 'do_nanosleep$'
	perf sched timehist --no-call-graph >out 2>err
	expect_no_line out 'do_nanosleep'
}

# sched: a replay's threads have the names, the CPU times and the wakers of the recorded ones
test_sched_replay() {
	local name time

	record_pipeline 30
	perf sched record -q -o replay.data -- "$PERF" sched replay -r 1 --comms "$STAGES" >out
	expect_line out '^#1  : [0-9.]+, ravg: [0-9.]+, cpu: [0-9.]+ / [0-9.]+$'
	expect_line out '^worst wakeup latency +[0-9.]+ ms +[0-9.]+ ms'

	perf sched latency -i replay.data | stage_totals >replayed
	perf sched latency | stage_totals >recorded
	expect_equal "$(cut -d ' ' -f 1 recorded | xargs)" 'parse query read write'
	while read -r name time _; do
		expect_between "$(awk -v name="$name" -v time="$time" '$1 == name { print $2 / time }' replayed)" \
			0.9 1.5 "the replayed share of $name's time"
	done <recorded

	# These two stages have no timer. Which of them has to wait depends on the machine's load.
	perf sched timehist -w -i replay.data | sed -nE "s/.* ([a-z]+)-$$\[.*awakened: ([a-z]+)-$$\[.*/\1 \2/p" >wakeups
	expect_line wakeups '^(read parse|query write)$'
}

# sched: Ctrl-C ends an endless replay, which then compares the rounds so far
test_sched_replay_interrupted() {
	local pid

	record_pipeline 3
	env --default-signal=INT "$PERF" sched replay -r 0 --comms "$STAGES,stage-typo" >out 2>err &
	pid=$!
	wait_until grep -q '^#2 ' out
	kill -INT "$pid"
	wait "$pid"
	expect_line out '^wall time '
	expect_line err "no task to replay is named 'stage-typo'"
}

# sched: a replay with more threads than the user may have says so
test_sched_replay_limits() {
	need_programs prlimit setpriv
	record_pipeline 3
	chmod a+r perf.data

	# The leak checker needs a thread of its own.
	ASAN_OPTIONS=detect_leaks=0 expect_error 'too many tasks' as_nobody prlimit --nproc=2 ./perf sched replay --comms "$STAGES"
	expect_line err 'ulimit -u'
}

# predicted KEY OPTION...: a member of the object that a replay prints.
predicted() {
	perf sched replay -q --json "${@:2}" | python3 -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]])' "$1"
}

# sched: a client and a server that ran on one CPU are predicted on two, and with a faster server
test_sched_predict() {
	local work

	need_tracepoints
	need_programs python3
	perf test -w server 1 || skip "needs the loopback device"
	perf sched record -q -- taskset -c "$(python3 -c 'import os; print(min(os.sched_getaffinity(0)))')" "$PERF" test -w server 40
	perf sched replay --simulate >out
	expect_line out '^simulated [0-9]+ tasks of the command perf:[0-9]+ on [0-9]+ CPUs?, '
	perf sched replay --simulate | expect_same out -

	# The server takes 40 ms and the client as long, of which it spends half beside the server.
	work=$(predicted cpu_ms --cpus 1)
	expect_between "$(predicted wall_ms --cpus 1)" "$work" $((${work%.*} + 30)) "the time on one CPU"
	expect_between "$(predicted wall_ms --cpus 2 --speedup tuned=0.1 --comms tuned,client)" 415 600 "that with a slow server"
	expect_between "$(predicted cpu_ms -r 1 --speedup tuned=4 --comms tuned --priorities --affinity)" 9 25 "the threads' time"

	perf sched --no-calls record -q -- true
	perf evlist >events
	expect_no_line events raw_syscalls
}

# guest: sched stats counts a command's switches, and leaves the counters off as it found them
test_guest_sched_stats() {
	need_guest 5.10 6.1 6.12 newest
	need_root
	perf sched stats record -- sh -c 'for i in 1 2 3 4 5 6 7 8 9; do sleep 0.01; done' 2>err
	expect_equal "$(</proc/sys/kernel/sched_schedstats)" 0 "the switch of the counters"
	perf sched stats report >out
	expect_between "$(awk '$1 == "sched_count" && seen++ { sum += $3 } END { print sum }' out)" 18 100000 "the switches"
	(($(nproc) == 1)) || expect_line out '^CPU: 1 \| DOMAIN: [A-Z0-9]+ \| DOMAIN_CPUS: 0-[1-9]'
	perf sched stats diff perf.data perf.data >out
	expect_line out '^pcount +: +([0-9]+), +\1  \| +0.00% \|$'
	expect_error '^$|' perf sched stats -C 0 -- sh -c 'echo >&2; exit 3'
	expect_line out '^CPU: 0$'
	expect_no_line out '^CPU: 1'
}
