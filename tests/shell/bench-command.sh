# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/manual.sh
source "$PERF_TESTS/shell/lib/manual.sh"
# shellcheck source=lib/cgroups.sh
source "$PERF_TESTS/shell/lib/cgroups.sh"

# shape <OUTPUT: without what differs between runs.
shape() {
	sed -E 's/0x[0-9a-f]+/P/g; s/ *[0-9]+\.[0-9]+/ F/g; s/ *[0-9]+ (ops|operations|ADD|MOD|DEL)/ N \1/g
		s/PID [0-9]+/PID/; s/[KMG]B\/sec/B\/sec/; s/(secs =|resized to) [0-9]+/\1 N/'
}

# calls NAME ARGS...: how often the benchmark makes that system call.
calls() {
	ASAN_OPTIONS=detect_leaks=0 strace -f -qq -o calls -e "trace=$1" "$PERF" bench "${@:2}" >out
	grep -cE "^[0-9]+ +$1\(" calls
}

# perf bench: each benchmark prints upstream's lines
test_bench_like_upstream() {
	local -a words

	need_upstream
	while read -ra words; do
		upstream bench "${words[@]}" | shape >theirs &
		perf bench "${words[@]}" | shape >ours
		wait $!
		expect_same ours theirs
	done <<-EOF
		sched messaging -g 1 -l 2
		sched messaging -g 2 -l 2 -t -p
		-f simple sched pipe -l 100
		sched pipe -l 100 -T -n -s 100
		syscall basic -l 100
		syscall execve -l 2
		mem memcpy -f default -s 64KB -k 4KB
		-f simple mem memset -f default
		mem mmap -t 2 -l 2 -r 1
		-r 2 futex wake -t 3 -w 2
		-r 1 futex wake-parallel -t 4 -w 2
		-r 1 futex requeue -t 3 -S -q 2
		-r 1 futex requeue -t 3 -p -s
		futex lock-pi -r 1 -t 2
	EOF
}

# perf bench: a benchmark makes as many calls as it says
test_bench_calls() {
	need_programs strace
	expect_equal "$(calls getpgid syscall getpgid -l 123)" 123 "the calls of getpgid"
	expect_equal "$(calls execve syscall execve -l 3)" 4 "the calls of execve, with perf's own"
	calls write sched pipe -l 50 -s 7 >/dev/null
	expect_equal "$(grep -cE 'write\(.*, 7[) ]' calls)" 100 "the messages through the pipes"
	calls write sched messaging -g 1 -l 2 >/dev/null
	expect_equal "$(grep -cE 'write\(.*, 100[) ]' calls)" 800 "the messages of a group"
}

# perf bench: threads that run for a time count their operations
test_bench_timed() {
	perf bench futex hash -r 1 -t 1 -f 8 >hashed &
	perf bench epoll ctl -r 1 -t 1 -N 2 >changed &
	perf bench epoll wait -r 1 -t 2 -f 4 -m -S -E -R >waited
	wait
	expect_line hashed '^\[thread  0\] futexes: 0x[0-9a-f]+ \.\.\. 0x[0-9a-f]+ \[ [1-9][0-9]* ops/sec \]$'
	expect_line changed '\[ add: ([1-9][0-9]*) ops; mod: \1 ops; del: \1 ops \]$'
	expect_line waited '^\[thread  1\] fdmap: .* \[ [1-9][0-9]* ops/sec \]$'
	expect_line waited '^Averaged [1-9][0-9]* operations/sec \(\+- [0-9.]+%\), total secs = [1-9]'
}

# perf bench: a filter hands calls to another task
test_bench_seccomp() {
	perf bench sched seccomp-notify -l 100 >out 2>err || skip "$(<err)"
	expect_line out '^# Executed 100 system calls$'
}

# perf bench: the tasks of sched pipe go into their cgroups
test_bench_cgroups() {
	local pid

	need_root
	make_cgroup
	"$PERF" bench sched pipe -G "$cgroup,$cgroup" -l 2000000000 >out &
	pid=$!
	wait_until awk 'END { exit NR != 2 }' "$cgroup_directory/cgroup.procs"
	expect_equal "$(<"/proc/$(head -n 1 "$cgroup_directory/cgroup.procs")/comm")" sched-pipe "a task's name"
	kill "$pid"
	wait "$pid" || true
}

# perf bench: bad input and what only upstream has are refused
test_bench_refused() {
	expect_error "'perf bench numa' is not supported" perf bench numa mem
	expect_error "'perf bench mem find_bit' is not supported" perf bench mem find_bit
	expect_error "Did you mean 'pipe'" perf bench sched pip
	expect_error 'must be 1 or more' perf bench sched pipe -l 0
	expect_error 'takes two names' perf bench sched pipe -G one
	expect_error "'lots' is not a size" perf bench mem memcpy -s lots
	expect_error "no function 'fast'" perf bench mem memset -f fast
	expect_error 'multiple of --nwakers' perf bench futex wake-parallel -t 3 -w 2
	expect_error 'cannot add to an epoll instance' perf bench epoll ctl -N 9
	ulimit -n 30
	expect_error 'cannot make a pair of sockets' perf bench sched messaging -t
}

# perf bench: each benchmark has upstream's options, and the manual names them
test_bench_options() {
	local collection name option

	need_manual
	need_upstream
	for collection in sched syscall mem futex epoll; do
		for name in $(perf bench $collection | awk -F: '/^ *[a-z]/ && $1 !~ /all$/ { print $1 }'); do
			{ upstream bench $collection "$name" -h 2>&1 || true; } | listed_options | sort >theirs
			usage_options bench $collection "$name" | sort >ours
			expect_same ours theirs
			while read -r _ option; do
				expect_line "$manual/Documentation/perf-bench.adoc" "\\*$option\\*"
			done <ours
		done
	done
}
