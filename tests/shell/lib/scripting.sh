# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests of Python scripts.

export PYTHONDONTWRITEBYTECODE=1
unset PYTHONUNBUFFERED

need_libpython() {
	: >empty.py
	perf script -q -f -i "$PERF_TESTS/fixtures/file.data" -s empty.py 2>err || skip "$(head -n 1 err)"
}

# write_script FILE <BODY: with the usual first lines.
write_script() {
	cat - >"$1.body"
	cat - "$1.body" >"$1" <<-'END'
		import os, sys
		sys.path.append(os.environ['PERF_EXEC_PATH'] + '/scripts/python/Perf-Trace-Util/lib/Perf/Trace')
		from perf_trace_context import *
		from Core import *
		from Util import *
	END
}

# upstream_script ARGS...: with our modules. An upstream that is unpacked beside its own root has its Python there.
upstream_script() {
	local home=${UPSTREAM_PERF%/*}/../root/usr

	[[ -d $home ]] || home=
	PYTHONHOME=$home PERF_EXEC_PATH=$(perf --exec-path) upstream script "$@"
}

# Upstream finds no lines in some position-independent programs.
build_fixed_calls() {
	need_programs gcc
	need_sampling
	gcc -O0 -gdwarf-4 -no-pie "$PERF_TESTS/programs/report-calls.c" -o calls
}

# prints_like_upstream ARGS...
prints_like_upstream() {
	upstream_script "$@" >expected
	perf script -q "$@" >got
	expect_same got expected
}
