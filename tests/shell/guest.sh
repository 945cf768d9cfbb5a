# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What must be right on every kernel. Emulated time is uneven, so wherever it can be, the truth is a count of events.
# tests/guests/run.sh puts the programs that are profiled here on the guest's PATH.

# shellcheck source=lib/guest.sh
source "$PERF_TESTS/shell/lib/guest.sh"
# shellcheck source=lib/trace.sh
source "$PERF_TESTS/shell/lib/trace.sh"

# known_stacks FILE: the folded stacks of the 1000 page faults of report-calls, from main() on.
known_stacks() {
	perf data convert -q --no-inline -i "$1" --to-folded - | grep -oE 'main;.*(leaf|host|recursive) [0-9]+$' | sed 's/.*;main;/main;/' | sort
}

# column_of NAME FILE: the first column of the line that ends with the name, as a number.
column_of() {
	awk -v name="$1" '$NF == name { sum += $1 } END { print sum + 0 }' "$2"
}

# count_of EVENT: from the file "counts" of 'perf stat -x ,'.
count_of() {
	awk -F , -v event="$1" '$3 ~ "(^|/)" event "(:u|/u?)?$" { print $1 }' counts
}

# guest: record -g, report and flamegraph find every page fault, with its callers
test_guest_page_faults() {
	need_guest
	perf record -q -g -e page-faults:u -c 1 report-calls
	perf report -q -n -g none --no-children -F sample,sym >flat 2>err
	expect_equal "$(column_of leaf flat) $(column_of recursive flat) $(column_of host flat)" '600 300 100'
	expect_no_line err 'lost'

	known_stacks perf.data >stacks
	expect_same stacks - <<-END
		main;leaf 340
		main;middle;leaf 130
		main;recursive 150
		main;recursive;leaf 30
		main;recursive;recursive 100
		main;recursive;recursive;leaf 20
		main;recursive;recursive;recursive 50
		main;recursive;recursive;recursive;host 100
		main;recursive;recursive;recursive;host;leaf 70
		main;recursive;recursive;recursive;leaf 10
	END

	perf flamegraph -q -o graph.svg
	expect_line graph.svg '<title>middle: .* 130 samples<'
	expect_line graph.svg '<title>host: .* 170 samples<'
}

# guest: the default event finds the shares of the time, and is cycles where there is a PMU
test_guest_shares() {
	local event=task-clock

	need_guest
	[[ $PERF_GUEST != arm64 ]] || event=cycles
	perf record -q -F 997 -g fixed-work 300
	perf report -g none --no-children -s sym -S work_60,work_30,work_10 --percentage relative >shares 2>err
	expect_line shares "of event '$event"
	expect_between "$(column_of work_60 shares)" 45 75 "the share of work_60"
	expect_between "$(column_of work_30 shares)" 17 43 "the share of work_30"
	expect_between "$(column_of work_10 shares)" 2 22 "the share of work_10"

	# On arm64 the link register is stale in work_60, and has the caller of the other two.
	perf data convert -q --to-folded stacks
	expect_line stacks ';main;work_60 '
	expect_no_line stacks 'work_60;work_60'
	[[ $PERF_GUEST != arm64 ]] || expect_line stacks ';main;work_30 '
}

# guest: stacks without frame pointers are unwound, through signals, libc and the vdso
test_guest_unwinding() {
	local mode

	need_guest
	for mode in dwarf auto; do
		perf record -q -F 100 --call-graph $mode stacks 0.2
		perf data convert -q -f --to-folded $mode
		expect_line $mode '^stacks;_start;.*;main;in_odd_frame;spin '
		expect_line $mode '^stacks;_start;.*;main;raise_signal;.*;in_handler;spin '
		expect_line $mode '^stacks;_start;.*;main;sort_two;.*;in_callback;spin '
		expect_line $mode '^stacks;_start;.*;main;read_clock;.*(vdso|__kernel_clock_gettime)'
		grep -v -e '^stacks;_start;' -e ';in_thread;' $mode >broken || true
		expect_no_line broken ';spin[ ;]'
	done
}

# guest: the kernel's functions and its modules' have their own names
test_guest_kernel_names() {
	need_guest
	need_tracepoints

	# The shared folders are served by two modules, and each request to the host allocates from a cache.
	perf record -q -g -e kmem:kmem_cache_alloc cat /guest/result/output >/dev/null
	perf script -F ip,sym,dso >frames
	expect_line frames ' p9_client_rpc \(.*9pnet(\]|\.ko)'
	expect_line frames ' v9fs_file_open \(.*9p(\]|\.ko)'
	expect_line frames ' vfs_read \(\[kernel.kallsyms\]\)'
	expect_no_line frames ' (p9|v9fs)_[a-z_]* \(\[kernel'
}

# expect_own_modules FILE: the functions of ext4 and fat are there, and each module has only its own.
expect_own_modules() {
	perf script -i "$1" -F ip,sym,dso >frames 2>err
	expect_line frames ' ext4_create \(.*ext4(\]|\.ko)'
	expect_line frames ' fat_fill_super \(.*[[/]fat(\]|\.ko)'
	expect_no_line frames 'kvm(\]|\.ko)'
	expect_no_line frames '\[unknown\] \(.*(ext4|fat)(\]|\.ko)'
}

# guest: modules keep their own samples, even if they overlap or are loaded late, and kcore has their code
test_guest_modules() {
	# Mounting fails, but only after fat has allocated.
	local work='touch mounted/$$; mount -t msdos /dev/ram1 empty 2>/dev/null || true'

	need_guest 5.10 6.1 6.12 newest
	need_programs mkfs.ext4
	need_modules brd kvm ext4
	mkfs.ext4 -q /dev/ram0
	mkdir mounted empty
	mount /dev/ram0 mounted
	trap 'umount /dev/ram0; finish' EXIT
	modprobe -r vfat msdos

	perf record -q -g -e kmem:kmem_cache_alloc,kmem:kmalloc -o late.data sh -c "modprobe msdos; $work"
	expect_own_modules late.data

	# The cache's list was read while those modules were loaded, which makes the kernel skip symbols of others.
	grep -F '[ext4]' /proc/kallsyms | sort -u >listed
	grep -hF '[ext4]' "$HOME"/.debug/\[kernel.kallsyms\]/*/kallsyms | sort -u >cached
	expect_same cached listed
	perf record -q -g -e kmem:kmem_cache_alloc,kmem:kmalloc --kcore -o whole.data sh -c "$work"
	expect_own_modules whole.data

	# The running kernel and the copy give the same code.
	# shellcheck disable=SC2016 # for that shell to expand
	perf record -q -e cpu-clock:k -F 1000 -o running.data sh -c 'for i in $(seq 300); do echo >mounted/file; done'
	perf annotate -i running.data --stdio -d '[ext4]' >running 2>err
	expect_line running 'call.* <(__)?ext4_'
	mv running.data whole.data/data
	perf annotate -i whole.data --stdio -d '[ext4]' >copied 2>err
	expect_same copied running
}

# On a busy host, the guest's CPU may have the recorder's own work to do all the while.
record_idle_stacks() {
	perf record -q -g -C 0 -e sched:sched_switch --filter 'prev_pid == 0' taskset -c 0 sh -c 'sleep 0.5; sleep 0.5'
	perf script -F ip,sym,dso >frames && [[ -s frames ]]
}

# guest: the idle task's stack has names down to the kernel's init code
test_guest_idle_stack() {
	need_guest 5.10 6.1 6.12 newest
	need_tracepoints
	wait_until record_idle_stacks
	expect_line frames ' start_kernel \(\[kernel.kallsyms\]\)'
}

# guest: stat counts page faults and time, and cycles and instructions where there is a PMU
test_guest_stat() {
	need_guest
	perf stat -x , -o counts report-calls
	expect_between "$(count_of page-faults)" 1000 1200 "the number of page faults"

	perf stat -x , -o counts -e task-clock,cycles,instructions:u "$PERF" test -w noploop 0.2
	expect_between "$(count_of task-clock)" 195 60000 "the CPU time"
	if [[ $PERF_GUEST != arm64 ]]; then
		expect_equal "$(count_of cycles)" '<not supported>'
	elif (($(nproc) == 1)); then
		# The emulated processor runs at 1 GHz, and a turn of the loop has three instructions.
		expect_between "$(count_of cycles)" 150000000 400000000 "the number of cycles"
		perf stat -x , -o counts -e instructions:u fixed-work 10
		expect_between "$(count_of instructions)" 30000000 30500000 "the number of instructions"
	else
		expect_between "$(count_of cycles)" 1000000 1e11 "the number of cycles"
	fi
}

# guest: top shows the function that is busy
test_guest_top() {
	local busy top target=()

	need_guest
	fixed-work 1000000 &
	busy=$!
	((EUID == 0)) || target=(-p "$busy")
	"$PERF" top -F 200 -d 0.5 -K "${target[@]}" >tables &
	top=$!
	wait_until grep -qE '^ +(100|[3-9][0-9])\.[0-9]+% +fixed-work +\[\.\] work_60' tables
	kill "$top" "$busy"
	wait "$top"
}

# expect_known_calls PERF [OPTION]: its trace of known-calls is what that program says it did.
expect_known_calls() {
	"$1" trace "${@:2}" -o lines known-calls >expected 2>notice
	expect_no_line notice 'show as addresses'
	between_marks lines >got
	expect_line got '^renameat2'
	expect_same got expected
}

# guest: trace shows known calls, or says what it lacks
test_guest_trace() {
	need_guest
	if ((EUID != 0)); then
		expect_known_calls "$PERF" --ptrace
	elif [[ $PERF_GUEST == 5.10 ]]; then
		perf trace -o lines dd if=/dev/zero of=/dev/null bs=7 count=100 status=none 2>notice
		expect_line notice 'Linux 5.13'
		expect_equal "$(grep -cE ' dd/[0-9]+ write\(fd: 1.*count: 7\) += 7$' lines)" 100 "the number of writes"
	else
		expect_known_calls "$PERF"
	fi
}

# guest: trace -a shows the calls of another process, and none of its own
test_guest_trace_all() {
	need_guest
	need_tracepoints
	perf trace -a -o lines dd if=/dev/zero of=/dev/null bs=7 count=100 status=none 2>notice
	expect_equal "$(grep -cE ' dd/[0-9]+ .*write\(.* = 7$' lines)" 100 "the number of writes"
	expect_no_line lines ' perf/[0-9]+ (ppoll|write)\('
}

# guest: the verifier accepts each compiler's build of the BPF program
test_guest_compilers() {
	local builds=("${PERF_OTHER_BUILDS:-none}"/*/perf) build

	need_guest 6.1 6.12 newest arm64
	need_tracepoints
	((${#builds[@]})) || skip "there is no build by another compiler"
	for build in "${builds[@]}"; do
		echo "$build"
		rm -rf scene && mkdir scene
		(cd scene && expect_known_calls "$build")
	done
}

# guest: sched finds the CPU time and the sleeps of each thread, and misses no switch
test_guest_sched() {
	need_guest
	need_tracepoints

	# These keep every CPU switching while the events are enabled and disabled.
	for ((cpu = 0; cpu < $(nproc); cpu++)); do
		taskset -c $cpu bash -c 'while :; do read -rt 0.002; done <> <(:)' &
	done
	perf sched record -q "$PERF" test -w pipeline 20
	# shellcheck disable=SC2046 # a word for each
	kill $(jobs -p)

	perf sched latency -p >totals 2>err
	expect_same err /dev/null
	expect_between "$(awk '$1 ~ /^stage-parse:/ { print $3 * ($4 == "s" ? 1000 : 1) }' totals)" 39 2000 "the time of stage-parse"
	expect_equal "$(grep -c '^  stage-' totals)" 4 "the number of stages"
	perf sched timehist --state >switches 2>err
	expect_same err /dev/null
	expect_between "$(grep -cE 'stage-read.* S *$' switches)" 10 40 "the number of sleeps of stage-read"
}

# guest: record -a and stat -a see each CPU that is online, and tell them apart
test_guest_cpus() {
	local switch=/sys/devices/system/cpu/cpu3/online

	need_guest
	need_root
	need_cpus 8
	trap 'echo 1 >/sys/devices/system/cpu/cpu3/online; finish' EXIT
	echo 0 >$switch
	# shellcheck disable=SC2016 # for that shell to expand
	perf record -q -a -e page-faults:u -c 1 sh -c 'for cpu in 0 2 4 7 7; do taskset -c $cpu report-calls; done'
	perf report -q -S leaf -F sample,cpu -s cpu | awk 'NF { print $2 + 0, $1 }' | sort >by-cpu
	expect_same by-cpu - <<<$'0 600\n2 600\n4 600\n7 1200'

	perf stat -a -A -x , -o counts -e page-faults:u taskset -c 5 report-calls
	expect_equal "$(grep -o '^CPU[0-9]*' counts | paste -s -d ' ')" 'CPU0 CPU1 CPU2 CPU4 CPU5 CPU6 CPU7'
	expect_between "$(awk -F , '$1 == "CPU5" { print $2 }' counts)" 1000 1500 "the page faults on CPU 5"
}

# guest: with Debian's own perf_event_paranoid, an ordinary user is told what to change
test_guest_paranoid() {
	need_guest
	need_root
	trap 'echo 2 >/proc/sys/kernel/perf_event_paranoid; finish' EXIT
	echo 3 >/proc/sys/kernel/perf_event_paranoid
	expect_error 'perf_event_paranoid' as-user perf record -o perf.data true
	expect_error 'perf_event_paranoid' as-user perf stat true
}
