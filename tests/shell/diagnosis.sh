# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# build_app [OPTION...]
build_app() {
	need_sampling
	need_programs gcc
	gcc -pthread -o app "$PERF_TESTS/programs/stacks.c" "$@"
}

record_app() {
	perf record -q -N -e cpu-clock:u -F 2000 -o perf.data "$@" ./app 0.02
}

# expect_told REGEX: report and script both say it, and -q silences them.
expect_told() {
	local command

	for command in 'report --stdio' script; do
		# shellcheck disable=SC2086
		perf $command >/dev/null 2>err
		expect_line err "$1"
		# shellcheck disable=SC2086
		perf $command -q >/dev/null 2>quiet
		expect_equal "$(<quiet)" ''
	done
}

# diagnosis: a program without frame pointers is named, and a whole profile says nothing
test_diagnosis_frame_pointers() {
	build_app -O2 -fomit-frame-pointer
	record_app -g
	expect_told '^perf: [0-9]+% of stacks end early: there are no frame pointers in .*/app'
	expect_line err '^      Record with --call-graph auto, or compile with -fno-omit-frame-pointer\.$'

	gcc -O0 -x c -o whole - <<-'END'
		#include <time.h>
		void spin(void) { for (volatile int i = 0; i < 10000000; i++); }
		int main(void) { while (clock() < CLOCKS_PER_SEC / 5) spin(); }
	END
	perf record -q -N -e cpu-clock:u -F 1000 -g -o perf.data ./whole
	perf report --stdio >/dev/null 2>err
	expect_equal "$(<err)" ''
}

# diagnosis: stacks that are deeper than the dump, or than the kernel walks
test_diagnosis_deep() {
	need_sampling
	perf record -q -N -e cpu-clock:u --call-graph dwarf,1024 -o perf.data "$PERF" test -w recurse 0.1 3000
	expect_told '% of stacks end early: they are deeper than the stack dump$'
	perf record -q -N -e cpu-clock:u --call-graph fp,20 -o perf.data "$PERF" test -w recurse 0.1 3000
	expect_told '% of stacks end early: they have more frames than the kernel walks$'
}

# diagnosis: code without unwind tables
test_diagnosis_no_tables() {
	build_app -O2 -fomit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables
	record_app --call-graph dwarf
	expect_told '% of stacks end early: there are no unwind tables for code in .*/app$'
}

# diagnosis: speaks only of the samples that the filters leave
test_diagnosis_filters() {
	local command

	build_app -O2 -s -fomit-frame-pointer
	perf record -q -N -g -e cpu-clock:u -F 2000 -- sh -c "./app 0.02; '$PERF' test -w noploop 0.1"
	for command in report script; do
		perf $command --comms app >out 2>err
		expect_line err '% of samples have no name: .*/app'
		perf $command --comms "${PERF##*/}" >out 2>err
		expect_no_line err /app
		perf $command --dsos "${PERF##*/}" >out 2>err
		expect_no_line err 'no name'
	done
}

# diagnosis: a stripped, rebuilt or missing program
test_diagnosis_objects() {
	build_app -O2 -s
	record_app --call-graph dwarf
	expect_told '% of samples have no name: the symbols were stripped from .*/app'
	expect_no_line err 'end early'

	build_app -O1
	expect_told '% of samples have no name: the recorded build of .*/app is gone$'
	expect_line err '% of stacks end early: the recorded build of .*/app is gone, and unwinding needs it$'

	rm app
	expect_told '% of samples have no name: cannot find .*/app$'
}
