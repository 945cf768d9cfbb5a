# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/annotate.sh
source "$PERF_TESTS/shell/lib/annotate.sh"

# Between the two, the program is rebuilt with its functions at other addresses.
record_pair() {
	build_faults
	record_faults 600 400 0
	build_faults -DREBUILT
	record_faults 1500 0 500
}

# diff_faults [OPTION...]: just the known faults, with single blanks.
diff_faults() {
	perf diff -q -s symbol -S split,plain,extra --percentage relative "$@" | sed 's/\[\.\]//; s/  */ /g; s/^ //'
}

# diff: symbols match by name across a rebuild, and the largest change comes first
test_diff_delta() {
	record_pair
	expect_equal "$(diff_faults)" $'40.00% -40.00% plain\n+25.00% extra\n60.00% +15.00% split'
	expect_equal "$(diff_faults -c delta)" $'+25.00% extra\n60.00% +15.00% split\n40.00% -40.00% plain'
	expect_equal "$(diff_faults -b -o 0)" $'60.00% +15.00% split\n40.00% -40.00% plain'
	expect_equal "$(diff_faults perf.data)" "$(diff_faults perf.data.old perf.data)"
}

# diff: ratios, weighted differences, periods and formulas
test_diff_methods() {
	record_pair
	expect_equal "$(diff_faults -c ratio)" $'60.00% 2.500000 split\n40.00% 0.000000 plain\nN/A extra'
	expect_equal "$(diff_faults -c wdiff:2,3)" $'60.00% 3300 split\n1500 extra\n40.00% -800 plain'
	expect_equal "$(diff_faults -p -F | grep split)" '60.00% 600 +15.00% (1500 * 100 / 2000) - (600 * 100 / 1000) 1500 split'
	expect_equal "$(diff_faults -t , | grep split | tr -d ' ')" '60.00,+15.00%,split'
}

# diff: each further file has its column, which can decide the order
test_diff_three_files() {
	record_pair
	record_faults 100 900 0 -o third.data
	expect_equal "$(diff_faults -c delta -o 2 perf.data.old perf.data third.data)" \
		$'40.00% -40.00% +50.00% plain\n+25.00% extra\n60.00% +15.00% -50.00% split'
	perf diff perf.data.old perf.data third.data >out
	expect_line out '^#  \[2\] third.data'
	expect_line out '^# Baseline/0  Delta Abs/1  Delta Abs/2  Shared Object +Symbol'
}

# diff: it has report's keys and filters
test_diff_keys_and_filters() {
	record_pair
	perf diff -s comm >out
	expect_line out '^   100.00%     \+0.00%  faults'
	perf diff -s srcline -S split --percentage relative >out
	expect_line out '^    75.00%     \+0.00%  faults.c:[0-9]+$'
	perf diff -d faults -C faults >out
	expect_no_line out 'libc|Shared Object'
	expect_equal "$(perf diff -q -C other)" ''
	expect_equal "$(diff_faults --time 0%-100%:0%-100%)" "$(diff_faults)"
	expect_error 'perf.data has no samples' perf diff --time 0%-100%:1,2
}

# diff: only what sampling could explain is marked as noise
test_diff_marks() {
	stay_on_one_cpu
	build_faults
	record_faults 1000 1000 0 -c 10
	record_faults 1000 1040 1000 -c 10
	diff_faults -c wdiff:1,1 >out
	expect_same out - <<<$'1000 extra\n50.00% 40~ plain\n50.00% 0~ split'
	perf diff -c ratio >out
	expect_line out '^# ~ is within sampling noise'
	perf diff -c ratio --no-noise >out
	expect_no_line out '~'
	perf diff -c ratio -t , >out
	expect_no_line out '~'
}

# diff: events are paired, and those without a partner are reported
test_diff_events() {
	build_faults
	record_faults 400 0 0 -e minor-faults:u
	record_faults 400 0 0
	perf diff >out 2>err
	expect_line err 'perf.data has no samples of minor-faults:u'
	expect_line out "^# Event 'minor-faults:u'"
	perf diff perf.data perf.data.old >out 2>err
	expect_line err 'minor-faults:u of perf.data.old is left out'

	perf record -q -e minor-faults:u -c 1 ./faults 400 0 0
	expect_error "none of the baseline's events" perf diff
}

# diff: bad requests get a reason
test_diff_errors() {
	expect_error 'perf.data.old' perf diff
	expect_error 'two weights' perf diff -c wdiff:1
	expect_error 'cannot sort by file 2' perf diff -o 2
	expect_error '3 parts for 2 files' perf diff --time 1,2:3,4:5,6
}

# diff: its tables are upstream's
test_diff_like_upstream() {
	local options

	need_upstream
	build_faults
	record_faults 600 400 0
	record_faults 1500 100 0
	for options in '-c ratio -F' '-c wdiff:1,2 -p' '-c delta -t ,' '-c delta perf.data.old perf.data perf.data'; do
		# shellcheck disable=SC2086
		upstream diff -S split,plain $options | tr -s ' .' >expected
		# shellcheck disable=SC2086
		perf diff -S split,plain $options | tr -s ' .' >out
		expect_same out expected
	done
}

# diff: a compiler's copies of a function match, and keep their name where it is the same
test_diff_clones() {
	need_programs objcopy
	build_faults
	objcopy --redefine-sym split=split.constprop.0 --redefine-sym plain=plain.part.0 faults
	record_faults 600 400 0
	build_faults -DREBUILT
	objcopy --redefine-sym split=split.constprop.1.isra.0 --redefine-sym plain=plain.part.0 \
		--redefine-sym extra=split.part.2.cold faults
	record_faults 1500 400 100
	perf diff -q -c wdiff:1,1 -s symbol | awk '/split|plain/ { print $(NF - 2), $NF }' >out
	expect_same out - <<<$'900 split\n100 split.part.2.cold\n0 plain.part.0'
}
