# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# perf trace, on programs and cgroups of the test's own.

# shellcheck source=lib/cgroups.sh
source "$PERF_TESTS/shell/lib/cgroups.sh"
# shellcheck source=lib/trace.sh
source "$PERF_TESTS/shell/lib/trace.sh"

# trace: known calls are shown with their paths, buffers, structures and descriptors
test_trace_known_calls() {
	need_copies
	build known-calls
	perf trace -o lines ./known-calls >expected
	between_marks lines >got
	expect_same got expected
	expect_line lines '^ +[0-9]+\.[0-9]{3} \( *[0-9]+\.[0-9]{3} ms\): known-calls/[0-9]+ mkdirat\(.{60,} = 0$'
	expect_line lines ' renamed/[0-9]+ exit_group\(error_code: 0\) += \?$'
	expect_no_line lines 'perf-exec'
}

# trace: a recording prints the lines that live tracing does
test_trace_recording() {
	need_copies
	build known-calls
	perf trace record -q -o calls.data ./known-calls >expected
	perf trace -i calls.data -o lines 2>err
	between_marks lines >got
	expect_same got expected
	expect_same err /dev/null
	expect_line lines "known-calls/[0-9]+ execve\(filename: \"./known-calls\""
	expect_line lines "renamed/[0-9]+ write\(fd: 1<$PWD/expected>"

	perf trace -i calls.data -e 'rename*' -o lines
	expect_equal "$(calls lines | cut -d '(' -f 1)" renameat2
	perf trace -e fsync,fstat --string-limit 8 record -q -o few.data sh -c 'echo >f; sync f'
	perf trace -i few.data -o lines
	expect_equal "$(calls lines | grep -v '^fstat')" "fsync(fd: 3<$PWD/f>) = 0"
}

# trace: upstream reads our recordings, and we read its
test_trace_upstream() {
	need_tracepoints
	need_upstream
	perf trace record -q -o ours.data cat /dev/null
	upstream trace -i ours.data -o theirs
	expect_line theirs ' cat/[0-9]+ exit_group\('

	# Among so many times, some lie halfway between two microseconds.
	upstream trace record -q -o theirs.data dd if=/dev/zero of=/dev/null bs=1 count=2000 status=none
	upstream trace -i theirs.data -o theirs
	perf trace -i theirs.data -o ours 2>err
	expect_line err 'show as addresses'
	cut -d '(' -f 1,2 theirs >expected
	cut -d '(' -f 1,2 ours >got
	expect_same got expected
}

# trace: descriptors are followed through fork, dup and exec, also when -e hides those calls
test_trace_descriptors() {
	need_copies
	mkdir sub
	perf trace -e write,fsync -o lines sh -c 'cd sub; exec 7>../kept; env echo one >&7; echo two' >out
	expect_line lines "echo/[0-9]+ write\(fd: 1<$PWD/sub/../kept>, buf: \"one\\\\n\""
	expect_line lines "sh/[0-9]+ write\(fd: 1<$PWD/out>, buf: \"two\\\\n\""
	expect_equal "$(calls lines | wc -l)" 2
}

# trace: the names and paths agree with strace's
test_trace_like_strace() {
	local command=(tar -czf archive.tgz tree)

	need_copies
	need_programs strace tar gzip
	mkdir -p tree/inner
	echo text >tree/inner/file
	"${command[@]}"
	strace -f -qq -e trace=%file -o theirs "${command[@]}" || skip "strace cannot run here"
	perf trace -e %file -o ours "${command[@]}"
	sed -nE 's/^[0-9]+ +([a-z0-9_]+)\([^"]*("[^"]*").*/\1 \2/p' theirs | sort >expected
	calls ours | sed -nE 's/^([a-z0-9_]+)\([^"]*("[^"]*").*/\1 \2/p' | sort >got
	expect_line got '^openat "file"$'
	expect_same got expected
}

# trace: -e takes names, globs, classes, negation and tracepoints, with or without BPF
test_trace_selection() {
	local bpf

	need_tracepoints
	for bpf in --syscalls --no-bpf; do
		perf trace $bpf -e 'm*protect,brk' -o lines true
		expect_equal "$(calls lines | cut -d '(' -f 1 | sort -u | xargs)" 'brk mprotect'
		perf trace $bpf -e '%memory,!brk,m?ap' -o lines true
		expect_equal "$(calls lines | cut -d '(' -f 1 | sort -u | xargs)" 'mprotect munmap'
	done
	perf trace -e 'trace=memory,!m*' -o lines true 2>/dev/null
	expect_equal "$(calls lines | cut -d '(' -f 1 | sort -u)" brk
	perf trace -e '!brk' -o lines true 2>/dev/null
	expect_no_line lines ' brk\('
	expect_line lines ' exit_group\('

	perf trace -e sched:sched_process_exec --filter 'filename ~ "*/env"' -o lines sh -c 'env true; :'
	expect_line lines '^ +0.000 env/([0-9]+) sched:sched_process_exec\(filename: "[^"]*/env", pid: \1 \(env\)'
	expect_equal "$(calls lines | wc -l)" 1
	perf trace -e 'sched:sched_process_exec/nr=2/' -o lines env env env true
	expect_equal "$(calls lines | wc -l)" 2
	perf trace -e 'sched:sched_process_*,exit_group' --switch-on sched:sched_process_exit -o lines sh -c 'env true; :' 2>/dev/null
	expect_no_line lines 'env/|true/.*exit_group'
	expect_line lines 'sh/.*exit_group'
}

# trace: without BPF, what is missing is said once
test_trace_fallback() {
	need_tracepoints
	perf trace --no-bpf -e write,read -o lines sh -c 'echo hi >file' 2>err
	expect_equal "$(grep -c 'show as addresses: --no-bpf was given' err)" 1
	expect_line lines 'read\(fd: 3.*, buf: 0x[0-9a-f]+, count: 832\)'
}

# trace: without BPF, strings come from the tracepoints of a kernel that copies them
test_trace_fallback_strings() {
	need_tracepoints
	perf trace --no-bpf -e write -o lines sh -c 'echo hi >file' 2>err
	grep -qs __buf_val /sys/kernel/tracing/events/syscalls/sys_enter_write/format || skip "the kernel copies no buffers"
	expect_line lines "write\(fd: 1<$PWD/file>, buf: \"hi\\\\n\", count: 3\)"
}

# trace: a 32-bit process has its own numbers and structures
test_trace_i386() {
	need_copies
	build calls-i386 -m32 -nostdlib -static -fno-pie -fno-stack-protector || skip "gcc cannot build for i386"
	./calls-i386 || skip "the kernel does not run i386 programs"
	perf trace -o lines ./calls-i386
	calls lines | tail -n +2 >got
	expect_same got - <<-END
		open(filename: "out32", flags: WRONLY|CREAT, mode: 0600) = 3
		write(fd: 3<$PWD/out32>, buf: "narrow", count: 6) = 6
		fstat64(fd: 3<$PWD/out32>, statbuf: { .st_mode: IFREG|0600, .st_size: 6, ... }) = 0
		nanosleep(rqtp: { .tv_sec: 0, .tv_nsec: 1000 }) = 0
		exit(error_code: 0) = ?
	END
	perf trace --no-bpf -e nanosleep,exit -o lines ./calls-i386 2>/dev/null
	expect_equal "$(calls lines | cut -d '(' -f 1 | xargs)" 'nanosleep exit'
}

# trace: a call that another thread interrupts is begun and continued, and times never go back
test_trace_interruption() {
	need_copies
	mkfifo fifo
	# Whichever opens the FIFO first has to wait for the other.
	perf trace -o lines sh -c ': <fifo & : >fifo; wait'
	expect_line lines '\(         \): sh/[0-9]+ openat\(dfd: CWD, filename: "fifo".* \.\.\.$'
	expect_line lines ' ms\): sh/[0-9]+  \.\.\. \[continued\]: openat\(\)\) += 3$'
	expect_line lines 'stat_addr: \[exited with 0\].* = [0-9]+ \(sh\)$'
	grep -vE '\[continued\]|^(---|\+\+\+) ' lines | sort -c -s -n -k 1,1 || fail "the lines are out of order"
}

# trace: --failure, --duration, --max-events, --no-inherit, -F, stacks and the columns
test_trace_options() {
	need_copies
	perf trace --failure -o lines cat missing 2>/dev/null || true
	expect_line lines '"missing".* = -1 ENOENT'
	expect_equal "$(calls lines | sed '/ = -1 E/d')" ''
	perf trace --duration 40 -e '*sleep,brk' -o lines sleep 0.05
	expect_line lines 'nanosleep\(.*\.tv_nsec: 50000000 '
	expect_equal "$(awk -F '[()]' 'NF > 1 && $2 + 0 < 40' lines)" ''
	perf trace --max-events 3 --no-comm --show-cpu -T -o lines sleep 1000
	expect_equal "$(grep -cE '^ *[1-9][0-9]{2,}\.[0-9]{3} \[[0-9]{3}\] \(.*\): [0-9]+ [a-z]' lines) $(calls lines | wc -l)" '3 3'
	perf trace --no-inherit -e exit_group -o lines sh -c 'env true; :'
	expect_equal "$(calls lines | wc -l)" 1
	perf trace -F min -o lines true
	expect_equal "$(sed '/ minfault /d' lines)" ''
	expect_line lines ' true/[0-9]+ minfault \[.*\] => .*/libc\.so\.6@0x[0-9a-f]+ \([dx]\.\)$'
	perf trace -e '*sleep' --call-graph dwarf -o lines sleep 0.001
	expect_line lines '^ {39}_*libc_start_main.* \(.*/libc\.so\.6\)$'
	expect_no_line lines 'kernel.kallsyms'
	perf trace -e brk,sched:sched_process_exit --call-graph fp -o lines true
	expect_equal "$(grep -A 1 ' brk(' lines | sed -n '/kernel.kallsyms/p')" ''
	expect_line lines '^ {39}do_exit \(\[kernel.kallsyms\]\)$'
	perf trace -e 'sched:sched_process_exit/max-stack=2/' -o lines true
	expect_line lines ' sched:sched_process_exit\(comm: "true"'
	expect_equal "$(grep -c kernel.kallsyms lines)" 2
	perf trace -e brk --call-graph fp --kernel-syscall-graph -o lines true
	expect_line lines 'kernel.kallsyms'
	expect_no_line lines 'bpf_'
}

# trace: the configuration can make the lines look like strace's, and add events
test_trace_configuration() {
	need_copies
	cat >config <<-END
		[trace]
		show_timestamp = no
		show_duration = no
		show_arg_names = no
		show_prefix = yes
		args_alignment = 40
		no_inherit = yes
		add_events = exit_group
	END
	PERF_CONFIG=config perf trace --no-comm --no-signals -e openat -o lines sh -c ': >file; env true; :'
	tail -n 2 lines | cut -d ' ' -f 2- >got
	expect_same got - <<-END
		openat(AT_FDCWD, "file", O_WRONLY|O_CREAT|O_TRUNC, 0666) = 3
		exit_group(0)                           = ?
	END
	expect_equal "$(grep -c exit_group lines)" 1
	PERF_CONFIG=config perf trace record -q -o calls.data sh -c 'env true; :'
	perf trace -i calls.data -e exit_group -o lines
	expect_equal "$(calls lines | wc -l)" 1
}

# trace: the summary counts calls and errors for each thread
test_trace_summary() {
	need_tracepoints
	perf trace -s -o table dd if=/dev/zero of=/dev/null bs=1 count=500 status=none
	expect_line table '^ dd \([0-9]+\), [0-9]+ events, 100\.0%$'
	expect_line table '^   write +500 +0( +[0-9.]+){5}%$'
	expect_no_line table 'write\('
	perf trace --errno-summary -e chdir -o table sh -c 'cd /none/a; cd /none/b; cd /; cd /dev/null; :' 2>/dev/null
	expect_line table '^   chdir +4 +3 '
	expect_line table '^\s+ENOENT: 2$'
	expect_line table '^\s+ENOTDIR: 1$'
	perf trace -s --summary-mode total -e 'clone*,*fork' -o table sh -c '(:); (:); (:); :' 2>/dev/null
	expect_line table '^   (clone3?|v?fork) +3 +0 '
	perf trace -S --sched -e '*sleep' -o table sleep 0.001 2>/dev/null
	expect_line table 'nanosleep\('
	expect_line table '^ sleep \([0-9]+\), 2 events, 100\.0%, [0-9.]+ msec$'
}

# trace: the command's exit status is passed on
test_trace_exit_status() {
	local status=0

	need_tracepoints
	perf trace -e exit_group -o lines sh -c 'exit 42' 2>/dev/null || status=$?
	expect_equal $status 42
	expect_line lines 'exit_group\(error_code: 42\) += \?$'
}

# Writes until the file "stop" appears. A trace can start in the middle of a write, so its first line varies.
WRITER='exec 5>written; : >started; until [ -e stop ]; do echo tick >&5; sleep 0.01; done'

# trace: -p and -t attach to what runs, and know the descriptors that it already has
test_trace_running() {
	local option writer

	need_copies
	sh -c "$WRITER" &
	writer=$!
	wait_until test -e started
	for option in -p -t; do
		perf trace $option $writer -e write --max-events 3 -o lines
		expect_line lines " sh/$writer write\(fd: 1<$PWD/written>, buf: \"tick\\\\n\""
	done
	touch stop
	wait $writer
}

# trace: -p misses no thread that is born while perf attaches
test_trace_young_threads() {
	local process

	need_copies
	build thread-chain -pthread
	./thread-chain &
	process=$!
	perf trace -p $process -e getppid --max-events 3 -o lines sleep 20
	kill $process
	expect_equal "$(grep -c 'getppid(' lines)" 3
}

# trace: -G shows the calls of a cgroup, on all CPUs or some, less those of --filter-pids
test_trace_cgroup() {
	local writer

	need_copies
	make_cgroup
	./in-cgroup sh -c "$WRITER" &
	writer=$!
	wait_until test -e started
	# shellcheck disable=SC2154 # make_cgroup sets it
	perf trace -a -G "$cgroup" --no-signals -e write --max-events 3 -o all
	perf trace -G "$cgroup" -C "$(</sys/devices/system/cpu/online)" --filter-pids $writer \
		-e write,exit_group --max-events 3 -o filtered
	touch stop
	wait $writer
	expect_equal "$(grep -c " sh/$writer .*write(" all)" 3
	expect_line all " sh/$writer write\(fd: 1<$PWD/written>"
	expect_line filtered ' sleep/[0-9]+ exit_group\('
	expect_no_line filtered "/$writer "
}

# trace: -a and -C show every task of perf's pid namespace, but not perf
test_trace_all_cpus() {
	local target

	# In a namespace of the test's own, the BPF program looks at no one else.
	need_copies
	need_pid_namespace
	for target in -a "-C$(</sys/devices/system/cpu/online)"; do
		unshare -pf --mount-proc "$PERF" trace "$target" -o lines sh -c 'env echo hi >file; :'
		expect_line lines ' echo/[0-9]+ write\(fd: 1(<[^>]*/file>)?, buf: "hi\\n"'
		expect_line lines ' sh/[0-9]+ exit_group\('
		expect_no_line lines '\): (perf|:[0-9]+)/'
	done
}

# trace: a pid that a container's process gets back is not named after an outside task with that number
test_trace_nested_pids() {
	need_copies
	need_pid_namespace
	unshare -pf --mount-proc "$PERF" trace -e getpid,wait4 -o lines unshare -pf sh -c '(:); :'
	expect_line lines ' sh/[0-9]+ .*wait4\(.* = 2$'
	expect_line lines ' unshare/2 .*wait4\(.* = [0-9]+ \(sh\)$'
}

# trace: -u shows the processes of a user
test_trace_user() {
	local uid=$((2000000000 + BASHPID)) writer

	need_copies
	chmod 777 .
	setpriv --reuid $uid --regid $uid --clear-groups sh -c "$WRITER" &
	writer=$!
	wait_until test -e started
	perf trace -u $uid -e write --max-events 3 -o lines
	expect_line lines " sh/$writer write\(fd: 1<$PWD/written>"
	touch stop
	wait $writer
}

# trace: an exec is shown whole when its strings were never touched, or another thread makes it
test_trace_exec() {
	need_copies
	build far-exec -pthread
	perf trace -e execve,write -o lines ./far-exec >out
	expect_line lines 'execve\(.*filename: "/bin/echo", argv: \["echo", "untouched"\]'
	expect_line lines " echo/[0-9]+ write\(fd: 1<$PWD/out>, buf: \"untouched"
}

make_set_uid_id() {
	install -o 65534 -m 4755 "$(type -P id)" other-id || skip "cannot make a set-uid program"
	[[ $(./other-id -u) == 65534 ]] || skip "set-uid bits have no effect here"
}

# trace: a set-uid program keeps its calls and descriptors, and what the kernel withholds is said
test_trace_setuid() {
	need_copies
	make_set_uid_id
	perf trace -o lines ./other-id -u >out 2>err
	expect_line lines " ms\): other-id/[0-9]+ write\(fd: 1<$PWD/out>, buf: \"65534.* = 6$"
	expect_equal "$(grep -c '= ?$' lines)" 1
	perf trace --no-bpf -e write -o lines ./other-id -u >out 2>err
	expect_line err 'from 1 task that ran a set-uid'
}

# trace: -a loses nothing of a set-uid program
test_trace_setuid_all_cpus() {
	need_copies
	make_set_uid_id
	need_pid_namespace
	unshare -pf --mount-proc "$PERF" trace -a -e write -o lines ./other-id -u >out 2>err
	expect_line lines ' ms\): other-id/[0-9]+ write\(.* = 6$'
	expect_no_line err 'set-uid'

	install -o 65534 -m 4755 "$(type -P env)" other-env
	unshare -pf --mount-proc "$PERF" trace -a -e write -o lines ./other-env id -u >out 2>err
	expect_line lines ' ms\): id/[0-9]+ write\(.* = 6$'
	expect_no_line err 'set-uid'
}

# trace: -a in a pid namespace does not warn of the set-uid programs outside it
test_trace_setuid_outside() {
	local tracer

	need_copies
	make_set_uid_id
	need_pid_namespace
	unshare -pf --mount-proc "$PERF" trace -a -e write -o lines sh -c 'echo >started; until [ -e stop ]; do sleep 0.05; done' 2>err &
	tracer=$!
	wait_until test -e started
	# All that happens outside has the pid 0, so one task's exec, another's exit and a third's birth look like one task's.
	for _ in {1..1000}; do (:); done &
	seq 300 | xargs -P 2 -I{} ./other-id -u >out
	wait $!
	touch stop
	wait $tracer
	expect_line lines ' sh/[0-9]+ write\('
	expect_no_line err 'set-uid'
}

# trace: a reader that stalls loses events, which are reported in place and in total
test_trace_loss() {
	local carrier total

	need_tracepoints
	# Calls come through BPF's rings, unless stacks need perf events.
	for carrier in --syscalls --call-graph=fp; do
		# The command stops perf, overflows the small rings, and goes on once perf has caught up.
		# shellcheck disable=SC2016 # for the command to expand
		perf trace $carrier -m 4 -e write,chdir -o lines sh -c 'kill -STOP $PPID
			while grep -qs "^State:.[RSD]" /proc/$PPID/task/*/status; do :; done
			dd if=/dev/zero of=/dev/null bs=1 count=5000 status=none
			kill -CONT $PPID
			until grep -q LOST lines; do cd .; rounds=$((rounds + 1)); done
			echo $((rounds + 1)) >rounds' 2>err
		expect_line lines '^LOST [0-9]+ events!$'
		total=$(awk '/^LOST/ { total += $2 } END { print total }' lines)
		# Each write is two events. A process that starts while the rings are full loses a few dozen more.
		expect_between "$total" 9000 $((10050 + 50 * $(<rounds))) 'the loss'
		expect_line lines "^In total, $total events were lost\.$"
		expect_line err 'lost'
		expect_no_line err 'while recording|Record with'
	done
}

# trace: each event of busy processes is either shown or counted as lost, however often the rings wrap around
test_trace_busy() {
	local busy='for i in 1 2 3; do dd if=/dev/zero of=/dev/null bs=1 count=5000 status=none & done; wait'
	local size

	need_copies
	for size in 16M 64K; do
		perf trace -m $size -e write -s --summary-mode total -o table sh -c "$busy" 2>err
		expect_equal "$(awk '/^ total, / { n += $2 } /^In total, / { n += $3 } END { print n }' table)" 30000
	done
	perf trace -e write -o lines sh -c "$busy"
	expect_equal "$(grep -c ' = 1$' lines)" 15000
	grep -vE '\[continued\]|^(---|\+\+\+) ' lines | sort -c -s -n -k 1,1 || fail "the lines are out of order"
}

# trace: a long report that lies across the end of its ring is read in one piece
test_trace_long_reports_wrap() {
	need_copies
	seq -s x 5000 >block
	truncate -s 20000 block
	for _ in {1..200}; do echo block; done | xargs cat >blocks
	perf trace -m 128K --string-limit 20000 -e write -o lines dd if=blocks of=/dev/null bs=20000 status=none 2>err
	expect_equal "$(grep -o 'buf: "[^"]*",' lines | sort -u | cksum)" "$(echo "buf: \"$(<block)\"," | cksum)"
}

# trace: perf runs ahead of the command, which keeps its own priority
test_trace_priority() {
	local ahead

	need_tracepoints
	ahead=$(nice -n -10 nice 2>/dev/null)
	# shellcheck disable=SC2016 # for the command to expand
	perf trace -e brk -o lines sh -c 'nice; cut -d " " -f 19 /proc/$PPID/task/*/stat | sort -u' >got 2>err
	expect_equal "$(xargs <got)" "$(nice) $ahead"
}

# end_by_signals PID: whether it has gone, after one more SIGTERM.
end_by_signals() {
	! kill "$1" 2>/dev/null
}

# trace: signals end a trace that nobody reads
test_trace_unread() {
	local tracer status=0

	need_tracepoints
	mkfifo fifo
	exec 8<>fifo
	"$PERF" trace -o fifo sh -c 'dd if=/dev/zero of=/dev/null bs=1 count=3000; : >filled; exec sleep 1000' 2>err &
	tracer=$!
	wait_until test -e filled
	wait_until end_by_signals $tracer
	wait $tracer || status=$?
	expect_equal $status 143
}

has_bpf_links() {
	grep -qs '^link_id' "/proc/$1/fdinfo/"*
}

has_no_bpf_links() {
	! has_bpf_links "$1"
}

# trace: the BPF program is detached when the tracing ends, not when the last line has been read
test_trace_detaches() {
	local tracer

	need_copies
	mkfifo fifo go
	exec 8<>fifo
	"$PERF" trace -o fifo sh -c 'dd if=/dev/zero of=/dev/null bs=1 count=3000; : >filled; : <go' 2>err &
	tracer=$!
	wait_until test -e filled
	has_bpf_links $tracer || fail "no program is attached"
	: >go
	wait_until has_no_bpf_links $tracer
	exec 9<fifo 8>&-
	grep -m 1 -E ' sh/[0-9]+ exit_group' <&9 >last
	wait $tracer
}

# trace: bad input gets its cause and a way out
test_trace_errors() {
	expect_error "Did you mean 'openat'" perf trace -e opnat true
	expect_error 'The classes are: %file' perf trace -e %files true
	expect_error "'cgroup' is not supported" perf trace -s --summary-mode cgroup true
	expect_error 'from 1 to 1048576' perf trace --string-limit 0 true
	expect_error "before 'record'" perf trace -a record true
	expect_error 'cannot open missing' perf trace -i missing
	expect_error 'not to system calls' perf trace -e write --filter 'count > 1' true
	echo recording >calls.data
	expect_error 'names the recording' perf trace -i calls.data -o ./calls.data
	cp calls.data calls.data.old
	expect_error 'over the recording' perf trace -i calls.data.old -o calls.data
	need_tracepoints
	expect_error 'there is no process 2147483647' perf trace -p 2147483647
	expect_error 'cannot create no/dir' perf trace -o no/dir touch ran
	[[ ! -e ran ]] || fail "the command ran"
	expect_error 'No space left' perf trace -o /dev/full true
	expect_error 'root' as_nobody ./perf trace -a true
}
