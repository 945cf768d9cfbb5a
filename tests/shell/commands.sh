# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# commands: each is listed by help and answers -h
test_commands_help() {
	local command

	perf help >list
	for command in $(perf --list-cmds); do
		expect_line list "^   $command +[A-Z]"
		perf "$command" -h >usage
		expect_line usage "^ Usage: perf $command "
	done
}

# commands: a mistyped one gets a suggestion, and one that we lack says so
test_commands_unknown() {
	expect_error "Did you mean 'version'" perf verison
	expect_error "'frobnicate' is not a perf command" perf frobnicate
	expect_error "'perf c2c' is not supported" perf c2c
	expect_error "unknown option '--frobnicate'" perf --frobnicate
}

# commands: version lists the build options in upstream's layout
test_commands_version() {
	perf version --build-options >out
	expect_line out '^perf version [0-9]+\.[0-9]+'
	expect_line out '^         libtraceevent: \[ on  \]  # HAVE_LIBTRACEEVENT$'
	perf -vv | expect_same out -
}

# commands: a failed write to standard output is an error
test_commands_full_output() {
	local status=0

	perf version >/dev/full 2>err || status=$?
	expect_equal $status 1
	expect_line err 'No space left on device'
}

# perf test: selects, skips and sums up
test_runner_summary() {
	perf test list cursor >out
	expect_line out '^ *[0-9]+: cursor: '
	perf test cursor_overrun cursor_swap -s cursor_swap >out
	expect_line out ': Ok$'
	expect_line out ': Skip \(user override\)$'
	expect_equal "$(tail -n 1 out)" '1 passed, 0 failed, 1 skipped'
	expect_error "no test matches 'no such thing'" perf test 'no such thing'
	expect_error "Did you mean 'noploop'" perf test -w nooploop
}

# perf test: a failing test fails the run, and shows its output
test_runner_failure() {
	local status=0

	mkdir -p tree/tests/shell
	cp "$PERF" tree/perf
	cp -R "$PERF_TESTS/shell/lib" tree/tests/shell/
	printf '%s\n' '# doomed' 'test_doomed() {' 'echo last words' 'false' 'echo not reached' '}' >tree/tests/shell/a.sh

	tree/perf test doomed >out || status=$?
	expect_equal $status 1
	expect_line out 'doomed : FAILED!$'
	expect_line out 'last words'
	expect_no_line out 'not reached'
	expect_equal "$(tail -n 1 out)" '0 passed, 1 failed, 0 skipped'
}

# refcnt: the debugger lists a leaked object with its gets and puts
test_refcnt_debugger() {
	local status=0

	is_built_with refcnt-debug || skip "needs a build with REFCNT_DEBUG=1"
	perf test -w leak 2>err || status=$?
	expect_equal $status 23
	expect_line err '^refcnt: unreclaimed decoy at 0x[0-9a-f]+, count 1$'
	expect_equal "$(grep -A 2 -x '  get x3' err | awk '{ printf "%s ", $1 }')" 'get leak_get workload_leak '
	expect_equal "$(grep -A 2 -x '  put x3' err | awk '{ printf "%s ", $1 }')" 'put leak_put workload_leak '
	expect_line err '^      workload_leak \(leak\.c:[0-9]+\)$'
	expect_line err '^refcnt: 1 unreclaimed in all$'
}

# commands: closed standard descriptors are not mistaken for files that perf opens
test_commands_closed_descriptors() {
	need_sampling
	"$PERF" record -N -o perf.data -- "$PERF" test -w noploop 0.02 <&- >&- 2>&-
	perf script -F ip,sym >out
	expect_line out workload_noploop
	# shellcheck disable=SC2016
	expect_error 'cannot write the output' bash -c '"$PERF" script >&-'
}
