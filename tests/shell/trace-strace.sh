# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# perf trace beside strace, on a program that makes every system call.

# shellcheck source=lib/trace.sh
source "$PERF_TESTS/shell/lib/trace.sh"

STRACE=("$(type -P strace || true)" -v -X verbose -e signal=none)
OURS=(--no-comm --no-signals --environment)

set_up() {
	[[ $(uname -m) == x86_64 ]] || skip "the program makes the calls of x86-64"
	need_programs strace python3
	strace -o /dev/null true || skip "strace cannot run here"
	build every-call -no-pie -w
	printf '%s\n' '[trace]' show_{timestamp,duration,arg_names}=no show_prefix=yes >config
}

# in_scene COMMAND...: runs it where every-call finds the same things each time. In this time zone, a date of strace's
# that is mistaken for values fails at any time of day.
in_scene() {
	rm -rf scene
	mkdir -m 777 scene
	cp every-call scene
	(cd scene && env -i TZ=JST-9 PERF_CONFIG=../config "$@")
}

# expect_agreement same-run|two-runs: of the files ours and theirs. Its counts are those of the manual.
expect_agreement() {
	local rows=$PERF_TESTS/../util/trace/syscall-rows.c

	python3 "$PERF_TESTS/programs/compare-strace.py" "$1" ours theirs >verdicts
	awk '/^[a-z]/ { names[$1] = names[$1] " " $2; n[$1]++ } END { for (v in n) print n[v], v ":" names[v] }' verdicts
	! grep -q '^differ' verdicts || fail $'\n'"$(grep '^ ' verdicts)"
	[[ -e $rows ]] || return 0
	sed -nE 's/^\tSYSCALL\((\w+),.*/\1/p' "$rows" | sort >known
	cut -d ' ' -f 2 verdicts | sort >made
	expect_same made known
}

has_ended_twice() {
	[[ -e theirs.2 && $(cat theirs.1 theirs.2 | grep -c '^+++ exited') == 2 ]]
}

# trace: with BPF, each value of every call is what strace shows of the same run
test_trace_strace_bpf() {
	set_up
	need_copies
	# With -D, strace's own calls are made by a child.
	in_scene "$PERF" trace "${OURS[@]}" --no-inherit -o ../ours.1 "${STRACE[@]}" -D -o ../theirs.1 ./every-call
	in_scene "$PERF" trace "${OURS[@]}" --no-inherit -o ../ours.2 "${STRACE[@]}" -D -o ../theirs.2 ./every-call end
	wait_until has_ended_twice
	cat ours.1 <(tail -n 1 ours.2) >ours
	cat theirs.1 <(tail -n 2 theirs.2) >theirs
	expect_agreement same-run
}

# trace: with ptrace, each value of every call is what strace shows of another run
test_trace_strace_ptrace() {
	set_up
	need_ptrace
	in_scene "$PERF" trace "${OURS[@]}" --ptrace --no-inherit -o ../ours.1 ./every-call
	in_scene "$PERF" trace "${OURS[@]}" --ptrace -e exit_group -o ../ours.2 ./every-call end
	in_scene "${STRACE[@]}" -o ../theirs.1 ./every-call
	in_scene "${STRACE[@]}" -e exit_group -o ../theirs.2 ./every-call end
	cat ours.1 ours.2 >ours
	cat theirs.1 theirs.2 >theirs
	expect_agreement two-runs
}
