# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2016 # $retval and $vars are perf's
# shellcheck source=lib/probes.sh
source "$PERF_TESTS/shell/lib/probes.sh"
# shellcheck source=lib/guest.sh
source "$PERF_TESTS/shell/lib/guest.sh"

# hits EVENTS COMMAND...: each hit's event and fields, without the addresses.
hits() {
	perf record -q -o perf.data -e "$1" -- "${@:2}"
	perf script -i perf.data -F event,trace | sed -E 's/ *\([0-9a-f <-]+\)//; s/^ *//'
}

# expect_values PROGRAM
expect_values() {
	local at=uprobe:./$1 group=probe_$1

	hits "$at:handle n request->name:string request->flag v=request->values[2] request->next->id counter,$at:twice x,$at:handle%return \$retval:s32,$at:handle:5" "./$1" >got
	expect_same got - <<-EOF
		$group:handle: n=3 name_string="seven" flag=5 v=30 id=8 counter=40
		$group:twice: x=7
		$group:handle_L5:
		$group:handle_L5:
		$group:handle_L5:
		$group:twice: x=3
		$group:handle__return: arg1=20
	EOF
}

# probe: arguments, fields, globals, lines, inlined calls and results have their values, however the program is built
test_probe_values() {
	need_uprobes
	build_probed fast gcc -O1
	expect_values fast
	build_probed plain gcc -O0 -gdwarf-4 -no-pie
	objcopy --only-keep-debug plain plain.debug
	objcopy --strip-all --add-gnu-debuglink plain.debug plain
	expect_values plain
	build_probed other clang -O0
	expect_values other
	has_no_probes || fail "probes are left"
}

# probe: add, list and remove, in upstream's words
test_probe_add() {
	local name=p$$

	need_uprobes
	build_probed $name gcc -O2
	trap '"$PERF" probe -q -d "probe_p$$:*" 2>/dev/null || true; finish' EXIT
	perf probe -n -x ./$name handle
	has_no_probes || fail "a dry run has made a probe"
	perf probe "$PWD/$name" handle n 2>err
	expect_line err "^  probe_$name:handle +\(on handle in $PWD/$name with n\)$"
	expect_error 'exists already' perf probe -x ./$name handle
	perf probe -q -f -x ./$name -a handle -a 'tw*'
	perf probe -l "probe_$name:handle*" >list
	expect_line list ":handle +\(on handle@.*/probed.c in $PWD/$name with n\)$"
	expect_line list ':handle_1 '
	perf stat -x , -o counts -e "probe_$name:twice" ./$name
	expect_line counts '^2,'
	perf probe -d "probe_$name:*" 2>err
	expect_equal "$(grep -c '^Removed event' err)" 3
	has_no_probes || fail "probes are left"
	expect_error 'no probe matches' perf probe -d "probe_$name:*"
	expect_error 'needs root|Run as root' as_nobody ./perf probe -x ./$name handle
}

# probe: functions, lines and variables are shown, and what is wrong or harmful is refused
test_probe_show() {
	need_x86
	build_probed p gcc -O2
	expect_equal "$(perf probe -x ./p -F 're* & !(*ive | reg*)')" recurse
	perf probe -x ./p -L handle >lines
	expect_line lines '^<handle@.*/probed.c:0>$'
	expect_line lines '^      4  .for \(int i'
	expect_line lines '^ +[0-9]* +}$'
	perf probe -x ./p -V handle --externs >variables
	expect_line variables $'^\t\tstruct request\\*\trequest$'
	expect_line variables $'\tcounter$'
	expect_equal "$(perf probe -x ./p -D 'g:e=handle $params' | sed 's/ [^ ]*//')" 'p:g/e request=%di:x64 n=%si:s32'
	expect_equal "$(perf probe -x ./p -D 'handle;returnsum*')" "$(perf probe -x ./p -D handle=handle:7)"
	expect_line <(perf probe -x libc -D malloc) '^p:probe_libc/malloc /.*:0x'
	expect_error "Did you mean 'handle'" perf probe -x ./p -D handel
	expect_error "has no field 'nmae'" perf probe -x ./p -D 'handle request->nmae'
	expect_error 'has only 4 items' perf probe -x ./p -D 'handle request->values[4]'
	expect_error 'next line with code is handle:4' perf probe -x ./p -D handle:3
	expect_error 'within an instruction' perf probe -x ./p -D handle+1
	expect_error 'always inlined' perf probe -x ./p -D twice%return
	expect_error 'needs a probe on %return' perf probe -x ./p -D 'handle $retval'
	expect_error 'only one of' perf probe -x ./p -D handle+4%return
	expect_error 'picks one of several' perf probe -x libc -D strlen
	expect_error 'would crash' perf probe -x libc -D _setjmp%return
}

# probe: SDT markers, by their object and through the cache
test_probe_markers() {
	need_uprobes
	build_probed p gcc -O2
	grep -q stapsdt p || skip "needs sys/sdt.h"
	expect_equal "$(hits uprobe:./p:%sdt_demo:done ./p)" 'sdt_demo:done: arg1=14 arg2=3'
	perf buildid-cache --add ./p
	expect_line <(perf list sdt) '^  sdt_demo:done +\[SDT event\]$'
	expect_equal "$(hits sdt_demo:done ./p)" 'sdt_demo:done: arg1=14 arg2=3'
}

# probe: a probe on a C++ function's return lets its exceptions pass
test_probe_exceptions() {
	need_uprobes
	build_probed p g++ -O2 -x c++
	perf stat -x , -o counts -e uprobe:./p:leave%return ./p leave
	expect_line counts '^6,'
}

# probe: Rust, by its demangled names
test_probe_rust() {
	need_uprobes
	build_rust r <<-'EOF'
		pub struct Job { id: u32 }
		impl Job { #[inline(never)] pub fn run(&self, n: i64) -> i64 { self.id as i64 + n } }
		fn main() { println!("{}", Job { id: 9 }.run(std::hint::black_box(-4))); }
	EOF
	expect_equal "$(hits 'uprobe:./r:Job::run self.id:u n' ./r | tail -n 1)" 'probe_r:r_Job_run: id=9 n=-4'
}

# probe: Go has arguments and times, and no return probe
test_probe_go() {
	need_uprobes
	need_programs go python3
	cat >g.go <<-'EOF'
		package main

		//go:noinline
		func deep(n int) int {
			var room [64]int
			if n == 0 {
				return 0
			}
			room[n%64] = deep(n - 1)
			return room[n%64] + 1
		}

		//go:noinline
		func first(n int) int { return deep(n) }

		func main() { first(499) }
	EOF
	GOCACHE=$PWD/cache go build g.go
	expect_equal "$(hits 'uprobe:./g:main.first n' ./g | uniq)" 'probe_g:main_first: n=499'
	expect_error 'would crash a Go program' perf probe -x ./g -D main.deep%return
	perf latency -f main.deep --json -o times ./g
	expect_equal "$(json_of times 'f["main.deep"]["calls"], f["main.deep"]["unwound"]')" '500 0'
}

# probe: nothing is left in the kernel when perf is killed
test_probe_killed() {
	local pid

	need_uprobes
	build_probed p gcc -O2
	setsid "$PERF" record -q -e uprobe:./p:handle sh -c 'touch started && exec sleep 100' &
	pid=$!
	wait_until test -e started
	has_no_probes && fail "there is no probe"
	kill -KILL -- -$pid
	wait_until has_no_probes
}

# probe: a program in a container is found as its process sees it
test_probe_container() {
	local pid

	need_uprobes
	need_programs unshare python3
	unshare -m true || skip "may not make a mount namespace"
	build_probed p gcc -O2
	mkdir inner
	unshare -m sh -c 'mount -t tmpfs none inner && cp p inner && exec inner/p serve 100000' &
	pid=$!
	trap 'kill $! 2>/dev/null || true; finish' EXIT
	wait_until grep -qx p /proc/$pid/comm
	expect_line <(perf probe --target-ns $pid -x "$PWD/inner/p" -D 'serve number') "/proc/$pid/root$PWD/inner/p:0x.* number="
	perf latency -f serve -p $pid --json -o times -- sleep 0.5
	expect_between "$(json_of times 'f["serve"]["calls"]')" 1 100000
}

# guest: probes in the kernel and in a module have their arguments from BTF
test_guest_kprobes() {
	need_guest
	need_modules brd
	echo text >needle
	hits 'kprobe:vfs_read count file->f_path.dentry->d_name.name:string' dd if=needle of=/dev/null bs=77 status=none >got
	expect_line got '^probe:vfs_read: count=(77|0x4d) name_string="needle"$'
	perf probe -q 'vfs_read%return $retval'
	expect_line <(perf probe -l) '^  probe:vfs_read__return \(on vfs_read%return with arg1\)$'
	perf probe -q -m brd brd_submit_bio
	expect_line <(perf probe -l) '\(on brd_submit_bio(\+0)? in brd\)'
	perf probe -q -d '*'
	expect_same $TRACEFS/kprobe_events /dev/null
}
