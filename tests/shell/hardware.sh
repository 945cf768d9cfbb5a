# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# test hardware: a lone binary describes the machine, and passes the checks that need no counters
test_hardware_summary() {
	need_sampling
	cp "$PERF" 'a perf'
	PATH=/nowhere './a perf' test hardware count_clock count_faults sample_faults shares_clock stacks_fp stacks_auto >out ||
		fail "$(<out)"
	expect_line out "^perf +$(perf version | cut -d ' ' -f 3), "
	expect_line out "^kernel +$(uname -r | sed 's/+/./g') "
	expect_line out "^CPU +.*$(nr_cpus) of [0-9]+ online"
	expect_line out '^other PMUs .*software'
	expect_line out "^settings +perf_event_paranoid=$(</proc/sys/kernel/perf_event_paranoid),"
	expect_equal "$(grep -cE '\| expected [0-9.]+ to [0-9.]+ ' out) $(grep -cE '\| measured [0-9]' out)" '6 6'
	expect_equal "$(tail -n 1 out)" '6 passed, 0 failed, 0 skipped'
}

# test hardware: without counters it says so, and why each check is skipped
test_hardware_skips() {
	need_sampling
	perf stat -x, -e cycles:u true 2>out
	grep -q '^<not supported>' out || skip "this machine has counters"
	perf test hardware count_cycles branches_order >out
	expect_line out '^The kernel offers no hardware counters here'
	expect_line out 'counts: cycles +: Skip \(the kernel cannot count cycles: .+\)$'
	expect_line out ': Skip \(the kernel cannot sample branch records: .+\)$'
	expect_equal "$(tail -n 1 out)" '0 passed, 0 failed, 2 skipped'
}

# test hardware: a check that fails shows perf's own warning and the command, and fails the run
test_hardware_failure() {
	local status=0

	need_sampling
	need_programs strip
	strip -o stripped "$PERF"
	./stripped test hardware sample_faults >out || status=$?
	expect_equal $status 1
	expect_line out ': FAILED!$'
	expect_line out 'symbols were stripped from .*/stripped'
	expect_line out "only 0 samples lie in the workload's functions"
	expect_line out 'It ran: perf record .* -e page-faults:u -c 1 -- perf test -w known_faults 2000$'
}
