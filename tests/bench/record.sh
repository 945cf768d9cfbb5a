# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What starting and finishing a recording costs. The workload takes too little time to be sampled reliably.

timing_heading
run_both record -q -o true.data true
timing_row 'record -q true' - - 5 -

# Ours ran last.
run_once upstream report --stats -i true.data
grep -q 'EXIT events' upstream.out || die "our recording does not show the workload's exit."
