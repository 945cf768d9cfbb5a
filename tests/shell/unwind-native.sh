# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Whole stacks and right names in programs that are not built the usual way.
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"

PROGRAM=$PERF_TESTS/programs/native-stacks.c
JIT=$PERF_TESTS/programs/jit-late.py

# record_stacks MODE COMMAND...: leaves one line for each stack in the file "stacks", and the messages in "err".
record_stacks() {
	need_sampling
	perf record -q -e cpu-clock:u -F 1000 --call-graph "$1" -o perf.data -- "${@:2}"
	perf script -i perf.data --no-inline -F ip,sym 2>err | awk -v RS= '{ gsub(/[ \t]*[0-9a-f]+ /, ""); gsub(/\n/, " "); print }' >stacks
}

# expect_stacks SOME WHOLE: at least 20 stacks match the first expression, and nearly all of those the second.
expect_stacks() {
	grep -E -- "$1" stacks >chosen || fail "no stack matches '$1': $(sort stacks | uniq -c | sort -rn | head)"
	expect_between "$(wc -l <chosen)" 20 100000 "the number of stacks with '$1'"
	(($(grep -cE -- "$2" chosen || true) * 100 >= $(wc -l <chosen) * 97)) ||
		fail "too few stacks match '$2': $(sort chosen | uniq -c | sort -rn | head)"
}

# unwind: musl has no tables, so its callers are inferred, which is told
test_unwind_musl() {
	need_x86
	need_programs musl-gcc
	musl-gcc -O2 -fno-builtin "$PROGRAM" -o shared
	musl-gcc -O2 -fno-builtin -static "$PROGRAM" -o static
	record_stacks dwarf ./shared libc
	expect_stacks . 'in_libc main'
	expect_line err 'have a caller that was inferred from instructions'
	expect_no_line err 'end early'
	record_stacks auto ./static libc
	expect_stacks . 'in_libc main'
	expect_line err 'have a caller that was inferred from instructions'
	expect_no_line err 'end early'
}

# unwind: without tables, a tail call through a register is told from the jump of a switch
test_unwind_indirect_jumps() {
	need_x86
	need_sampling
	need_programs gcc
	cat >jumps.c <<-'END'
		__asm__(".p2align 4; .globl thunk; thunk: jmp *%rdi;"
			".p2align 4; .globl tail; tail: push %rbx; mov %rdi, %rax; .globl in_tail; in_tail: pop %rbx; jmp *%rax;"
			".p2align 4; .globl chooser; chooser: lea 1f(%rip), %rax; push %rax; .globl in_chooser; in_chooser: jmp *%rax;"
			"1: pop %rax; ret");
		void thunk(void (*)(void)), tail(void (*)(void)), chooser(void);
		static void nothing(void) {}
		int main(void) { thunk(nothing); tail(nothing); chooser(); return 0; }
	END
	gcc -O0 -fomit-frame-pointer -no-pie jumps.c -o jumps
	nm jumps | awk '$3 ~ /^(thunk|in_)/ { print "--event=mem:0x" $1 ":x:u" }' >events
	perf record -q "$(head -n 1 events)" -o perf.data true 2>/dev/null || skip "needs breakpoints"
	# shellcheck disable=SC2046 # one word for each event
	perf record -q -c 1 --call-graph dwarf $(<events) -o perf.data ./jumps
	perf script -F ip,sym --max-stack 2 2>err | awk -v RS= '{ print $2, $4 }' >stacks
	expect_line stacks '^thunk main$'
	expect_line stacks '^in_tail main$'
	expect_no_line stacks '^in_chooser .*chooser'
}

# unwind: a compressed .debug_frame is read from a debug file
test_unwind_zstd_frames() {
	need_programs gcc objcopy
	gcc -O2 -g -fno-asynchronous-unwind-tables "$PROGRAM" -o program
	objcopy --only-keep-debug --compress-debug-sections=zstd program program.debug || skip "objcopy lacks zstd"
	objcopy --strip-all --add-gnu-debuglink=program.debug program
	record_stacks dwarf ./program libc
	expect_stacks . 'in_libc main'
	expect_no_line err 'inferred|end early'
}

# unwind: the tables that BOLT leaves behind are found, and perf2bolt gets its profile
test_unwind_bolt() {
	local tools=(/usr/lib/llvm-*/bin/llvm-bolt)

	need_x86
	need_programs gcc
	((${#tools[@]})) || skip "needs BOLT"
	echo 'volatile long sum;
		__attribute__((noinline)) void leaf(void) { for (long i = 0; i < 100000000; i++) sum += i; }
		__attribute__((noinline)) void middle(void) { volatile char room[99]; room[0] = 1; leaf(); sum += room[0]; }
		int main(void) { middle(); return 0; }' | gcc -O2 -Wl,-q -xc - -o program
	"${tools[0]}" program -o optimized --funcs=leaf >/dev/null
	record_stacks dwarf ./optimized
	expect_stacks '^leaf' '^leaf middle main'
	expect_no_line err 'inferred|end early'

	perf record -q -e cpu-clock:u -o perf.data ./program
	mkdir bin
	ln -s "$PERF" bin/perf
	PATH=$PWD/bin "${tools[0]%/*}/perf2bolt" -nl -p perf.data -o profile ./program >out 2>&1 || fail "$(<out)"
	expect_line profile leaf
}

# unwind: a fiber's stack ends where the fiber starts
test_unwind_fiber() {
	need_programs gcc
	gcc -O2 "$PROGRAM" -o program
	record_stacks auto ./program fiber
	expect_stacks 'leaf on_fiber' '^leaf on_fiber [^ ]+$'
	expect_no_line err 'end early'
	perf script -F ip,dso >objects
	expect_no_line objects '\(\[unknown\]\)'
}

# unwind: C that Go calls reaches main.main, and Go's scheduler has no callers
test_unwind_go() {
	local mode

	need_programs go gcc
	cat >main.go <<-'EOF'
		package main
		// volatile long sum; __attribute__((noinline)) void in_c(long n) { while (n--) sum += n; }
		import "C"
		import "runtime"
		//go:noinline
		func middle() { C.in_c(80000000) }
		func main() { middle(); for i := 0; i < 700000; i++ { runtime.Gosched() } }
	EOF
	GOPROXY=off go build -o program main.go
	for mode in dwarf auto; do
		record_stacks $mode ./program
		expect_stacks '^in_c' 'asmcgocall.* main.middle main.main runtime.main runtime.goexit[.a-z0]*$'
		expect_stacks 'runtime.mcall' 'runtime.mcall$'
		expect_no_line err 'end early'
	done
}

# unwind: a jitdump's own table leads out of generated code, which has its Java name
test_unwind_jit_table() {
	need_x86
	need_programs python3
	record_stacks dwarf python3 "$JIT" table
	expect_stacks '^demo.Work.spin\(int, byte\[\]\)' ' ffi_call'
}

# symbols: code that was moved to huge pages keeps its names
test_moved_code() {
	local pid

	need_programs gcc
	gcc -O2 -no-pie -fno-toplevel-reorder -Wl,--sort-section=name "$PROGRAM" -o program
	record_stacks dwarf ./program moved
	expect_stacks '^(leaf|\[unknown\])' '^leaf main'

	setpriv --pdeathsig KILL ./program moved on &
	pid=$!
	wait_until grep -qE '^[0-9a-f]+00000-[0-9a-f]+00000 r-xp 00000000 00:00 0' "/proc/$pid/maps"
	wait_until has_samples_in leaf -p "$pid"
	kill "$pid"
}

# has_samples_in SYMBOL ARGS...
has_samples_in() {
	perf record -q -e cpu-clock:u -o attached.data "${@:2}" sleep 0.2
	[[ $(perf script -q -i attached.data -F ip,sym) == *" $1"* ]]
}

# jit: diff matches generated functions across runs
test_jit_diff() {
	local run

	need_x86
	need_sampling
	need_programs python3
	for run in before after; do
		rm "$(perf record -q -e cpu-clock:u -o $run.data python3 "$JIT" map)"
	done
	perf diff before.data after.data >out
	expect_equal "$(grep -c generated out)" 1 "the number of its rows"
	expect_line out '^ +[0-9.]+% .*\[JIT\] +\[\.\] generated'
}

# jit: top sees a map that appears after it has started
test_jit_late_map() {
	local python pid

	need_x86
	need_sampling
	need_programs python3
	python=$(python3 -c 'import sys; print(sys.executable)')
	setpriv --pdeathsig KILL "$python" "$JIT" late >map-name &
	pid=$!
	setpriv --pdeathsig KILL "$PERF" top --stdio -d 0.1 -e cpu-clock:u -p "$pid" >out 2>err </dev/null &
	wait_until grep -q '%.*\[JIT\].*0x' out
	touch name-it
	wait_until grep -q '%.*\[JIT\].*generated' out
	kill "$pid"
	wait $!
	rm "$(<map-name)"
}

# jit: each command that the hint about maps offers does start
test_jit_hints() {
	local -a words
	local nr_run=0

	need_x86
	need_sampling
	need_programs python3
	rm "$(perf record -q -B -e cpu-clock:u -o - python3 "$JIT" map 2>&1 >perf.data)"
	perf report --stdio -i perf.data >out 2>err
	while read -ra words; do
		words[0]=${words[0]/%python/python3}
		type -P "${words[0]}" >/dev/null || continue
		if [[ ${words[0]} == java ]]; then "${words[@]}" -version; else "${words[@]}" --version; fi >out 2>&1 || fail "$(<out)"
		nr_run=$((nr_run + 1))
	done < <(sed -n 's/.*ask the runtime for one: \(.*\)\.$/\1/p' err | tr , '\n')
	expect_between $nr_run 1 3 "the number of commands"
}
