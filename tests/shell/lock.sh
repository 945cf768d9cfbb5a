# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/probes.sh
source "$PERF_TESTS/shell/lib/probes.sh"

set_up_kernel() {
	need_tracepoints
	need_programs gcc
	perf list lock:contention_begin | grep -q lock: || skip "the kernel has no tracepoints of contention"
	gcc -O2 -pthread -o mappers "$PERF_TESTS/programs/mappers.c"
}

# lock: a program's own locks have their names, times, waiters and holders
test_lock_user() {
	local name own

	need_tracepoints
	need_programs g++
	g++ -O2 -g -pthread -o mutexes "$PERF_TESTS/programs/mutexes.cc"
	perf lock contention --user --output out ./mutexes >clock
	expect_equal "$(grep -cE '^ +[0-9]+ .* (mutex|rwlock) ' out)" 4 "the number of locks"
	while read -r name own; do
		# On a busy machine the program's clock also counts the time until it has run again.
		expect_between "$(sed 's/.heap.$/[anon]/' out | awk -v name="$name" -v own="$own" '$NF == name && NF > 9 { print $2 * ($3 == "s" ? 1000 : 1) / own }')" \
			0.7 1.01 "the share of $name's wait"
	done <clock
	expect_no_line out 'quiet_lock|condition'
	for name in plain shared chosen; do
		expect_line <(grep -A 1 ' Waited ' out) " want_$name"
		expect_line <(grep -A 1 'The holder' out) " hold_$name"
	done
	expect_error 'needs a command or -p' perf lock contention --user
	expect_error 'root' as_nobody ./perf lock contention --user true
}

# lock: Rust's mutexes
test_lock_rust() {
	need_tracepoints
	build_rust r 1 <<-'EOF'
		use std::{sync::{mpsc, Mutex}, thread, time::Duration};
		static STATE: Mutex<u32> = Mutex::new(0);
		#[inline(never)]
		fn hog(held: mpsc::Sender<()>) {
		    let mut state = STATE.lock().unwrap();
		    held.send(()).unwrap();
		    thread::sleep(Duration::from_millis(300));
		    *state += 1;
		}
		fn main() {
		    let (held, told) = mpsc::channel();
		    thread::spawn(move || hog(held));
		    told.recv().unwrap();
		    *STATE.lock().unwrap() += 1;
		}
	EOF
	perf lock contention --user --output out ./r
	expect_line out '^ +1 .* ms +mutex +[0-9]+ +r::STATE$'
	expect_line <(sed -n '/The holder/,$p' out) 'hog'
}

# lock: the tables of a recording have upstream's numbers
test_lock_recording() {
	local view

	set_up_kernel
	need_upstream
	perf lock record -q ./mappers 1000
	perf lock contention -Y rwsem -E 1 2>out
	expect_line out ' rwsem:[RW]   [a-z_0-9.]+\+0x[0-9a-f]+$'
	expect_no_line out 'down_(read|write)'
	for view in 'contention -l' 'contention -l -x ,' 'contention -t -k wait_max' 'report -t'; do
		# shellcheck disable=SC2086
		perf lock $view 2>&1 | sed -E 's/mappers|:[0-9]+//; s/ [a-z_]+( \(|,)/ \1/; s/ +/ /g' | sort >ours
		# shellcheck disable=SC2086
		upstream lock $view 2>&1 | sed -E 's/mappers|:[0-9]+//; s/ [a-z_]+( \(|,)/ \1/; s/ +/ /g' | sort >theirs
		expect_same ours theirs
	done
	expect_line <(perf lock info -t 2>&1) '^ +[0-9]+: mappers$'
	expect_line <(perf lock script) 'lock:contention_end'
	expect_error 'unknown type of lock' perf lock contention -Y door
	expect_error 'need -b' perf lock contention -o
}

# lock: -b adds the waits up in the kernel
test_lock_bpf() {
	set_up_kernel
	is_built_with bpf || skip "needs a build with libbpf"
	perf lock contention -b --output out ./mappers 1000
	expect_line out ' rwsem:[RW]   [a-z_0-9.]+\+0x[0-9a-f]+$'
	perf lock contention -b -t --output out ./mappers 1000
	expect_line out '[0-9]+   mappers$'
	perf lock contention -b -o -Y rwsem --output out ./mappers 1000
	expect_line out '[0-9]+   mappers$'
	perf lock contention -b --lock-cgroup --output out ./mappers 1000
	expect_line out ' (/|Unknown)'
}
