# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# script, on recordings with stack dumps.

timing_heading
for program in $BENCH_LOADS; do
	if [[ $program == python ]]; then
		compare "$program-dwarf" samples_in_script 30 35 script
	else
		compare "$program-dwarf" samples_in_script 15 50 script
	fi
	compare "$program-dwarf" samples_in_script 8 - script --no-inline
done
compare build-processes samples_in_script 15 50 script
