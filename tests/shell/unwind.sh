# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/stacks.sh
source "$PERF_TESTS/shell/lib/stacks.sh"

# record_stacks COMPILER [OPTION...]
record_stacks() {
	need_sampling
	need_programs "$1"
	"$@" -O2 -fomit-frame-pointer -pthread -o stacks "$PERF_TESTS/programs/stacks.c"
	perf record -q -N -e cpu-clock -F 2000 --call-graph dwarf,16384 ./stacks 0.03
}

# expect_path FUNCTION REGEX: FUNCTION has samples, and each of its stacks matches.
expect_path() {
	grep -w "$1" stacks.txt >through || fail "no stack has $1"
	! grep -vE -m 3 "$2" through || fail "a stack with $1 does not match '$2'"
}

expect_paths() {
	user_stacks perf.data "$@" >stacks.txt
	expect_path in_odd_frame 'in_odd_frame main .* _start$'
	expect_path hides_base 'hides_base on_other_base main .* _start$'
	expect_path in_handler 'in_handler .* raise_signal main .* _start$'
	expect_path in_callback 'in_callback .* sort_two main .* _start$'
	expect_path read_clock 'read_clock main .* _start$'
	expect_path call_library 'call_library main .* _start$'
	expect_path in_thread 'in_thread [^ ]+ [^ ]+$'
	expect_path never_returns 'never_returns ends_with_call main .* _start$'
}

expect_whole_stacks() {
	expect_paths "$@"

	# No sample in the vdso or the program is left without callers, but for the runtime's code without tables.
	perf script -q --no-inline -F ip,dso "$@" | one_line_stacks >objects.txt
	expect_no_line objects.txt '^\(\[vdso\]\)$'
	perf script -q --no-inline -F ip,sym,dso "$@" | awk -v RS= -F '\n' 'NF == 1' >alone.txt
	expect_no_line alone.txt ' (spin|cpu_time|main|[^ ]*@plt|\[unknown\]) \([^ ]*/stacks\)$'
}

# unwind: stacks reach main in a binary from gcc and bfd
test_unwind_gcc_bfd() {
	record_stacks gcc -fuse-ld=bfd
	expect_whole_stacks
	expect_line objects.txt '^\(\[vdso\]\) '
}

# unwind: stacks reach main in a binary from clang and lld
test_unwind_clang_lld() {
	need_programs ld.lld
	record_stacks clang -fuse-ld=lld
	expect_whole_stacks
}

# unwind: stacks reach main in a binary from gcc and mold
test_unwind_gcc_mold() {
	need_programs ld.mold
	record_stacks gcc -fuse-ld=mold
	expect_whole_stacks
}

# unwind: stacks reach main in a static binary
test_unwind_static() {
	record_stacks gcc -static
	expect_whole_stacks
	! is_built_with libunwind || expect_whole_stacks --unwind-style=libunwind
}

# unwind: stacks reach main in a binary that is not position independent
test_unwind_no_pie() {
	record_stacks clang -fno-pie -no-pie
	expect_whole_stacks
}

# unwind: .debug_frame serves where there is no .eh_frame
test_unwind_debug_frame() {
	record_stacks gcc -g -gz -fno-asynchronous-unwind-tables -fno-unwind-tables
	expect_whole_stacks
}

# unwind: the frame pointer leads through code without any tables
test_unwind_frame_pointer() {
	need_sampling
	need_programs gcc
	gcc -O0 -fno-asynchronous-unwind-tables -fno-unwind-tables -pthread -o stacks "$PERF_TESTS/programs/stacks.c"
	perf record -q -N -e cpu-clock -F 2000 --call-graph dwarf,16384 ./stacks 0.03
	user_stacks perf.data >stacks.txt
	expect_line stacks.txt '^spin in_callback .* sort_two main .* _start$'
	expect_line stacks.txt '^spin in_handler .* raise_signal main .* _start$'
}

# unwind: a chain of frame pointers names the trampoline that a signal handler returns to
test_unwind_trampoline_name() {
	need_sampling
	need_programs gcc
	[[ $(uname -m) == x86_64 ]] || skip "the trampoline is in the C library only on x86-64"
	gcc -O0 -static -pthread -o stacks "$PERF_TESTS/programs/stacks.c"
	perf record -q -N -e cpu-clock -F 2000 -g ./stacks 0.03
	perf script -F ip,sym,symoff | one_line_stacks >stacks.txt
	expect_line stacks.txt 'in_handler\+0x[0-9a-f]+ .*__restore_rt\+0x0'
	perf report --stdio -g none -s symoff >report.txt
	expect_line report.txt '__restore_rt\+0x0'
}

# unwind: libunwind finds the same frames as our own unwinder
test_unwind_libunwind() {
	is_built_with libunwind || skip "built without libunwind"
	record_stacks gcc -fuse-ld=bfd
	expect_whole_stacks --unwind-style=libunwind

	perf script -q --no-inline -F ip --unwind-style=libdw | one_line_stacks >ours
	perf script -q --no-inline -F ip --unwind-style=libunwind | one_line_stacks >theirs
	expect_between "$(paste ours theirs | awk -F '\t' '{ same += $1 == $2 } END { print 100 * same / NR }')" 97 100 \
		"the percentage of equal stacks"
}

# unwind: a stack ends where its dump does, and at --max-stack
test_unwind_limits() {
	need_sampling
	perf record -q -N -e cpu-clock -F 2000 --call-graph dwarf,65528 -o deep.data "$PERF" test -w recurse 0.05 300
	user_stacks deep.data | grep '^recurse_leaf' >deep.txt
	expect_equal "$(awk '{ print gsub(/recurse_down/, ""), $NF }' deep.txt | sort -u)" '300 _start'
	expect_equal "$(user_stacks deep.data --max-stack 5 | grep '^recurse_leaf' | awk '{ print NF }' | sort -n | tail -n 1)" 5

	perf record -q -N -e cpu-clock -F 2000 --call-graph dwarf,1024 -o cut.data "$PERF" test -w recurse 0.05 300
	expect_equal "$(user_stacks cut.data | awk '/^recurse_leaf/ { print $NF ~ /^recurse_down/ }' | sort -u)" 1
}

# unwind: every stack that upstream finds, we find too
test_unwind_like_upstream() {
	need_upstream
	need_sampling
	need_programs gcc
	gcc -O2 -pthread -o stacks "$PERF_TESTS/programs/stacks.c"
	upstream record -q -e cpu-clock -F 2000 --call-graph dwarf,16384 ./stacks 0.03
	upstream script --no-inline -F ip | one_line_stacks >theirs
	perf script --no-inline -F ip | one_line_stacks >ours
	expect_equal "$(wc -l <ours)" "$(wc -l <theirs)" "the number of stacks"
	expect_between "$(paste ours theirs | awk -F '\t' '{ same += index($1, $2) == 1 } END { print 100 * same / NR }')" \
		99 100 "the percentage of stacks that are equal or longer"
}
