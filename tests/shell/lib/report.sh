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

# children_of FILE SYMBOL: the first percentage of a symbol's entry.
children_of() {
	awk -v name="$2" '$NF == name && $1 ~ /^[0-9.]+%$/ { print $1 + 0; exit }' "$1"
}

# share_of SYMBOL: in the file out, as a part of the 60/30/10 workload's three functions. A sanitizer's start-up can take as
# long as they do.
share_of() {
	awk -v part="$(children_of out "$1")" '$NF ~ /^profile_[136]0$/ { whole += $1 } END { print 100 * part / whole }' out
}
