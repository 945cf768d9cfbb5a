# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Runs the commands in the guides' console blocks. Each must succeed, and print lines like those shown below it.
# shellcheck source=lib/manual.sh
source "$PERF_TESTS/shell/lib/manual.sh"

# set_up: puts on PATH this perf, a sudo for a user who is root already, and the compiler before any wrapper of it.
set_up() {
	need_manual
	need_sampling
	need_programs cc gcc
	[[ -d /usr/include/linux ]] || skip "needs the kernel's headers"
	mkdir bin steps
	ln -s "$PERF" bin/perf
	printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
	chmod +x bin/sudo
	PATH=$PWD/bin:/usr/bin:$PATH
}

# split_steps PAGE: for the Nth prompt, "HOST$ COMMAND", writes steps/N.host, steps/N.command and steps/N.shown.
split_steps() {
	awk '
		/^```/ { is_console = /^```console$/; next }
		!is_console { next }
		/^[a-z]*\$ / {
			step = sprintf("steps/%02d", ++n)
			print substr($0, 1, index($0, "$") - 1) >(step ".host")
			print substr($0, index($0, "$") + 2) >(step ".command")
			printf "" >(step ".shown")
			next
		}
		{ print >(step ".shown") }' "$1"
}

# run_step STEP: a host is a folder and a home, which the other hosts cannot see except through scp.
run_step() {
	local host

	host=$(<"$1.host")
	host=$PWD/${host:-here}
	if [[ -d $host.away ]]; then
		mv "$host.away" "$host"
	else
		mkdir "$host"
		cp "$manual"/Documentation/guides/*.{c,py} "$host"
	fi
	(cd "$host" && HOME=$host bash -c "$(<"$OLDPWD/$1.command")") >"$1.printed" 2>&1 ||
		fail "'$(<"$1.command")' failed:"$'\n'"$(tail -n 20 "$1.printed")"
	mv "$host" "$host.away"
}

scp() {
	# shellcheck disable=SC2086
	cp ../${1%%:*}.away/${1#*:} "$2"
}

# follow PAGE [REGEX]: the lines that match REGEX depend on the machine or on chance, and are not looked for.
follow() {
	local step missing

	export -f scp
	split_steps "$1"
	[[ -e steps/01.command ]] || fail "$1 has no commands"
	for step in steps/*.command; do
		step=${step%.command}
		run_step "$step"
		[[ -z ${2:-} ]] || sed -i -E "/$2/d" "$step.shown"
		missing=$(awk -f "$PERF_TESTS/shell/lib/guides.awk" "$step.shown" "$step.printed")
		[[ -z $missing ]] ||
			fail "'$(<"$step.command")' did not print"$'\n'"$missing"$'\n'"but"$'\n'"$(head -n 40 "$step.printed")"
	done
}

follow_guide() {
	follow "$manual/Documentation/guides/$1.md" "${2:-}"
}

# printed_by TEXT: the file with the output of the last command that has this text.
printed_by() {
	grep -lF -- "$1" steps/*.command | sed -n '$s/command$/printed/p'
}

# first_entry FILE: the name at the end of a table's first row.
first_entry() {
	awk '/^ +[0-9.]+%/ { print $NF; exit }' "$1"
}

need_copies() {
	need_tracepoints
	is_built_with bpf || skip "needs a build with libbpf"
	[[ -e /sys/kernel/btf/vmlinux ]] || skip "the kernel has no BTF"
}

# guides: the README's commands work
test_guide_readme() {
	set_up
	{ printf '%s\n' '```console' '$ ln -s ../bin/{app,new,perf} . && ln -s app old' && sed -n 's|^\./perf |$ &|p' "$manual/README.md"; } >page
	cc -O2 -g -o bin/words "$manual/Documentation/guides/words.c"
	printf '#!/bin/sh\nseq 20000 | exec words\n' >bin/app
	# Two equal programs would fail the gate now and then by chance, so the new one has far less work.
	printf '#!/bin/sh\nseq 1000 | exec words\n' >bin/new
	chmod +x bin/{app,new}
	follow page
	expect_line "$(printed_by 'perf report  ')" '\[\.\] count_word$'
	expect_line "$(printed_by 'perf annotate')" 'word = word->next;$'
	expect_line "$(printed_by 'perf diff')" '\[total\]$'
	expect_line "$(printed_by --waits)" 'Total ms'
	expect_line here.away/flamegraph.html count_word
}

# guides: the Makefile has each goal that the pages name
test_guide_make_goals() {
	local goal

	need_manual
	[[ -e $manual/Makefile ]] || skip "needs the source tree"
	sed -nE 's/^make ([-a-z ]+)( |$).*/\1/p' "$manual"/{README.md,Documentation/*.md} | xargs -n 1 >goals
	while read -r goal; do
		expect_line "$manual/Makefile" "^$goal:"
	done <goals
}

# guides: a Python program's slow line is found
test_guide_runtimes() {
	set_up
	[[ $(uname -m) == x86_64 && $(python3 --version) =~ \ 3\.1[1-4]\. ]] || skip "needs Python 3.11 to 3.14, on x86-64"
	follow_guide runtimes "% of task-clock"
}

# guides: finding hot code leads to the function, the line and the cure
test_guide_hot_code() {
	set_up
	is_built_with libcapstone || need_programs objdump
	follow_guide hot-code 'libc\.so|%rbx'
	expect_equal "$(first_entry "$(printed_by '-g caller')")" count_word
	[[ $(first_entry "$(printed_by srcline)") == words.c:3[34] ]] || fail "the hot line is not in the loop"
}

# guides: a regression fails the gate, and its function comes first
test_guide_regressions() {
	set_up
	follow_guide regressions ' ms '
	grep -A 1 -F '[total]' "$(printed_by 'perf diff --runs')" >first
	expect_line first ' count_word$'
}

# guides: each kind of broken stack is diagnosed, and its remedy works
test_guide_broken_stacks() {
	set_up
	need_programs strip
	[[ $(uname -m) == x86_64 ]] || skip "only x86-64 does without frame pointers"
	follow_guide broken-stacks
	expect_no_line "$(printed_by '-g caller')" 'stacks end early'
	expect_no_line "$(printed_by 'report --stdio -g none')" 'deeper than'
	expect_no_line "$(printed_by 'cache report')" 'stripped from .*shipped'
}

# guides: the wall-clock profile shows tar waiting for its pipe
test_guide_waiting() {
	set_up
	need_copies
	need_programs tar gzip
	find /usr/include/linux -type f -exec cat {} + >/dev/null # or tar would wait for the disk
	follow_guide waiting 'preempted|  sh  |_write'
	expect_line "$(printed_by '-g callee')" 'pipe_write$'
}

# guides: the traces of system calls are as shown
test_guide_syscalls() {
	set_up
	need_copies
	follow_guide syscalls 'libc\.so'
}

# guides: scheduling is recorded, analysed and replayed
test_guide_scheduling() {
	set_up
	need_tracepoints
	need_programs gzip taskset
	taskset -c 0 true || skip "may not use CPU 0"
	follow_guide scheduling 'next: |may be off|Tasks that are not replayed'
	expect_line "$(printed_by timehist)" ' gzip\[[0-9]+\] .* [RSDXZ]  next: '
}

# guides: a slow order is explained, and its argument is shown
test_guide_slow_requests() {
	set_up
	need_tracepoints
	[[ -e /sys/bus/event_source/devices/uprobe ]] || skip "the kernel has no uprobes"
	follow_guide slow-requests ' [|] |preempted|running|woken'
	expect_line "$(printed_by 'perf latency')" 'blocked in .* < save_ledger < take_order$'
}

# guides: the holder of a lock is found
test_guide_locks() {
	set_up
	need_tracepoints
	follow_guide locks ' times'
	expect_line "$(printed_by --user)" ' stock\.lock$'
}

# guides: a recording has its names and stacks on another machine
test_guide_another_machine() {
	set_up
	need_programs tar bzip2
	follow_guide another-machine
	expect_no_line "$(printed_by '-g caller')" 'cannot find'
	awk '{ kb[NR] = $1 } END { exit !kb[2] || kb[2] * 10 > kb[1] }' "$(printed_by 'du -k')" || fail "the converted file is not small"
}

# guides: a command that fails, or prints something else, is noticed
test_guide_check() {
	set_up
	printf '%s\n' '```console' '$ echo "  12.5% /srv/app took 3 ms"' '7% /home/you/app ... 40 us' '```' >page
	follow page
	sed -i 's/app \.\.\./other .../' page
	(follow page) 2>err && fail "other output passed"
	expect_line err 'did not print'
	printf '%s\n' '```console' '$ perf report --bogus' '```' >page
	(follow page) 2>err && fail "a failed command passed"
	expect_line err "unknown option '--bogus'"
}

# guides: page faults name the field that a program touches
test_guide_why_slow() {
	set_up
	follow_guide why-slow
}
