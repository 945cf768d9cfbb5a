#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run.sh SCRIPT NAME: runs the function test_NAME of SCRIPT. 'perf test' calls this in an empty
# directory, which is also $HOME, with the binary in $PERF and the tests' folder in $PERF_TESTS.
# Any command that fails, fails the test.
set -Eeuo pipefail
shopt -s inherit_errexit nullglob
export LC_ALL=C

# Sanitizer reports go to files, so that they count even where the test expects a failure.
export ASAN_OPTIONS="log_path=$PWD/.sanitizer:exitcode=23" UBSAN_OPTIONS="log_path=$PWD/.sanitizer:print_stacktrace=1"
export TSAN_OPTIONS="log_path=$PWD/.sanitizer"

finish() {
	local reports=("$HOME"/.sanitizer.*)

	((${#reports[@]} == 0)) || { cat "${reports[@]}" && exit 1; }
}
trap finish EXIT
trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: status $? from: $BASH_COMMAND" >&2' ERR

# shellcheck source=checks.sh
source "$PERF_TESTS/shell/lib/checks.sh"
# shellcheck source=/dev/null
source "$1"
"test_$2"
