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
	expect_line out '^stage-[a-z]+:[0-9]+: runnable for '
	expect_between "$(sed -n '1s/.* runnable for //p' out | nanoseconds)" $((worst * 99 / 100)) $((worst * 101 / 100))
	expect_line out "^$name:[0-9]+: process [0-9]+ · running "
	expect_line out '^0$'
	tail -n 3 out | nanoseconds | sort -c -n -r -u
}

# A function of the page's: how many pixels in that row of the canvas, between these parts of the time, have a colour.
COUNT_PIXELS='((y, from, to, rgb) => {
	const canvas = document.getElementById("lanes"), x = (part) => Math.round(220 + part * (canvas.width - 220));
	const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
	copy.drawImage(canvas, 0, 0);
	const row = copy.getImageData(x(from), y, x(to) - x(from), 1).data;
	return row.filter((_, i) => i % 4 == 0 && rgb.every((value, k) => Math.abs(row[i + k] - value) < 8)).length;
})'
COUNT_PIXELS=${COUNT_PIXELS//$'\n'/}
SETTLED='new Promise((done) => setTimeout(() => done(location.hash), 400))'
# What the page's timer does if it fires after the user has changed the address, and before the page is told so.
WRITE_OLD_VIEW='history.replaceState(null, "", "#task=7")'

check_explanations() {
	perf test -w scheduling 64
	perf sched timeline -q
	browse timeline.html >out <<-EOF
		print #summary
		eval "unknown " + $COUNT_PIXELS(30, 0.65, 0.85, [217, 201, 138])
		keys n
		print #status
		print .holders h3, .holders tr, .wakers tr, .migrations tr
		eval $SETTLED
		keys u
		print #status
		print .wakees tr
		keys 0 /
		type rare[7/7]
		keys Enter ArrowDown
		eval "runs " + $COUNT_PIXELS(34, 0, 1, [76, 184, 114])
		eval [location.hash = "filter=victim%3A20&task=20&at=100.022000000&time=100.01,100.03", $WRITE_OLD_VIEW][0]
		eval $SETTLED
		print #status, #range
		keys ArrowDown
		print #details h2
		size 480 720
		keys 0 n
		eval $SETTLED
		reload
		print #details h2
		eval "cut:"
		cut #status, #range, #legend, nav, #details h3
		eval "width " + document.documentElement.scrollWidth
	EOF
	expect_line out '^129 tasks on 64 CPUs · 40.010 ms · 1 migration$'
	expect_between "$(sed -n 's/^unknown //p' out)" 100 1000 "the pixels of missing events"
	expect_line out '^victim:20: runnable for 21.000 ms · woken by waker:10 · on CPU 0 20.000 ms behind waker:10 75.0%, hog:30 25.0% · on CPU 1 1.000 ms behind <brief>:40 100.0%$'
	expect_line out '^Queued on CPU 0 for 20.000 ms'
	expect_line out '^5.000 ms 25.0% hog:30$'
	expect_line out '^100.021000 0 → 1$'
	expect_line out '^#time=100\.0+,100\.04[0-9]+&task=20&at=100.001000000$|^#task=20&at=100.001000000$'
	expect_line out '^waker:10: running on CPU 0 for 16.000 ms'
	expect_line out '^1 100.0% victim:20$'
	expect_between "$(sed -n 's/^runs //p' out)" 300 1000 "the pixels of the rare task's 400 runs"
	expect_line out '^victim:20: running on CPU 1 for 3.000 ms'
	expect_line out '^20.000 ms on view$'
	expect_line out '^waker:10$'
	expect_line <(tail -n 3 out | xargs) '^victim:20 cut: width (480|500)$' # Firefox's window gets no narrower

	perf sched timeline -q --time 100.002,100.021999
	browse timeline.html >out <<<$'keys n\nprint #status'
	expect_line out '^victim:20: runnable for 21.000 ms · woken by waker:10 · on CPU 0 20.000 ms behind waker:10 70.0%'
}

# sched: on 64 CPUs, the timeline tells who held up the worst wait, leads to its waker, and keeps its view in the address
test_timeline_explains() {
	need_chromium
	check_explanations
}

# sched: the timeline does the same in Firefox
test_timeline_in_firefox() {
	use_firefox
	check_explanations
}

# timechart: it draws each CPU and task, with missing events, highlights and names as text
test_timechart() {
	need_programs python3
	perf test -w scheduling
	perf timechart --highlight hog 2>err
	expect_line err 'Written 0.0 seconds of trace to output.svg'
	python3 -c 'import xml.etree.ElementTree as xml
for bar in xml.parse("output.svg").iterfind("{*}rect[{*}title]"):
	print(bar.get("class"), bar.findtext("{*}title"))' >bars
	expect_line bars '^runnable victim:20: runnable for 21.000 ms from 100.001000$'
	expect_line bars '^highlighted hog:30: running '
	expect_line bars '^running <brief>:40: running for 22.000 ms'
	expect_line bars '^unknown no events: unknown for 10.000 ms from 100.025000$'

	perf timechart -T -p victim -p 10 -w 500 -o - >out 2>err
	expect_equal "$(sed -n 's/.*class="name".*">\(.*\)<.*/\1/p' out | xargs)" 'waker:10 victim:20'
	expect_line out 'class="wakeup"'
	expect_error 'no task has such' perf timechart -p nobody
	expect_error 'width must be' perf timechart -w 10
	expect_error 'perf.data' perf timechart -o perf.data
}

# timechart: record makes what it draws
test_timechart_record() {
	need_tracepoints
	perf timechart record -o chart.data sleep 0.02 2>err
	perf timechart -i chart.data -p sleep 2>err
	expect_line output.svg '>sleep:[0-9]+: sleeping for '
}

# nanoseconds: of the length of time that each line starts with.
nanoseconds() {
	awk '{ printf "%.0f\n", $1 * ($2 == "s" ? 1e9 : $2 == "ms" ? 1e6 : $2 == "ns" ? 1 : 1e3) }'
}
