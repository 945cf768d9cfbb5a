# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the tests of report share.

# Builds ./calls, whose page faults make a profile with exact counts.
build_calls() {
	need_programs gcc
	need_sampling
	gcc -O0 -g -fno-omit-frame-pointer "$PERF_TESTS/programs/report-calls.c" -o calls
}

# record_calls [OPTION...]: records every page fault of ./calls.
record_calls() {
	build_calls
	perf record -q -e page-faults:u -c 1 "$@" ./calls
}

# report_calls [OPTION...]: the profile of just the 1000 known faults, without blank lines or trailing blanks.
report_calls() {
	perf report -q -S leaf,host,recursive --percentage relative "$@" | sed 's/ *$//; /^$/d'
}
