#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run.sh SCRIPT NAME: runs the function test_NAME of SCRIPT. 'perf test' calls this in an empty
# directory, which is also $HOME, with the binary in $PERF and the tests' folder in $PERF_TESTS.
#
# Any command that fails, fails the test. So that a test cannot pass by accident, it also fails
# - if it never reached one of its checks or loops, other than those under a condition (see unreached.awk);
# - if 'perf' failed where the shell drops the status, as in the argument "$(perf ...)".
set -ETeuo pipefail
shopt -s inherit_errexit nullglob
export LC_ALL=C

readonly TEST_FUNCTION=test_$2 TEST_HOME=$PWD

# Sanitizer reports go to files, so that they count even where the test expects a failure.
export ASAN_OPTIONS="log_path=$PWD/.sanitizer:exitcode=23" UBSAN_OPTIONS="log_path=$PWD/.sanitizer:print_stacktrace=1"
export TSAN_OPTIONS="log_path=$PWD/.sanitizer"

finish() {
	local reports=("$TEST_HOME"/.sanitizer.*)

	((${#reports[@]} == 0)) || { cat "${reports[@]}" && exit 1; }
}

# on_error STATUS PLACE. A perf whose reader has seen enough ends by SIGPIPE, which is no fault.
on_error() {
	echo "$2: status $1 from: $BASH_COMMAND" >&2
	[[ " ${FUNCNAME[*]} " != *" perf "* || $1 == 141 ]] || : >"$TEST_HOME/.perf-failed"
}

trap finish EXIT
trap 'on_error $? "${BASH_SOURCE[0]##*/}:$LINENO"' ERR

# shellcheck source=checks.sh
source "$PERF_TESTS/shell/lib/checks.sh"
# shellcheck source=/dev/null
source "$1"

trap '[[ ${FUNCNAME[0]:-} != "$TEST_FUNCTION" ]] || echo $LINENO >>"$TEST_HOME/.reached"' DEBUG
"$TEST_FUNCTION"
trap - DEBUG

[[ ! -e $TEST_HOME/.perf-failed ]] || fail "perf failed, and the test went on. Add '|| true' where that is meant."
awk -v name="$TEST_FUNCTION" -f "$PERF_TESTS/shell/lib/unreached.awk" "$TEST_HOME/.reached" "$1" >&2 ||
	fail "the test left checks out. One that cannot go on here calls 'skip'."
