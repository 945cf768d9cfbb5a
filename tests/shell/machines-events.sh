# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Events that a driver takes only on conditions, and what perf says when it refuses them.

# shellcheck source=lib/machines.sh
source "$PERF_TESTS/shell/lib/machines.sh"

# counted ARGS...: the names of the rows of perf stat that have a count.
counted() {
	perf stat -x, -o counts "$@" ./on-both
	awk -F, '$1 > 0 && $1 !~ /</ { print $3 }' counts | xargs
}

# machines: stat gives the topdown events slots as their leader, however they are written
test_machines_topdown_counts() {
	use_machine ice-lake
	expect_equal "$(counted -e topdown-retiring:u,cycles:u -e topdown-bad-spec:u)" \
		'slots:u topdown-retiring:u topdown-bad-spec:u cycles:u'
	expect_opened <<-'END'
		1 cpu 4:0x400:u counting
		1 cpu 4:0x8000:u counting member
		1 cpu 4:0x8100:u counting member
		1 cpu 0:0:u counting
	END
	expect_equal "$(counted --all-user -e 'topdown-retiring,slots,topdown-retiring,{cycles,topdown-fe-bound}:D,{topdown-be-bound,slots}')" \
		'slots topdown-retiring slots topdown-retiring slots cycles topdown-fe-bound slots topdown-be-bound'

	# The efficient cores have events of the same names, which are ordinary ones.
	use_machine alder-lake
	expect_equal "$(counted --all-user -e topdown-retiring)" \
		'cpu_atom/topdown-retiring/ cpu_core/slots/ cpu_core/topdown-retiring/'
	expect_equal "$(counted --all-user -e topdown-retiring --cputype atom)" 'cpu_atom/topdown-retiring/'
}

# machines: record reads the topdown events with the samples of another, and gives mem-loads its helper
test_machines_required_leaders() {
	use_machine ice-lake
	expect_error "read it: -e '\{cycles,topdown-retiring\}:S'" perf record -o data -e topdown-retiring true
	perf record -o data -e '{cycles,topdown-retiring}:Su' ./on-both
	expect_opened <<-'END'
		240 cpu 4:0x400:u counting
		240 cpu 0:0:u freq=4000 member
		240 cpu 4:0x8000:u counting member
	END
	perf script -i data -F event | tr -d ' ' | sort -u >out
	expect_same out - <<<$'cycles:\nslots:u:\ntopdown-retiring:'

	use_machine alder-lake
	perf record -o data -d -e cpu_core/mem-loads/upp true
	expect_opened <<<$'1 cpu_core 4:0x8203:u counting\n1 cpu_core 4:0x1cd:upp freq=4000 member'
	perf record -o data -e cpu_core/mem-loads/upp true
	expect_opened <<<'1 cpu_core 4:0x1cd:upp freq=4000'
}

# machines: a group of cycles falls back to a clock as a whole, and no fallback is told that then fails
test_machines_group_fallback() {
	use_machine intel-pt
	perf record -o data -e '{cycles,cycles}:Su' ./on-both 2>err
	expect_equal "$(grep -c 'using task-clock instead' err)" 1 "the number of notices"
	expect_equal "$(perf evlist -g -i data | grep -v '^#')" '{task-clock:u,task-clock:u}'
	expect_error 'cannot count the event instructions' perf record -o data -e '{cycles,instructions}:Su' true
	expect_no_line err 'using task-clock'
}

# machines: the highest precision is the highest at which the group still fits
test_machines_group_precision() {
	use_machine alder-lake
	perf record -o data -e '{cpu_core/cycles/,cpu_core/branches/}:uP' true
	expect_opened <<<$'1 cpu_core 4:0x3c:uppp freq=4000\n1 cpu_core 4:0xc4:upp freq=4000 member'
	need_root
	use_machine zen4
	perf record -o data -e '{cycles,instructions}:PS' true
	expect_opened <<<$'32 cpu 0:0 freq=4000\n32 cpu 0:0x1 counting member'
}

# machines: a refusal names the part of the event that the driver does not take
test_machines_refusals() {
	use_machine zen4
	expect_error 'branch records keep no call stack' perf record -o data --call-graph lbr true
	expect_error 'cannot record these kinds of branch' perf record -o data -j any,u,in_tx true
	expect_error "no permission to record the kernel's branches" user_perf record -o user.data -j any,k true
	expect_error 'no permission to watch ibs_op// in the kernel' user_perf record -o user.data -e ibs_op// true
	use_machine alder-lake
	expect_error 'cannot add the event cpu_atom/r7/ to its group' user_perf stat -e '{r1,r2,r3,r4,r5,r6,r7}' true
	use_machine big-little
	expect_error 'cannot leave idle time out' perf record -o data -e cycles:uI true
	expect_error 'has no branch records' perf record -o data -b true
	use_machine intel-pt
	expect_error 'cannot record the hardware trace of intel_bts' perf record -o data -e intel_bts//u true
	use_machine cloud
	set_sysctl is_locked_down 1
	expect_error 'when it is locked down' perf record -o data -I true
	set_sysctl perf_event_paranoid 3
	expect_error 'no permission to use performance events: kernel.perf_event_paranoid is 3' user_perf stat true
	expect_no_line err CAP_PERFMON
}

# machines: an uncore event says why it cannot be sampled, filtered, or counted on the chosen CPUs
test_machines_uncore() {
	need_root
	use_machine ice-lake
	expect_error 'It can only count it' perf record -o data -e power/energy-pkg/ true
	expect_error 'try it without u, k' perf stat -e power/energy-pkg/u true
	expect_error 'no permission to watch whole CPUs' user_perf stat -e power/energy-pkg/ true
	perf stat -C 1 -e power/energy-pkg/ true 2>err
	expect_line err 'counted only on the CPUs 0,64, and none of them is chosen'
	use_machine zen4
	expect_error 'It can only sample it' perf stat -e ibs_op// true
}

# machines: stat counts the rest of a group that has an unknown event, and tells of a group that never ran
test_machines_group_counts() {
	use_machine ice-lake
	expect_equal "$(counted -e '{cycles,iTLB-loads,instructions}:u')" 'cycles instructions'
	expect_line counts '^<not supported>,,iTLB-loads'
	use_machine zen4
	set_sysctl nmi_watchdog 1
	expect_equal "$(counted -e '{r1,r2,r3,r4,r5}:u' 2>err)" 'r1 r2 r3 r4 r5'
	expect_same err /dev/null
	perf stat -e '{r1,r2,r3,r4,r5,r6}:u' ./on-both 2>err
	expect_line err 'the group of r1 never got its counters'
	expect_line err 'sysctl kernel.nmi_watchdog=0'
}

# machines: record tells of events that took turns on the counters, or never got one
test_machines_record_multiplexing() {
	local machine

	for machine in alder-lake zen4; do
		use_machine $machine
		perf record -N -o data -e cycles:u,instructions:u ./on-both 2>err
		expect_no_line err 'counter'
		set_sysctl percent_without_counter 50
		perf record -N -o data -e cycles:u,instructions:u "$PERF" test -w noploop 0.2 2>err
		expect_line err '(cycles|instructions):u has the samples of at most (4[0-9]|5[0-5])% of the run'
	done
	set_sysctl percent_without_counter 0
	set_sysctl nmi_watchdog 1
	perf record -N -o data -e '{r1,r2,r3,r4,r5,r6}:u' ./on-both 2>err
	expect_line err 'r1.* never got a counter'
	expect_line err 'sysctl kernel.nmi_watchdog=0'

	# A thread that runs on the other kind of core is not waiting for a counter.
	use_machine big-little
	perf record -N -o data -e 'cycles/cpu=0/u,instructions/cpu=0/u' ./on-both 2>err
	expect_no_line err 'counter'
}

# machines: a CPU that goes offline is left out, and one that comes online is told
test_machines_hotplug() {
	local cpus

	use_machine ice-lake
	cpus=$machine_sysfs/devices/system/cpu
	perf record -o data -- sh -c "echo 0-4,12-131,139-255 >'$cpus/online'" 2>err
	expect_line err 'CPUs 4,139 came online after the start'
	opened_events >opened

	# The list still has the CPUs 4 and 139, as if they went away just after it was read.
	need_root
	perf stat -a -e cycles true 2>err
	expect_no_line err 'not supported'
	expect_opened <<<'240 cpu 0:0 counting all-tasks'
}

# machines: record keeps to a lowered sample rate, and says how many descriptors 240 CPUs take
test_machines_limits() {
	use_machine ice-lake
	set_sysctl perf_event_max_sample_rate 750
	perf record -o data -e cycles:u true 2>err
	expect_line err 'sampling at 750 Hz, not 4000'
	expect_opened <<<'240 cpu 0:0:u freq=750'
	expect_error 'kernel.perf_event_max_sample_rate is 750' perf record -o data --strict-freq -F 1000 true
	ulimit -n 400
	expect_error 'Each event takes 240 descriptors, for 1 thread on 240 CPUs' perf record -o data -e cycles,branches true
}

# machines: a precise event with stack dumps is warned of, and blamed for the stacks that it breaks
test_machines_precise_dumps() {
	need_x86
	need_programs python3
	use_machine ice-lake
	perf record -o data -e cycles:upp --call-graph dwarf true 2>err
	expect_line err 'cycles:upp is precise, so its pc is older than the stack dump'
	perf record -o data -e cycles:upp -g true 2>err
	expect_no_line err 'precise'

	cc -O1 -fomit-frame-pointer "$PERF_TESTS/programs/uneven-frames.c" -o uneven-frames
	perf record -o data -e cycles:u -F 1000 --call-graph dwarf ./uneven-frames
	perf report -i data --stdio >out 2>err
	expect_no_line err 'end early'
	python3 "$PERF_TESTS/programs/lag-samples.py" data
	perf report -i data --stdio >out 2>err
	expect_line err '% of stacks end early: the event is precise'
	expect_no_line err 'unwind tables|astray'
}
