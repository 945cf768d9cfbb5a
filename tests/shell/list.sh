# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/machines.sh
source "$PERF_TESTS/shell/lib/machines.sh"

# list: categories, globs and parts of names choose events
test_list_choice() {
	expect_equal "$(perf list --raw-dump '*-clock' alignment-f)" 'alignment-faults cpu-clock task-clock '
	perf list sw >out
	expect_line out '^software:$'
	expect_line out '^       \[.*Unit: software\]$'
	expect_no_line out 'Tracepoint|.{81}'
	expect_equal "$(perf list --raw-dump tool)" 'duration_time system_time user_time '
	expect_error 'deprecated.* not supported' perf list --deprecated
	perf list --details metric >out
	expect_line out '^        instructions / cycles$'

	need_tracepoints
	perf list -o out 'sched:sched_sw*h'
	expect_same out - <<<'  sched:sched_switch                                 [Tracepoint event]'
	perf list >out
	expect_line out '^  mem:<addr>'
}

# list: each PMU's events are shown, and JSON is valid
test_list_pmus() {
	need_programs python3
	use_machine alder-lake
	echo 'a "unit"' >"$machine_sysfs/bus/event_source/devices/cpu_atom/events/mem-stores.unit"
	perf list --details --unit cpu_core 'mem-store?' >out
	expect_same out - <<-'END'
		  mem-stores OR cpu_core/mem-stores/                 [Kernel PMU event]
		        cpu_core/event=0xcd,umask=0x2/
	END
	perf list -j >json
	python3 - <<-'END'
		import json
		stores = [event for event in json.load(open('json')) if event['EventName'] == 'mem-stores']
		assert [(event['Unit'], event.get('ScaleUnit')) for event in stores] == [('cpu_atom', '1a "unit"'), ('cpu_core', None)]
	END
}

# list: every software event that is listed can be counted
test_list_is_countable() {
	local names

	need_root
	read -ra names <<<"$(perf list --raw-dump sw)"
	perf stat -x, -e "$(IFS=, && echo "${names[*]}")" true 2>out
	expect_equal "$(cut -d, -f3 out | xargs)" "${names[*]}"
}

# list: the vendor's names come from libpfm4
test_list_vendor() {
	is_built_with libpfm4 || skip "built without libpfm4"
	[[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
	use_machine alder-lake
	LIBPFM_FORCE_PMU=skl perf list --details uops_issued.any >out
	expect_line out '^  uops_issued.any$'
	expect_line out '^        r[0-9a-f]*10e$'
}
