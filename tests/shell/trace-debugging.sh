# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What one debugs with, from both of perf trace's sources: signals, hangs, sockets, paths and faults.

# shellcheck source=lib/trace.sh
source "$PERF_TESTS/shell/lib/trace.sh"
# shellcheck source=lib/guest.sh
source "$PERF_TESTS/shell/lib/guest.sh"
# shellcheck source=lib/screen.sh
source "$PERF_TESTS/shell/lib/screen.sh"

build_troubles() {
	need_ptrace
	build troubles -pthread -O0 -D_FORTIFY_SOURCE=0
}

# has_state PID LETTER: of each of its threads.
has_state() {
	[[ $(sed -n 's/^State:\t\(.\).*/\1/p' "/proc/$1/task/"*/status | sort -u) == "$2" ]]
}

is_reading() {
	[[ $(cut -d ' ' -f 2 "/proc/$1/syscall") == 0x0 && $(<"/proc/$1/comm") == troubles ]] && has_state "$1" S
}

# start_blocked COMMAND...: sets `target`, which reads the FIFO that descriptor 8 writes to.
start_blocked() {
	rm -f input lines
	mkfifo input
	exec 8<>input
	"$@" <input &
	target=$!
	wait_until is_reading "$target"
}

need_attaching() {
	[[ $EUID == 0 || $(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null) != [123] ]] || skip "Yama forbids attaching"
}

expect_crash() {
	expect_line lines '^--- +[0-9.]+ +troubles/[0-9]+ SIGSEGV \{ \.si_code: SEGV_MAPERR, \.si_addr: 0x10 \} ---$'
	expect_line lines '^\+\+\+ .* troubles/[0-9]+ killed by SIGSEGV(, core dumped)? \+\+\+$'
	expect_line lines '^\+\+\+ .* exited with 7 \+\+\+$'
	expect_line lines ' SIGCHLD \{ \.si_code: CLD_EXITED, .* \.si_status: 7 \}'
	expect_line lines ' stopped by SIGSTOP ---$'
	expect_line lines ' stopped by SIGTSTP ---$'
	expect_equal "$(grep -c " SIGTERM { .si_code: SI_USER, .si_pid: $(sed -nE 's|.*/([0-9]+) SIGSEGV .*|\1|p' lines)," lines)" 2
	expect_equal "$(grep -c 'killed by SIGTERM' lines)" 2
	expect_no_line lines '^(---|\+\+\+) .*[(=]'
}

# trace: signals, stops and ends get lines that are not like calls, and a crash is not taken for perf's
test_trace_signals() {
	local source status

	build_troubles
	ulimit -c 0
	for source in $(sources); do
		status=0
		perf trace "$source" -e kill -o lines ./troubles crash 2>err || status=$?
		expect_equal $status 139
		expect_line err 'troubles was killed by signal 11'
		expect_crash
	done
	perf trace "$source" -k -e signal=SEGV -e kill -o lines ./troubles crash 2>err || true
	expect_equal "$(grep -A 1 '^---' lines | awk '{ print $1 == "---" ? $4 : $1 }' | xargs)" 'SIGSEGV crash'
}

# trace: a recording keeps signals and ends, long buffers and the wall clock
test_trace_recorded_signals() {
	need_copies
	build_troubles
	ulimit -c 0
	perf trace -e kill,pread64 --string-limit 1M record -q -o calls.data sh -c './troubles crash; ./troubles write' 2>err
	perf trace -i calls.data --wall-clock=epoch -o lines
	expect_crash
	expect_equal "$(grep -o '"[a-w]*", count: 100000' lines | cut -d '"' -f 2 | cksum)" "$(echo | cat much - | cksum)"
	expect_between "$(awk '/ kill\(/ { print $1; exit }' lines)" $((EPOCHSECONDS - 600)) $((EPOCHSECONDS + 1))
	perf trace -i calls.data --no-signals -o lines
	expect_no_line lines '^(---|\+\+\+) '

	perf record -q -e raw_syscalls:sys_enter,raw_syscalls:sys_exit -o bare.data true
	perf trace -i bare.data --wall-clock -o lines 2>err
	expect_equal "$(grep -c 'time of day\|no wall clock' err)" 1 "the number of warnings"
}

# trace: attaching shows at once the call that each thread is in, with its stack
test_trace_blocked() {
	local source target tracer

	build_troubles
	need_attaching
	for source in $(sources); do
		start_blocked ./troubles hang
		"$PERF" trace "$source" -k -p "$target" -o lines 2>err &
		tracer=$!
		wait_until grep -qs ' wait_for_good ' lines
		wait_until grep -qs ' main ' lines
		echo late >&8
		wait "$target" $tracer
		expect_line lines "troubles/$target read\(fd: 0<$PWD/input>, buf: 0x[0-9a-f]+, count: 16\) +\.\.\.$"
		expect_line lines 'nanosleep\(.*rqtp: \{ \.tv_sec: [0-9]+, .* \.\.\.$'
		expect_line lines '\(         \): .* \[continued\]: read\(buf: "late\\n"\)\) += 5$'
		expect_equal "$(grep -m 1 -A 2 ' wait_for_input ' lines | awk '{ print $1 }' | xargs)" 'wait_for_input hang main'
		expect_equal "$(grep -c ' read(fd' lines)" 1
	done
}

# trace: the call after one that attaching has made fail is not taken for its restart
test_trace_interrupted() {
	local target

	build_troubles
	need_attaching
	./troubles poll &
	target=$!
	wait_until test -e polling
	wait_until has_state $target S
	perf trace --ptrace -e epoll_pwait -p $target -o lines
	expect_line lines ' epoll_pwait\(.*timeout: 60000.* \.\.\.$'
	expect_line lines ' epoll_pwait\(.*timeout: 1[,)]'
}

# trace: sockets have both ends, whether they were there at the start or not, in any network namespace
test_trace_socket_ends() {
	local source target tracer port early late alone=()

	build_troubles
	need_attaching
	! unshare -n ip link set lo up 2>err || alone=(unshare -n sh -c 'ip link set lo up; exec "$@"' sh)
	for source in $(sources); do
		start_blocked "${alone[@]}" ./troubles serve
		"$PERF" trace "$source" -e shutdown,read -p "$target" -o lines &
		tracer=$!
		wait_until grep -qs ' read(' lines
		echo >&8
		wait "$target" $tracer
		read -r port early late <ports
		sed -nE 's/127\.0\.0\.1//g; s/.* shutdown\(fd: [0-9]+<socket:\[(.*)\]>.*/\1/p' lines >got
		expect_same got - <<-END
			TCP to :$port at :$early
			TCP from :$early at :$port
			TCP to :$port at :$late
			TCP from :$late at :$port
			TCP at :$port
		END
	done
}

# trace: buffers are shown far beyond a page, and the environment on request
test_trace_long_buffers() {
	local source

	build_troubles
	for source in $(sources); do
		perf trace "$source" --string-limit 99999 -P much -e writev,pread64 -o lines ./troubles write
		expect_equal "$(grep -o '"[a-w]*"' lines | tr -d '"\n' | cksum)" "$(cat much much | head -c 199999 | cksum)"
		expect_line lines '"\.\.\., count: 100000'
		perf trace "$source" --environment -e execve -o lines env -i A=b /bin/true
		expect_line lines 'envp: \["A=b"\]'
	done
}

# trace: -P, regular expressions and -z choose calls
test_trace_paths() {
	local source

	need_ptrace
	mkdir sub
	for source in $(sources); do
		perf trace "$source" -P sub/kept -e '/^(open|write|.*chdir)' -z -o lines sh -c \
			'echo a >other; cat sub/kept; cd sub; echo b >kept; echo c >>../other; rm kept' 2>err
		expect_equal "$(calls lines | cut -d '(' -f 1 | xargs)" 'openat write'
		expect_line lines 'buf: "b\\n"'
	done
	expect_error 'bad regular expression' perf trace -e '/(' true
	expect_error 'no system call matches' perf trace -e /^nothing true
}

# trace: -c adds shares, percentiles and a total
test_trace_percentiles() {
	need_ptrace
	perf trace -c -e '*sleep,exit_group,chdir' -o table sh -c 'cd /none; sleep 0.001; sleep 0.002; sleep 0.2' 2>err
	expect_line table ' stddev +share +p50 +p90 +p99$'
	expect_line table '^   total +4 +1 +[0-9.]+$'
	# shellcheck disable=SC2046 # the row's cells
	set -- $(grep nanosleep table | tr -d %)
	expect_between "$9" 50 100 "the share"
	expect_between "${10}" "$(awk "BEGIN { print ($4 - $5 - $7) * 0.98 - 0.002 }")" \
		"$(awk "BEGIN { print ($4 - $5 - $7) * 1.02 + 0.002 }")" "the median"
	expect_equal "${12}" "$7" "the 99th percentile"
}

# trace: injected calls are not made, and get the chosen error, result or signal
test_trace_injection() {
	local more status=0

	need_ptrace
	for more in --ptrace --seccomp; do
		# shellcheck disable=SC2016 # for the command to expand
		perf trace $more -e write -P out --inject write:error=ENOSPC:when=2+2 -o lines \
			sh -c 'for i in 1 2 3 4 5; do echo $i; echo $i >>other; done >out' 2>err
		expect_equal "$(xargs <out)" '1 3 5'
		expect_equal "$(grep -c '= -1 ENOSPC (No space left on device) (INJECTED)$' lines)" 2
	done
	expect_equal "$(perf trace --ptrace -e inject=geteuid:retval=4321 -o lines id -u)" 4321
	perf trace --ptrace -e fault=chdir:signal=TERM -o lines sh -c 'cd /; sleep 5' 2>err || status=$?
	expect_equal $status 143
	expect_line lines 'chdir\(.*ENOSYS.*INJECTED'
	expect_error "unknown error 'EWRONG'" perf trace --inject read:error=EWRONG true
	expect_error 'names no calls' perf trace --inject read:error=EIO:when=0 true
	expect_error 'cannot be combined with -a' perf trace -a --inject read:error=EIO true
}

# trace: an ordinary user gets ptrace and is told so, and a set-uid program keeps its privileges
test_trace_ordinary_user() {
	need_root
	need_ptrace
	as_nobody test ! -r /sys/kernel/tracing/events || skip "an ordinary user may read tracefs"
	as_nobody ./perf trace -e write sh -c 'echo hi' >out 2>lines
	expect_line lines '^perf: using ptrace'
	expect_line lines ' write\(fd: 1<.*/out>, buf: "hi\\n", count: 3\) += 3$'
	expect_error "another user's" as_nobody ./perf trace -p $$
	install -o 65533 -m 4755 "$(type -P id)" other-id
	[[ $(as_nobody ./other-id -u) == 65533 ]] || return 0
	expect_equal "$(as_nobody ./perf trace -e execve ./other-id -u 2>err)" 65533
	expect_line err 'traced no further'

	# Its exec from a second thread does not end the trace, and with it the command.
	build far-exec -pthread
	install -o 65533 -m 4755 "$(type -P timeout)" other-timeout
	expect_equal "$(as_nobody ./perf trace -e execve ./far-exec ./other-timeout 9 sh -c 'sleep 0.3; echo done' 2>err)" 'done'
}

# trace: under ptrace, a stopped command stays stopped, an exec by a thread works, and killing perf harms nothing
test_trace_ptrace_harmless() {
	local tracer

	need_ptrace
	build far-exec -pthread
	perf trace --ptrace -e execve,write -o lines ./far-exec >out
	expect_line lines " echo/[0-9]+ write\(fd: 1<$PWD/out>, buf: \"untouched"

	# shellcheck disable=SC2016 # for the command to expand
	"$PERF" trace --ptrace -o lines sh -c 'echo $$ >pid; kill -STOP $$; : >woke; until [ -e go ]; do :; done; : >ended' &
	tracer=$!
	wait_until grep -qs 'stopped by SIGSTOP' lines
	[[ ! -e woke ]] || fail "the command has not stopped"
	kill -CONT "$(<pid)"
	wait_until test -e woke
	kill -KILL $tracer
	wait $tracer || true
	: >go
	wait_until test -e ended
}

# trace: under ptrace, a child that /proc hides is not left stopped
test_trace_hidden_child() {
	need_root
	need_ptrace
	unshare -m true 2>err || skip "cannot make a mount namespace"
	timeout 60 unshare -m "$PERF" trace --ptrace -e chdir -o lines sh -ec \
		'mkdir kept; mount --rbind /proc kept; mount -t tmpfs none /proc; (cd /); mount -n --rbind kept /proc'
	expect_line lines ' chdir\(filename: "/"'
}

# trace: with --seccomp, perf stays for the command's last descendant
test_trace_seccomp() {
	need_ptrace
	perf trace --ptrace --seccomp -e chdir -o lines sh -c '(sleep 0.1; cd /; grep Seccomp: /proc/self/status) & exit' >out
	expect_line out 'Seccomp:\s+2'
	expect_equal "$(calls lines)" 'chdir(filename: "/") = 0'
	expect_error 'needs a command' perf trace --seccomp -p $$
}

# trace: a thread that is born while perf attaches has its name, and each of its calls once
test_trace_late_threads() {
	local process source

	need_ptrace
	need_attaching
	build thread-chain -pthread
	./thread-chain &
	process=$!
	for source in $(sources | sed 's/--no-ptrace/& --no-bpf/'); do
		perf trace "$source" -p $process -e getppid --max-events 8 -o lines sleep 20 2>err
		expect_equal "$(grep -o ' [^ ]*/[0-9]* getppid()[^)]' lines | sort | uniq -d)" '' "the repeated calls"
		expect_between "$(grep -c ' thread-chain/[0-9]* getppid(' lines)" 4 8 "the calls with $source"
		expect_no_line lines ' :[0-9]+/'
	done
	kill $process
}

# trace: strace's other flags name what to use instead
test_trace_habits() {
	expect_error 'use --string-limit' perf trace -s 200 true
	expect_error 'use --string-limit' perf trace -s200 true
	expect_error 'use --wall-clock' perf trace -tt true
	expect_error 'no-signals' perf trace -qq true
	expect_error 'Use --failure' perf trace -e status=failed true
	need_ptrace
	perf trace -f -yy -Z --wall-clock -o lines cat missing 2>err || true
	expect_line lines '^[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{6} \(.*"missing".* ENOENT'
}

# guest: trace says where Yama forbids ptrace, and still traces a command where it may
test_guest_trace_yama() {
	local scope=/proc/sys/kernel/yama/ptrace_scope before

	need_guest 6.1 6.12 newest
	need_root
	[[ -e $scope ]] || skip "the kernel has no Yama"
	before=$(<$scope)
	echo 1 >$scope
	# shellcheck disable=SC2016 # for the user's shell to expand
	as-user sh -c 'sleep 60 & "$0" trace -p $! true; kill $!; "$0" trace -e exit_group true' "$PERF" 2>err
	echo "$before" >$scope
	expect_line err 'Yama forbids attaching'
	expect_line err ' exit_group\(error_code: 0\)'
}

# trace: a call that a sandbox refuses has its arguments, and an address only the bytes that fitted
test_trace_refused_and_cut() {
	local source

	build_troubles
	for source in $(sources); do
		perf trace "$source" -P denied -o lines ./troubles refused 2>err
		expect_equal "$(calls lines)" 'chdir(filename: "denied") = -1 EPERM (Operation not permitted)'
		perf trace "$source" -e getsockname -o lines ./troubles cramped 2>err
		expect_line lines 'usockaddr: \{ \.family: INET, .*usockaddr_len: \[4 => 16\]'
		expect_no_line lines '9\.9\.9\.9'
	done
}

# trace: attaching tells that a process is stopped, and names descriptors after its first thread has ended
test_trace_odd_targets() {
	local target

	build_troubles
	need_attaching
	need_copies
	start_blocked ./troubles hang
	kill -STOP "$target"
	wait_until has_state "$target" T
	perf trace -p "$target" -o lines true 2>err
	expect_line err "process $target is stopped"
	kill -KILL "$target"

	./troubles leave <input &
	wait_until grep -q zombie /proc/$!/status
	wait_until grep -qs '^[0-9]* 0x0 ' /proc/$!/task/*/syscall
	perf trace -p $! -o lines true 2>err
	expect_line lines "read\(fd: 0<$PWD/input>"
	kill $!
}

# trace: after Ctrl-C, what the command does about it is traced too
test_trace_ctrl_c() {
	local source

	need_ptrace
	need_screen
	for source in $(sources); do
		open_screen 100 20 "$PERF" trace "$source" -e chdir -o lines \
			sh -c 'trap "sleep 0.2; cd /; exit 7" INT; echo ready; while :; do sleep 0.1; done'
		see '^ready'
		press C-c
		expect_end 7
		expect_line lines ' SIGINT '
		expect_line lines ' chdir\(filename: "/"'
		expect_line lines ' exited with 7 '
	done
}
