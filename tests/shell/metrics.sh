# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# On a simulated machine every counter counts nanoseconds, so a formula gives what it would for equal counts.

# shellcheck source=lib/machines.sh
source "$PERF_TESTS/shell/lib/machines.sh"

# shares ARGS...: prints each metric's name, and its value rounded, for 0.1 s on CPU 0.
shares() {
	perf stat -x, --log-fd 1 "$@" taskset -c 0 "$PERF" test -w noploop 0.1 |
		awk -F, '$NF { sub(/.* /, "", $NF); printf "%s %.0f\n", $NF, $(NF - 1) }' | sort
}

# publish PMU FILE=TEXT...
publish() {
	local file

	for file in "${@:2}"; do
		mkdir -p "$(dirname "$machine_sysfs/bus/event_source/devices/$1/${file%%=*}")"
		echo "${file#*=}" >"$machine_sysfs/bus/event_source/devices/$1/${file%%=*}"
	done
}

# metrics: top-down on Zen 4 and 5 fits the counters, and ends with what limits the program
test_metrics_amd() {
	use_machine zen4
	export PERF_CPUID=AuthenticAMD-25-61-2
	shares -M TopdownL1 >out
	expect_same out - <<<$'backend_bound 17\nbad_speculation 0\nfrontend_bound 17\nretiring 17\nsmt_contention 17'
	expect_equal "$(opened_events | cut -d ' ' -f 3 | cut -d : -f 2 | xargs)" '0x1000001a0 0x76 0x7aa 0xc1 0x100001ea0 0x1000060a0'

	set_sysctl nmi_watchdog 1
	set_sysctl percent_without_counter 50
	PERF_CPUID=AuthenticAMD-26-44-0 perf stat --td-level 2 --topdown ./on-both 2>out
	expect_line out '%  frontend_bound_latency'
	expect_line out '^ Limited by .*% of the slots, estimated from 50% of the time\)\. Next: perf [a-z]'
	# An ordinary user is first refused the kernel's share.
	((EUID == 0)) || sed -i '/Permission denied/d' "$machine_sysfs/opens"
	expect_no_line "$machine_sysfs/opens" refused

	PERF_CPUID=AuthenticAMD-25-21-0 expect_error 'not known for this processor' perf stat --topdown true
}

# metrics: top-down on Intel is led by slots, for each kind of core, with level 2 from events on Ice Lake
test_metrics_intel() {
	use_machine alder-lake
	export PERF_CPUID=GenuineIntel-6-97-2
	perf stat --topdown ./on-both 2>out
	expect_equal "$(grep -oE ' 2[45]\.[0-9]' out | wc -l)" 8 'the shares of a quarter'
	expect_line out '^ cpu_atom: Limited by '
	expect_line out '^ cpu_core: Limited by '
	expect_equal "$(opened_events | awk '$2 == "cpu_core" { print $3 }' | cut -d : -f 2 | xargs)" '0x400 0x8200 0x8000 0x8100 0x8300'

	use_machine ice-lake
	PERF_CPUID=GenuineIntel-6-6A-6 shares -M tma_branch_mispredicts,tma_memory_bound >out
	expect_line out '^tma_branch_mispredicts 1[23]$'
	expect_line out '^tma_memory_bound 15$'
}

# metrics: top-down on Neoverse makes up for what each model miscounts
test_metrics_arm() {
	use_machine big-little
	publish armv8_cortex_a53 caps/slots=0x00000005 events/{op_retired=event=0x3a,op_spec=event=0x3b,stall_slot=event=0x3f} \
		events/{stall_slot_backend=event=0x3d,stall_slot_frontend=event=0x3e}
	PERF_CPUID=0x00000000410fd840 shares -M retiring,frontend_bound >out
	expect_same out - <<<$'frontend_bound 20\nretiring 80'
	expect_equal "$(PERF_CPUID=0x00000000410fd490 shares -M retiring)" 'retiring 100'
	expect_equal "$(PERF_CPUID=0x00000000410fd493 shares -M retiring)" 'retiring 80'
}

# metrics: the generic groups are listed and counted, and a machine without counters says so
test_metrics_groups() {
	perf list metricgroup >out
	expect_line out 'dtlb_miss_rate, itlb_miss_rate'
	use_machine zen4
	shares -M IPC,tlb >out
	expect_same out - <<<$'cycles_frequency 1\ndtlb_miss_rate 100\ninsn_per_cycle 1\nitlb_miss_rate 100'

	rm -r "$machine_sysfs"/bus/event_source/devices/*
	expect_error 'needs hardware counters' perf stat --topdown true
	expect_line err 'perf stat -M OS'
}

# metrics: a folder in the kernel's format gives events and metrics, for the processor that its map chooses
test_metrics_files() {
	use_machine ice-lake
	mkdir -p arch/x86/lake
	echo $'Family-model,Version,Filename,EventType\nGenuineIntel-6-6[AC],v1,lake,core' >arch/x86/mapfile.csv
	echo '[{"EventName": "TICKS", "EventCode": "0x3c"}]' >arch/x86/common.json
	cat >arch/x86/lake/all.json <<-'END'
		[{"ArchStdEvent": "TICKS"},
		 {"EventName": "INST.ANY", "UMask": "0x1", "Counter": "Fixed counter 0"},
		 {"EventName": "OLD.INST", "EventCode": "0xA", "Counter": "Fixed counter 1"},
		 {"EventName": "OLD.CLK", "Counter": "Fixed counter 2"},
		 {"EventName": "OLD.REF", "Counter": "Fixed counter 3"},
		 {"EventName": "MISS.ALL", "EventCode": "0xd1", "UMask": "0x8", "Counter": "0,1,2,3"},
		 {"EventName": "UNC_M.READS", "EventCode": "0x4", "UMask": "0xf", "Unit": "iMC"},
		 {"MetricName": "clocks", "MetricExpr": "TICKS * #num_packages"},
		 {"MetricName": "rate", "MetricExpr": "cpu@MISS.ALL\\,cmask\\=1@ / clocks", "MetricGroup": "Mine;Other", "ScaleUnit": "100%"},
		 {"MetricName": "channels", "MetricExpr": "source_count(UNC_M.READS) * INST.ANY / TICKS if has_event(TICKS) else NONE", "MetricGroup": "Mine"},
		 {"MetricName": "absent", "MetricExpr": "NONE / TICKS", "MetricGroup": "Mine"},
		 {"MetricName": "circle", "MetricExpr": "circle + 1"}]
	END
	export PERF_EVENT_FILES=$PWD/arch PERF_CPUID=GenuineIntel-6-6A-6
	shares -M mine 2>err >out
	expect_same out - <<<$'channels 2\nrate 50'
	expect_line err "absent needs the event 'NONE'"
	expect_equal "$(opened_events | cut -d ' ' -f 3 | cut -d : -f 2 | xargs)" '0x10008d1 0x3c 0xc0'
	expect_error 'refers to itself' perf stat -M circle true

	perf stat -e miss.all:u true 2>out
	expect_equal "$(opened_events | cut -d ' ' -f 3)" 4:0x8d1:u
	perf stat -e old.inst,old.clk,old.ref true 2>out
	expect_equal "$(opened_events | cut -d ' ' -f 3 | cut -d : -f 2 | xargs)" '0xc0 0x3c 0x300'
	expect_equal "$(perf list --raw-dump 'miss.al[l]' 'Othe[r]')" 'miss.all Other '
	PERF_CPUID=GenuineIntel-6-55-4 expect_error 'no files for this processor' perf stat -M mine true
	echo '[{' >arch/x86/lake/torn.json
	expect_error 'torn.json: line 2' perf stat -M mine true
}
