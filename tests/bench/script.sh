# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# script, on recordings with stack dumps and with no stacks.

timing_heading
for program in $BENCH_LOADS; do
	if [[ $program == python ]]; then
		compare "$program-dwarf" samples_in_script 30 35 2 script
	else
		compare "$program-dwarf" samples_in_script 15 50 2 script
	fi
	compare "$program-dwarf" samples_in_script 8 - - script --no-inline
	compare "$program-flat" samples_in_script - - 2 script
done
compare build-processes samples_in_script 15 50 1.6 script
