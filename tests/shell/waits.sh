# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/pages.sh
source "$PERF_TESTS/shell/lib/pages.sh"
# shellcheck source=lib/screen.sh
source "$PERF_TESTS/shell/lib/screen.sh"

# waits: their total, count, 99th percentile and maximum
test_wait_times() {
	{ seq 200 | awk '{ print "app 1", 300 * $1, $1 * 1000000, "main;lock" }' && echo 'log 2 70000 5000000 main;write'; } |
		write_stacks perf.data offcpu-time
	perf report --waits | tr -s ' ' >out
	expect_same out - <<-EOF
		# 201 waits, 20105.000 ms in all
		#
		# Total ms Count p99 ms Max ms State Command Symbol
		 20100.000 200 198.000 200.000 blocked app [k] lock
		 5.000 1 5.000 5.000 blocked log [k] write
	EOF
	expect_equal "$(perf report --waits -q -s tid --comms log -t , | tr -d ' ')" 5.000,1,5.000,5.000,blocked,2:log
	expect_error 'cannot be used with --critical-path' perf report --waits --critical-path
	write_stacks perf.data offcpu-time <<<'=app 1 9 1 main'
	expect_line <(perf report --waits -t ,) ",'=app"
	write_stacks perf.data <<<'=app 1 0 1 main'
	expect_line <(perf diff -t , -s comm perf.data perf.data) ",'=app"
	expect_error 'Record with --off-cpu' perf report --waits
}

# waits: every reader cuts them to the ranges of --time
test_waits_in_ranges() {
	local ranges='1.2,1.3 1.25,1.4 1.9,5'

	write_stacks perf.data offcpu-time <<<'app 1 1000 1000000000 main;sleep'
	expect_equal "$(perf script -F time,period --time "$ranges" | xargs)" '1.400000: 200000000 2.000000: 100000000'
	expect_equal "$(perf report -q -F period,comm --no-children -g none --time "$ranges" | xargs)" '300000000 app'
	expect_equal "$(perf data convert --to-folded - --time "$ranges" | awk '{ print $NF }')" 300000000
	perf flamegraph -q --time 1.5,1.6
	expect_equal "$(page_data flamegraph.html '[(r["period"], r["start"]) for r in data["recordings"]]')" '[(100000000, 1500000000)]'
}

# waits: the browser switches to wall-clock time, and shows how long they took
test_waits_browser() {
	need_sampling
	need_screen
	perf record -q --off-cpu sleep 0.05
	open_screen 120 30 "$PERF" report -q --no-children
	see '^Samples: '
	press w
	see '\[blocked\]'
	press W
	see 'Total ms +Count' ' blocked +sleep '
	press Escape w
	see_no '\[blocked\]'
	press q
	expect_end 0
}
