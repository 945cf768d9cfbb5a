# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A corpus of recordings, each of many batches. Every output must be the same at 1, 2 and 8 threads, and the
# same as that of the first release if RELEASED_PERF names it.

# read_with NAME COMMAND...: leaves the output, the messages without their hints, and the status in the file NAME.
read_with() {
	local name=$1 status=0

	shift
	"$@" </dev/null >"$name" 2>messages || status=$?
	sed '/^      /d' messages >>"$name"
	echo "status $status" >>"$name"
}

# compare_each FILE: each line of standard input is a command that reads the file. One that starts with "new"
# has had its output corrected since the first release.
compare_each() {
	local args threads is_new

	while read -ra args; do
		is_new=
		[[ ${args[0]} != new ]] || is_new=1 args=("${args[@]:1}")
		echo "comparing: ${args[*]}"
		read_with one env PERF_THREADS=1 "$PERF" "${args[@]}" -i "$1"
		expect_line one '^status 0$'
		(($(wc -c <one) > 100)) || fail "there is hardly any output: $(<one)"
		for threads in 2 8; do
			read_with several env PERF_THREADS=$threads "$PERF" "${args[@]}" -i "$1"
			expect_same several one
		done
		if [[ -x ${RELEASED_PERF:-} && ! $is_new ]]; then
			read_with released "$RELEASED_PERF" "${args[@]}" -i "$1"
			expect_same one released
		fi
	done
}

# record_processes OPTION...: some threads, a signal handler, and a few dozen processes that come and go.
record_processes() {
	need_sampling
	need_programs gcc
	gcc -O2 -g -fno-omit-frame-pointer -pthread -o stacks "$PERF_TESTS/programs/stacks.c"
	# shellcheck disable=SC2016
	perf record -q "$@" -- sh -c 'for i in $(seq 12); do ./stacks 0.004 & ls -lR /usr/include/linux; wait; done >listing' >"${output:-out}"
}

expect_many_samples() {
	expect_between "$(perf script -F tid -i "$1" | wc -l)" "$2" 1e9 "the number of samples"
}

# threads: stack dumps read the same at 1, 2 and 8 threads
test_dumps() {
	record_processes -e cpu-clock:u -c 250000 --call-graph dwarf,4096
	expect_many_samples perf.data 400

	# Now and then a sample falls in start-up code that has no unwind tables, where the first release stopped.
	perf script -v -F ip >/dev/null 2>err
	! grep -q 'inferred from instructions' err || RELEASED_PERF=
	compare_each perf.data <<-'END'
		new report --stdio
		report --stdio --no-inline
		report --stdio --no-children -s pid,srcline -g graph,0,callee,address
		new report --stdio --own-code
		script
		script --max-stack 3 --comms stacks -F +pid,+srcline,+dsoff
		script --show-mmap-events --show-task-events --deltatime
		script --show-round-events --dsos stacks
		data convert --to-folded -
		new data convert --to-json -
		new data convert --to-firefox -
		new flamegraph -q --format svg -o -
		buildid-list --with-hits
	END
}

# threads: callchains, several events and group reads read the same at 1, 2 and 8 threads
test_callchains() {
	# The first release left out the count of a group's member, which upstream prints as its period.
	record_processes -g -d -e '{cpu-clock,task-clock}:Su' -e page-faults/period=2/u -c 250000 -z
	expect_many_samples perf.data 1500
	compare_each perf.data <<-'END'
		new report --stdio
		report --stdio --no-inline
		report --stdio --group -g none -s tgid,comm,dso
		new script
		script -F -period
		script -G -F comm,tid,period,event,addr,ip,sym,dso
		script -F -period --switch-on page-faults/period=2/u --switch-off cpu-clock
		script -F -period --time 20%-60%
		new data convert --to-trace -
	END
}

# threads: a pipe reads the same at 1, 2 and 8 threads
test_pipe() {
	output=piped record_processes -e cpu-clock:u -c 100000 -g -o -
	expect_many_samples piped 1000
	compare_each piped <<-'END'
		new report --stdio
		report --stdio --no-inline
		script
	END
	PERF_THREADS=1 perf script -i piped >expected 2>/dev/null
	PERF_THREADS=8 perf script -i - < <(cat piped) >out 2>/dev/null
	expect_same out expected
}

# threads: scheduler events read the same at 1, 2 and 8 threads
test_scheduler() {
	need_tracepoints
	perf sched record -q -- sh -c 'yes | head -c 30000000 | cat | cksum' >sum
	expect_many_samples perf.data 1000
	compare_each perf.data <<-'END'
		script
		report --stdio -s comm,trace
		sched timehist -w -S
		sched latency
		sched map
	END
}

# threads: other machines' recordings read the same at 1, 2 and 8 threads
test_public() {
	local name

	need_recordings
	for name in callgraph-3.8 forkexit-3.8 raw_callgraph_branch-3.4 piped.hw_and_sw-3.4 weight_struct; do
		compare_each "$PERF_RECORDINGS/$name" <<-'END'
			report -f --stdio
			script -f
		END
	done
}

# threads: a reader that leaves early ends script at once, with the usual status
test_closed_output() {
	local threads

	record_processes -e cpu-clock:u -c 100000 -g
	for threads in 1 2 8; do
		expect_error 'cannot write the output: No space left' sh -c "PERF_THREADS=$threads \"\$PERF\" script >/dev/full"
		{ PERF_THREADS=$threads perf script 2>/dev/null && echo 0 >status || echo $? >status; } | head -c 1 >first
		expect_equal "$(<status)" 141 "the status at $threads threads"
	done
}
