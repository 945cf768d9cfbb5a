# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Python scripts that count samples: with stacks, and of tracepoints. The first release runs no scripts.

compare_scripts() {
	local home=${UPSTREAM_PERF%/*}/../root/usr program

	# An upstream that is unpacked beside its own root has its Python there.
	[[ -d $home ]] || home=
	# shellcheck disable=SC2016
	printf '#!/bin/bash\n[[ $1 != script ]] || export PYTHONHOME=%q\nexec %q "$@"\n' "$home" "$UPSTREAM_PERF" >upstream-with-python
	chmod +x upstream-with-python
	# shellcheck disable=SC2034 # for run_both
	local UPSTREAM_PERF=$WORK/upstream-with-python RELEASED_PERF=

	cp "$BENCH_DIR/lib/count.py" .
	timing_heading
	for program in $BENCH_LOADS; do
		compare "$program-dwarf" cat 5 - - script -s count.py
		compare "$program-fp" cat 5 - - script -s count.py
	done
	record_load syscalls -e raw_syscalls:sys_enter,raw_syscalls:sys_exit -m 8M -- \
		dd if=/dev/zero of=/dev/null bs=1 count="$(calculate %d "125000 * $BENCH_SCALE")"
	compare syscalls cat 2 - - script -s count.py
}

compare_scripts
