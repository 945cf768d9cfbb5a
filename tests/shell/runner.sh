# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# perf test: -r runs each test that many times, each in a fresh folder, wherever the tests lie
test_runner_repeats() {
	local tree='a [strange] *tree' status=0

	mkdir -p "$tree/tests/shell"
	cp "$PERF" "$tree/perf"
	cp -R "$PERF_TESTS/shell/lib" "$tree/tests/shell/"
	printf '%s\n' '# fickle' 'test_fickle() {' 'mkdir mine' "echo >>'$PWD/runs'" "((\$(wc -l <'$PWD/runs') != 2))" '}' \
		>"$tree/tests/shell/a.sh"

	"$tree/perf" test -r 3 fickle >out || status=$?
	expect_equal $status 1
	expect_equal "$(sed -n 's/.*fickle : //p' out | xargs)" 'Ok FAILED! Ok'
	expect_equal "$(tail -n 1 out)" '2 passed, 1 failed, 0 skipped'
	expect_error 'runs-per-test must be 1 or more' perf test -r 0
}

# perf test: a workload refuses arguments that it has no use for
test_runner_workload_arguments() {
	expect_error "unexpected argument '2'" perf test -w noploop 0 2
	expect_line err 'Usage: perf test -w noploop \[seconds\]'
	expect_error "'1e99' is not a number from 0" perf test -w recurse 0 1e99
	perf test --list-workloads | sort -c
}
