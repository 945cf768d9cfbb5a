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

# run_own_test <BODY: runs a test with these lines as its body, and prints the result.
run_own_test() {
	if [[ ! -d tree ]]; then
		mkdir -p tree/tests/shell
		cp "$PERF" tree/perf
		cp -R "$PERF_TESTS/shell/lib" tree/tests/shell/
	fi
	{ printf '# own\ntest_own_body() {\n' && sed 's/^/\t/; s/  /\t/g' && echo '}'; } >tree/tests/shell/a.sh
	tree/perf test own_body || true
}

# perf test: a test fails if it leaves a check out, compares nothing with nothing, or loses a failure of perf
test_runner_guards() {
	run_own_test >out <<<$'for file in none*; do\n  expect_line "$file" x\ndone'
	expect_line out 'line 3: this loop never went round'
	run_own_test >out <<<$'true | while read -r _; do\n  false\ndone'
	expect_line out 'this loop never went round'
	run_own_test >out <<<$'for word in a b; do\n  [[ $word == c ]] || continue\n  [[ $word ]] || fail empty\ndone'
	expect_line out 'line 5: this check never ran'
	run_own_test >out <<<$'false || return 0\nexpect_equal 1 2'
	expect_line out 'this check never ran: expect_equal 1 2'
	run_own_test >out <<<$'true >out\ntrue | expect_same out -'
	expect_line out 'both empty'
	run_own_test >out <<<$'expect_equal "$(perf report | wc -l)" 0'
	expect_line out 'perf failed, and the test went on'
	expect_line out ': FAILED!$'

	run_own_test >out <<<$'if false; then\n  expect_equal 1 2\nfi\necho a | while read -r word; do\n  expect_equal "$word" \\\n    a\ndone'
	expect_line out ': Ok$'
}

# perf test: the run ends with the tests that failed, and why
test_runner_lists_failures() {
	run_own_test >out <<<$'echo noise\nprintf "a\\nb\\n" >two\nexpect_line two c'
	expect_same <(tail -n 3 out | sed 's/^Test [0-9]* /Test /') - <<-END
		Test failed: own
		     | FAIL: no line of two matches 'c':
		0 passed, 1 failed, 0 skipped
	END
	run_own_test >out <<<$'echo noise\necho last words\nexit 1'
	expect_equal "$(tail -n 2 out | head -n 1)" '     | last words'
}

# perf test: each test's time follows its result on a terminal, and otherwise goes to standard error
test_runner_times() {
	local elapsed

	timed run_own_test >out 2>err <<<'sleep 0.2'
	expect_equal "$(sed 's/^ *[0-9]*: //' out)" $'own : Ok\n1 passed, 0 failed, 0 skipped'
	expect_line err '^ +test [0-9]+ took [0-9.]+ s, and [0-9.]+ s of CPU time$'
	expect_between "$(awk '{ print $4 - 0.005 }' err)" 0.19 "$elapsed"
	expect_between "$(awk '{ print $7 }' err)" 0 0.19

	need_programs script
	script -qec 'tree/perf test own_body' /dev/null >out
	expect_line out 'own : Ok  [0-9]+\.[0-9]{2} s'
	expect_no_line out took
}

# perf test: a workload refuses arguments that it has no use for
test_runner_workload_arguments() {
	expect_error "unexpected argument '2'" perf test -w noploop 0 2
	expect_line err 'Usage: perf test -w noploop \[seconds\]'
	expect_error "'1e99' is not a number from 0" perf test -w recurse 0 1e99
	perf test --list-workloads | sort -c
}
