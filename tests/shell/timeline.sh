# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/pages.sh
source "$PERF_TESTS/shell/lib/pages.sh"

# sched: the timeline page leads to the worst latency that latency finds, zooms, and keeps names as text
test_timeline_page() {
	local name='<img src=x>' worst

	need_tracepoints
	need_chromium
	cp "$(type -P sleep)" "$name"
	perf sched record -q -- sh -c "'./$name' 0.01; '$PERF' test -w pipeline 5"
	perf sched timeline 2>err
	expect_line err 'wrote timeline.html'
	browse timeline.html >out <<-EOF
		keys /
		type ^stage-
		click #latencies 50% 10
		print #status
		keys 0 /
		type $name
		keys Enter ArrowDown
		print #status
		eval document.images.length
		scheme dark
		hover #lanes 50% 30
		print #range
		keys +
		print #range
		drag #lanes 300 10 400
		print #range
	EOF

	worst=$(perf sched latency -q -p | awk -F '|' '/^  stage-/ { print $5 }' | nanoseconds | sort -n | tail -n 1)
	expect_line out '^stage-[a-z]+ [0-9]+: runnable for '
	expect_between "$(sed -n '1s/.* runnable for //p' out | nanoseconds)" $((worst * 99 / 100)) $((worst * 101 / 100))
	expect_line out "^$name [0-9]+: process [0-9]+ · running "
	expect_line out '^0$'
	tail -n 3 out | nanoseconds | sort -c -n -r -u
}

# nanoseconds: of the length of time that each line starts with.
nanoseconds() {
	awk '{ printf "%.0f\n", $1 * ($2 == "s" ? 1e9 : $2 == "ms" ? 1e6 : $2 == "ns" ? 1 : 1e3) }'
}
