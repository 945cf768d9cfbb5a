# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the tests of annotate and diff share.

# build_faults [FLAG...]: builds ./faults from a copy of its source, src/faults.c unless that exists.
build_faults() {
	need_programs gcc
	need_sampling
	mkdir -p src
	[[ -e src/faults.c ]] || cp "$PERF_TESTS/programs/annotate-faults.c" src/faults.c
	gcc -O0 -g "$@" "$PWD/src/faults.c" -o faults
}

# record_faults SPLIT PLAIN EXTRA [OPTION...]: records every page fault.
record_faults() {
	perf record -q -e page-faults:u -c 1 "${@:4}" ./faults "${@:1:3}"
}

# Each CPU counts towards a period of its own, so periods above 1 give exact counts only on one CPU.
stay_on_one_cpu() {
	need_programs taskset
	taskset -cp "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" "$BASHPID" >/dev/null
}
