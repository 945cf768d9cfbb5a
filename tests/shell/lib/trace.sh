# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the tests of perf trace share.

need_copies() {
	need_tracepoints
	perf trace -e exit_group -o probe true 2>notice || fail "cannot trace: $(<notice)"
	[[ ! -s notice ]] || skip "$(head -n 1 notice)"
}

# sources: the options that choose each source of calls that this user can have.
sources() {
	perf trace --no-ptrace -e exit_group -o probe true 2>notice && [[ ! -s notice ]] && echo --no-ptrace
	echo --ptrace
}

need_ptrace() {
	perf trace --ptrace -e exit_group -o probe true 2>notice || skip "$(head -n 1 notice)"
}

need_pid_namespace() {
	unshare -pf --mount-proc true || skip "cannot make a pid namespace"
}

# calls FILE: the lines of its calls and events, without their times, threads and padding.
calls() {
	sed -E '/^(---|\+\+\+) /d; s/^ *[0-9.?]+ \([^)]*\): [^ ]+ //; s/\) +(= |\.\.\.$)/) \1/' "$1"
}

between_marks() {
	calls "$1" | awk '/^getppid\(/ { inside = !inside; next } inside'
}

build() {
	need_programs gcc
	gcc -o "$1" "$PERF_TESTS/programs/$1.c" "${@:2}"
}
