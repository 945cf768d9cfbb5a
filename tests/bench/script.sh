# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# script, on recordings with stack dumps.

timing_heading
for program in $BENCH_LOADS; do
	compare "$program-dwarf" samples_in_script 15 50 script
	compare "$program-dwarf" samples_in_script 8 - script --no-inline
done
