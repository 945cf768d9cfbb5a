# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"
# shellcheck source=lib/stacks.sh
source "$PERF_TESTS/shell/lib/stacks.sh"

build() {
	need_sampling
	need_programs cc
	cc -O2 -pthread -o "$1" "$PERF_TESTS/programs/$1.c" "${@:2}"
}

# whole_share FILE: of the stacks under the signal handler, the percentage that has every caller.
whole_share() {
	user_stacks "$1" -f | awk '/in_handler/ { all++; whole += /in_callback.* thread_main/ && gsub(/descend/, "") == 55 }
		END { if (all >= 50) print 100 * whole / all }'
}

reaches_root() {
	[[ $(user_stacks data) == *'hot in_handler '*' thread_main start_thread'* ]]
}

# record: auto reaches each thread's function from under 30 KB of stack, in small ordinary callchains
test_record_auto() {
	build deep
	perf record -o data -e cpu-clock:u -F 1000 --call-graph auto ./deep 2 30 600
	expect_between "$(whole_share data)" 99 100
	expect_between $(($(stat -c %s data) / $(nr_samples data))) 100 820 'the size of a sample'
	perf evlist -v -i data >out
	expect_no_line out 'STACK_USER|REGS_USER'
	perf script -i data >out 2>err
	expect_line out '\[vdso\]'
	expect_no_line err 'end early'
	if [[ -x ${UPSTREAM_PERF:-} ]]; then
		upstream script -F ip,sym --no-inline -i data >out
		expect_equal "$(grep -c thread_main out)" "$(user_stacks data | grep -c thread_main)"
	fi
}

# record: auto names the same frames as a reader that unwinds the dumps
test_record_auto_like_dwarf() {
	local mode

	build stacks
	for mode in auto dwarf,16000; do
		perf record -o data -e cpu-clock:u -F 1000 --call-graph $mode ./stacks 0.03
		user_stacks data | grep '^spin ' | sort -u >"${mode%,*}"
	done
	expect_equal "$(wc -l <auto)" 6
	expect_same auto dwarf
}

# record: auto gets past a local buffer whose pages were never touched
test_record_auto_gap() {
	need_root
	build deep -DUNTOUCHED_SIZE=20000 -fno-stack-clash-protection
	recorder -o data -e cpu-clock:u -F 1000 --call-graph auto setpriv --pdeathsig KILL ./deep 1 4 1000000
	wait_until reaches_root
	stop_recorder
}

# record: auto marks a stack that is deeper than the dump, and readers tell
test_record_auto_cut() {
	build deep
	perf record -o data -e cpu-clock:u -F 1000 --call-graph auto ./deep 1 100 200
	perf script -i data >out 2>err
	expect_line out descend
	expect_line err '[0-9]+% of stacks end early: .*(dump|deeper)'
	expect_upstream_agrees data
}

# record: auto goes with groups, pipes, compression, switched files and a flight recorder
test_record_auto_combined() {
	local file

	need_sampling
	perf record -z -o - -i -e '{cpu-clock,task-clock}:Su' -F 1000 --call-graph auto "$PERF" test -w recurse 0.1 >pipe
	perf script -F event,ip,sym -i pipe >out
	expect_equal "$(grep -c cpu-clock out)" "$(nr_samples pipe)"
	expect_line out workloads__run

	spinner 1
	recorder -o data --overwrite --switch-output --call-graph auto -p "$spinner"
	let_run "$spinner"
	tell snapshot
	let_run "$spinner"
	stop_recorder
	for file in data.*; do
		user_stacks "$file" >out
		expect_line out '^workload_crowd .* main '
	done
}

# record: auto reaches each thread's function in an ordinary user's smaller rings
test_record_auto_ordinary() {
	need_root
	(($(</proc/sys/kernel/perf_event_paranoid) <= 2)) || skip "perf_event_paranoid is above 2"
	build deep
	as_nobody ./perf record -o plain -e cpu-clock -F 1000 --call-graph auto ./deep 2 30 600
	expect_between "$(whole_share plain)" 99 100
}

# record: a killed recorder has passed on what it unwound, though the command has gone quiet
test_record_auto_killed() {
	need_sampling
	recorder -o data -e cpu-clock/period=1000000/u --call-graph auto setpriv --pdeathsig KILL \
		sh -c "'$PERF' test -w recurse 0.05; exec sleep 60"
	wait_until has_function data recurse_leaf
	kill -KILL "$recorder"
	wait "$recorder" || true
	user_stacks data >out
	expect_line out '^recurse_leaf .* main '
}

# waits FILE [SCRIPT_OPTION...]: a line for each wait, with its nanoseconds and then its frames.
waits() {
	perf script -q -f --no-inline -F event,period,ip,sym -i "$@" |
		awk '/^\t/ { if (on) printf " %s", $2; next } NF { if (on) print ""; on = /offcpu-time/; if (on) printf "%s", $1 }
			END { if (on) print "" }'
}

# expect_waits FILE PHASE LEAST [REGEX]: during that phase of ./sleeps, the waits that match have the time that the
# program measured itself. There are at least LEAST, and no more than the kernel counted context switches.
expect_waits() {
	local seconds span switches

	read -r _ seconds span switches < <(grep "^$2 " truth)
	waits "$1" --time "$span" | grep -e "${4:-}" >found
	expect_between "$(awk -v truth="$seconds" '{ sum += $1 } END { print 100 * sum / 1e9 / truth }' found)" 97 110 \
		"the percentage of the time off the CPU in $2"
	expect_between "$(wc -l <found)" "$3" "$switches" "the number of waits in $2"
}

# record: --off-cpu gives a long sleep and many short ones their true time and stack
test_record_off_cpu() {
	local mode span switches

	need_root
	build sleeps
	for mode in auto dwarf; do
		perf record -k mono -o data --off-cpu --call-graph $mode ./sleeps 300 100 >truth
		expect_waits data long_sleep 1 'long_sleep main'
		expect_waits data short_sleeps 100 'short_sleeps main'
		expect_equal "$(nr_records SWITCH data)" 0
		expect_upstream_agrees data
	done
	for mode in fp no; do
		perf record -k mono -o data --off-cpu --call-graph $mode --switch-events ./sleeps 50 20 >truth
		expect_waits data long_sleep 1
		expect_waits data short_sleeps 20
		read -r _ _ span switches < <(grep ^short_sleeps truth)
		expect_between "$(perf script -q --show-switch-events --time "$span" -i data | grep -c RECORD_SWITCH)" 40 $((2 * switches))
	done
	expect_error 'excludes -C' perf record --off-cpu -C 0 true
}

# record: --off-cpu times an ordinary user's waits, and finds the stacks of the long ones
test_record_off_cpu_ordinary() {
	need_root
	(($(</proc/sys/kernel/perf_event_paranoid) <= 2)) || skip "perf_event_paranoid is above 2"
	build sleeps
	as_nobody ./perf record -k mono -o data --off-cpu -g ./sleeps 600 50 >truth
	expect_waits data long_sleep 1
	expect_waits data short_sleeps 50
	if [[ $(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null) != [23] ]]; then
		waits data >out
		expect_line out '^[0-9]{9,} .*nanosleep'
	fi
}

# record: --off-cpu sees a wait that began before it, splits it between files, and leaves out a pause
test_record_off_cpu_attached() {
	local sleeper file

	build sleeps
	need_root
	background ./sleeps 60000 0
	sleeper=$!
	wait_until grep -q nanosleep "/proc/$sleeper/wchan"
	recorder -o data --off-cpu --switch-output -p "$sleeper"
	tell snapshot
	tell disable
	tell snapshot
	stop_recorder
	for file in data.*; do
		waits "$file" | awk '/long_sleep main/ { n++ } END { print n + 0 }'
	done >counts
	expect_equal "$(xargs <counts)" '1 1 0'
}
