# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"
# shellcheck source=lib/stacks.sh
source "$PERF_TESTS/shell/lib/stacks.sh"
# shellcheck source=lib/guest.sh
source "$PERF_TESTS/shell/lib/guest.sh"

NR_PROCESSES=40

# Each of these processes has one EXIT record and one exec, whichever CPUs it runs on.
churn=(bash -c "for ((i = 0; i < $NR_PROCESSES; i++)); do '$PERF' version >/dev/null & done; wait")

# expect_whole FILE: it has every process, in an order that draws no warning, and what the recorder told in 'told'.
expect_whole() {
	expect_no_line told lost
	expect_equal "$(nr_samples "$1")" "$(told_samples told)"
	perf script -i "$1" -F comm --show-task-events >out 2>err
	expect_no_line err 'order|lost'
	expect_equal "$(grep -c 'PERF_RECORD_COMM exec: perf' out)" $NR_PROCESSES
	expect_upstream_agrees "$1"
}

# threads: record --threads and --aio keep every record, in order, in one ordinary file
test_record_threads_whole() {
	local options

	need_sampling
	for options in --threads '--threads=numa -z' --aio '--aio=4 -z' '--threads=core --aio'; do
		# shellcheck disable=SC2086
		perf record -N -o data -e page-faults:u -c 3 $options -- "${churn[@]}" 2>told
		expect_between "$(nr_samples data)" $((10 * NR_PROCESSES)) $((10000 * NR_PROCESSES))
		expect_whole data
	done
	perf record -N -o - -e page-faults:u -c 3 --threads --aio -- "${churn[@]}" 2>told | cat >piped
	expect_whole piped
}

allowed_cpus() {
	awk '$1 == "Cpus_allowed_list:" { print $2 }' "$@"
}

# record: a list for --threads says where each thread runs, and the CPUs that it leaves out are still recorded
test_record_threads_list() {
	local cpus first last

	need_sampling
	cpus=$(allowed_cpus /proc/self/status)
	first=${cpus%%[-,]*} last=${cpus##*[-,]}
	((first != last)) || skip "it needs two CPUs"

	recorder -B -o data -e cpu-clock:u -F 1000 --threads="$first,60000/$last" \
		setpriv --pdeathsig KILL taskset -c "$last" "$PERF" test -w noploop 30
	expect_equal "$(allowed_cpus /proc/"$recorder"/task/*/status | grep -cx "$last")" 1
	wait_until has_samples data 20
	stop_recorder
}

# record: a bad layout for --threads is refused, and nothing is written
test_record_threads_refused() {
	local spec

	for spec in 2:'not a layout' 0/0:0/0:'CPU 0 is given to two' 0/60000:'no CPU that is online' 0/x:x; do
		expect_error "threads.*${spec##*:}" perf record --threads="${spec%:*}" true
	done
	expect_error per-thread perf record --threads --per-thread true
	expect_error aio perf record --aio=x true
	[[ ! -e perf.data ]] || fail "a recording was made"
}

# record: with --threads or --aio, a killed recorder leaves its samples, and losses are told
test_record_threads_killed() {
	local option

	need_sampling
	for option in --threads --aio; do
		rm -f data
		recorder -N -o data -e cpu-clock:u -F 1000 $option setpriv --pdeathsig KILL "$PERF" test -w noploop 30
		wait_until has_function data workload_noploop
		kill -KILL "$recorder"
		wait "$recorder" || true
		perf script -i data >out 2>err
		expect_line err 'never finished'
		expect_line out noploop

		# The command stops the recorder while it overflows the rings.
		perf record -N -o data -e page-faults:u -c 1 -m 1 $option -- \
			bash -c "kill -STOP \$PPID; for i in 1 2 3 4; do '$PERF' version; done; kill -CONT \$PPID; sleep 0.3; /bin/true" \
			>/dev/null 2>told
		expect_line told 'lost [0-9]+ samples'
	done
}

# record: with --aio, the recorder goes on while nobody reads its output
test_record_aio_blocked() {
	local held

	need_sampling
	spinner 1
	mkfifo pipe
	exec {held}<>pipe
	recorder -B -o pipe --aio -e cpu-clock:u -F 1000 --call-graph dwarf,8192 -p "$spinner"
	let_run "$spinner" 30
	tell disable
	tell ping

	cat pipe >data {held}>&- &
	stop_recorder
	exec {held}>&-
	wait $!
	expect_between "$(stat -c %s data)" $((1 << 20)) $((64 << 20)) 'the size, which no pipe holds'
	expect_equal "$(nr_samples data)" "$(told_samples recorder.err)"
}

# threads: recorded stacks are whole however many threads drain and unwind them
test_record_threads_stacks() {
	local nr

	need_sampling
	need_programs cc
	cc -O2 -pthread -o deep "$PERF_TESTS/programs/deep.c"
	for nr in 1 8; do
		PERF_THREADS=$nr perf record -N -o data -e cpu-clock:u -F 2000 --call-graph auto --threads ./deep 2 8 150 2>told
		expect_equal "$(nr_samples data)" "$(told_samples told)"
		user_stacks data -f | grep in_handler >stacks
		expect_between "$(wc -l <stacks)" 20 "$(told_samples told)"
		expect_equal "$(grep -c 'in_callback.* thread_main' stacks)" "$(wc -l <stacks)"
	done
}

# lay_out SPEC: the number of threads that it gives on the machine in the folder 'sys'.
lay_out() {
	SYSFS_PATH=$PWD/sys perf record -v -B -o data -e cpu-clock:u --threads="$1" true 2>&1 |
		sed -n 's/.*threads that drain the rings: //p'
}

# record: --threads follows the machine's cores, packages and nodes
test_record_threads_topology() {
	local cpu system=sys/devices/system

	need_sampling
	[[ $(</sys/devices/system/cpu/online) == 0-* ]] || skip "it needs the CPUs 0 and 1"
	for cpu in 0 1; do
		mkdir -p $system/cpu/cpu$cpu/{topology,node$cpu} $system/node/node$cpu
		echo 0-1 >$system/cpu/cpu$cpu/topology/thread_siblings_list
		echo 0-7 >$system/cpu/cpu$cpu/topology/core_siblings_list
		echo $cpu >$system/node/node$cpu/cpulist
	done
	echo 0-1 >$system/cpu/online
	expect_equal "$(lay_out cpu) $(lay_out core) $(lay_out package) $(lay_out numa)" '2 1 1 2'
}

# guest: on eight CPUs, record --threads drains each, and its stacks are whole
test_guest_record_threads() {
	need_guest
	need_cpus 8
	perf record -v -N -o data -e cpu-clock:u -F 100 --sample-cpu --call-graph auto --threads -- \
		bash -c "for cpu in {0..7}; do taskset -c \$cpu '$PERF' test -w noploop 0.2 & done; wait" 2>told
	expect_line told 'threads that drain the rings: 8'
	expect_no_line told 'lost [0-9]'
	perf script -i data --no-inline -F cpu,ip,sym >out 2>err
	expect_no_line err order
	expect_equal "$(grep -c '^\[' out)" "$(told_samples told)"
	expect_equal "$(awk '/^\[/ { cpu = $1; spins = 0 } /noploop/ { spins = 1 } spins && $2 == "main" { print cpu }' out |
		sort -u | wc -l)" 8
}

# record: the build says that it has --aio, where hotspot looks
test_record_aio_feature() {
	perf version --build-options >out
	expect_line out '^ +aio: \[ on  \]'
	perf check feature -q aio
}
