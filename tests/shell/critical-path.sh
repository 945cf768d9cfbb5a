# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# on_path REGEX: the milliseconds that the threads with such a name have in the chain of the file out.
on_path() {
	awk -v name="^$1:" '$1 == "#" && $NF ~ name { sum += $4 } END { print sum + 0 }' out
}

# critical path: it leads through the commands that the end waited for, and leaves out the one beside them
test_critical_path_chain() {
	local name

	need_tracepoints
	for name in first beside slowest last; do
		cp "$(type -P sleep)" "$name"
	done
	perf record -q --critical-path -- sh -c './first 0.1; ./beside 0.01 & ./slowest 0.2; wait; ./last 0.05; true'
	perf report --stdio --critical-path --no-children -g none -s comm >out
	expect_equal "$(grep -oE '(first|slowest|last):' out | xargs)" 'first: slowest: last:'
	expect_between "$(on_path slowest)" 200 100000
	expect_line out '% +slowest *$'
	expect_no_line out 'waking'

	# Each command wakes its parent after its own exit.
	perf report --stdio --no-children -g none -s pid >out
	expect_line out ' [0-9]+:slowest *$'

	perf flamegraph -q --critical-path -i perf.data -o path.svg
	expect_line path.svg nanosleep
	expect_error 'takes no pipe' perf report --critical-path -i - <perf.data
	perf record -q --off-cpu -- true
	expect_error 'lacks the wakeups' perf report --critical-path
}

# share SYMBOL: in the first column of the file out.
share() {
	awk -v name="$1" '$NF == name { share = $1 } END { print share + 0 }' out
}

# critical path: threads that take turns share it, and a wait shows its waker's stack
test_critical_path_threads() {
	need_tracepoints
	perf record -q --critical-path -- "$PERF" test -w forkjoin 20

	# However busy the machine is, all of the serial work is on the path, and no wait for a thread is.
	perf report --stdio --critical-path --no-children -g none -F period,sym >out
	expect_between "$(share serial_work)" 40000000 200000000 "the serial work's nanoseconds"
	expect_between "$(share '[blocked]')" 0 "$(awk '/Event count/ { printf "%d", $NF / 4 }' out)" "the time blocked"

	perf report --stdio --wakers --no-children --comms helper -s sym -g folded,0,callee >out
	expect_line out '\[woken by leader\];.*lead_rounds;.*try_to_wake_up;.*\[blocked\];.*help_in_rounds'
	perf report --stdio --wakers --no-children -g none -s comm,sym >out
	expect_line out ' perf +\[k\] \[woken by (leader|helper)\]'
}
