# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# report --stdio, on recordings with stack dumps, with frame-pointer callchains, and with no stacks.

timing_heading
for program in $BENCH_LOADS; do
	if [[ $program == python ]]; then
		compare "$program-dwarf" samples_in_report 50 15 1.6 report --stdio
	else
		compare "$program-dwarf" samples_in_report 25 25 1.6 report --stdio
	fi
	compare "$program-fp" samples_in_report 15 25 1.6 report --stdio
	compare "$program-flat" samples_in_report 3 - 2 report --stdio
done
