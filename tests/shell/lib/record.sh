# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests of perf record. Whatever they start in the background ends with the test.

# background COMMAND...: its pid is in $!.
background() {
	setpriv --pdeathsig KILL "$@" &
}

# spinner THREADS: starts a process that spins for long, and sets $spinner once it runs its own code.
# shellcheck disable=SC2034
spinner() {
	background "$PERF" test -w crowd "$1" >ready
	spinner=$!
	wait_until test -s ready
}

# recorder ARGS...: starts 'perf record' with a control channel, sets $recorder, and returns when it runs.
recorder() {
	rm -f commands acks
	mkfifo commands acks
	exec {commands}<>commands {acks}<>acks
	background "$PERF" record --control fifo:commands,acks "$@" 2>recorder.err
	recorder=$!
	tell ping
}

# tell COMMAND: sends it to the recorder, and waits for it to take effect.
tell() {
	local answer

	echo "$1" >&"$commands"
	read -r -t "$WAIT_SECONDS" -u "$acks" answer || fail "no answer to '$1': $(<recorder.err)"
	expect_equal "$answer" ack
}

stop_recorder() {
	tell stop
	wait "$recorder"
}

cpu_ticks() {
	awk '{ print $14 + $15 }' "/proc/$1/stat"
}

has_used() {
	(($(cpu_ticks "$1") >= $2))
}

# let_run PID [TICKS]: waits until the process has used that many more hundredths of a CPU second.
let_run() {
	wait_until has_used "$1" $(($(cpu_ticks "$1") + ${2:-5}))
}

# nr_records TYPE FILE
nr_records() {
	perf report --stats -i "$2" 2>/dev/null | awk -v type="$1" '$1 == type && !seen++ { n = $3 } END { print n + 0 }'
}

nr_samples() {
	nr_records SAMPLE "$1"
}

has_samples() {
	[[ -e $1 ]] && (($(nr_samples "$1") >= ${2:-1}))
}

# has_function FILE NAME: a recording that is still being written has reached that function. A number of samples does
# not tell, since a sanitizer's start-up can take any number.
has_function() {
	[[ -e $1 && $("$PERF" script -F ip,sym -i "$1" 2>/dev/null) == *" $2"* ]]
}

# told_samples FILE: the count in the recorder's last line.
told_samples() {
	sed -nE 's/.*Captured and wrote .*\(([0-9]+) samples\).*/\1/p' "$1"
}

# expect_attr FILE REGEX
expect_attr() {
	perf evlist -v -i "$1" >attrs
	expect_line attrs "$2"
}

# expect_upstream_agrees FILE: where there is an upstream perf, it finds as many samples.
expect_upstream_agrees() {
	[[ -x ${UPSTREAM_PERF:-} ]] || return 0
	upstream script -G -F tid -i "$1" >upstream.out
	perf script -G -F tid -i "$1" >ours.out
	expect_equal "$(wc -l <upstream.out)" "$(wc -l <ours.out)" "upstream's count of samples"
}

# build_spinner NAME FUNCTION [OPTION...]: a program that spends about 30 ms in that function.
build_spinner() {
	need_sampling
	need_programs cc
	printf '#include <time.h>\n__attribute__((noinline)) void %s(void) { for (volatile int i = 0; i < 100000; i++); }
		int main(void) { while (clock() < 30000) %s(); return 0; }\n' "$2" "$2" | cc -O1 -x c - -o "$1" "${@:3}"
}

# top_symbol FILE [OPTION...]: the hottest in user space; the messages go to err. The kernel's do not count, since a softirq
# that works for another process can take most of a short run.
top_symbol() {
	perf report --stdio -s sym -i "$@" 2>err | awk '$2 == "[.]" && !seen++ { print $3 }'
}

nr_descriptors() {
	local all=("/proc/$1/fd"/*)

	echo ${#all[@]}
}
