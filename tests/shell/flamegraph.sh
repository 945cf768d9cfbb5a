# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/pages.sh
source "$PERF_TESTS/shell/lib/pages.sh"

draw_boxes() {
	perf flamegraph -q -o out.svg "$@"
	boxes out.svg | cut -d ' ' -f 2- >out
}

# flamegraph: the widths of a picture are sums of periods, in each view
test_flamegraph_svg() {
	write_small
	draw_boxes
	expect_same out - <<-EOF
		all: 100.00%, period 1000, 5 samples
		main: 85.00%, period 850, 4 samples
		start: 15.00%, period 150, 1 sample
		parse: 60.00%, period 600, 3 samples
		emit: 25.00%, period 250, 1 sample
		copy: 15.00%, period 150, 1 sample
		lex: 30.00%, period 300, 1 sample
		copy: 25.00%, period 250, 1 sample
		parse: 20.00%, period 200, 1 sample
		lex: 20.00%, period 200, 1 sample
	EOF
	expect_line out.svg '^<title>perf.data</title>'
	expect_line out.svg '>emit: .*<rect x="717.6" y="90" width="293.00"'
	draw_boxes --inverted
	expect_line out '^lex: 50.00%'
	expect_line out '^copy: 40.00%'
	draw_boxes --threads
	expect_line out '^helper 11: 15.00%'
}

# flamegraph: each filter leaves what it leaves of report
test_flamegraph_filters() {
	local filter

	write_small
	for filter in -q '--comms helper' '--tid 10' '--pid 11' '-S lex,copy' '--symbol-filter le' '--time 1.1,1.9' '-p ^(emit|lex)'; do
		# shellcheck disable=SC2086
		perf flamegraph $filter 2>err
		# shellcheck disable=SC2086
		expect_equal "$(page_data flamegraph.html 'sum(data["recordings"][0]["cells"][4::6])')" \
			"$(perf report -q --stdio --no-children -g none -F period,sym -x $filter | awk '{ sum += $1 } END { print sum }')" \
			"the period with $filter"
	done
}

# flamegraph: a comparison colours frames by how their share changed
test_flamegraph_baseline() {
	write_small
	write_stacks before.data <<-EOF
		app 20 0 200 main;parse;lex
		app 20 1 1500 main;emit;copy
		helper 21 2 300 start;copy
	EOF
	perf flamegraph -q --baseline before.data -o out.svg
	boxes out.svg >out
	expect_line out '^more. parse: 60.00%.*was 10.00%'
	expect_line out '^less. emit: 25.00%.*was 75.00%'
	expect_line out '^same. start: 15.00%.*was 15.00%'

	need_chromium
	perf flamegraph -q --baseline before.data
	browse flamegraph.html >out <<-EOF
		print #functions tr:first-child
		size 480 700
		cut #functions td
		keys a b ArrowDown ArrowDown
		cut #functions td
		print #functions tr:first-child, #status
	EOF
	expect_same out - <<-EOF
		−50.00% −50.00% copy
		−1.40 µs −1.40 µs copy
		emit: 75.00% · 1.50 µs · 1 sample
	EOF
}

# flamegraph: records a command, and draws its inlined functions and source lines
test_flamegraph_command() {
	local status=0

	need_sampling
	need_programs cc python3
	cc -O0 -g -o calls "$PERF_TESTS/programs/report-calls.c"
	perf flamegraph -e page-faults/period=1/u -- ./calls 2>err
	expect_line err 'wrote flamegraph.html'
	expect_equal "$(page_data flamegraph.html 'data["title"]')" calls
	expect_equal "$(page_data flamegraph.html 'data["recordings"][0]["period"]')" \
		"$(perf report --stdio | awk '/^# Event count/ { print $NF }')"

	# A busy machine can lose some of a burst of stack dumps, but the ring holds all of these chains.
	perf flamegraph -q -e page-faults/period=1/u --call-graph fp -S leaf,recursive,host --inverted -o out.svg ./calls
	boxes out.svg >out
	expect_line out '^user. inlined touch \(inlined\): 100.00%, period 1000,'
	expect_line out '^user. leaf: 60.00%'

	perf flamegraph -q -e page-faults/period=1/u -o failed.svg -- sh -c 'exit 3' || status=$?
	expect_equal "$status" 3
	[[ -s failed.svg ]]

	need_chromium
	perf flamegraph -q -i perf.data.old -S leaf,recursive,host --inverted --source
	browse flamegraph.html >out <<-EOF
		hover #graph 50% 30
		print #tooltip
		click #graph 50% 30
		print #source .sampled, #functions tr:first-child, #inlineNote
		keys Escape l
		print #functions tr:first-child
	EOF
	expect_line out '^100.00% [0-9]+ .*the line that faults'
	expect_line out '^100.00% 100.00% touch$'
	expect_line out 'Fold inlined'
	expect_line out '^60.00% 60.00% leaf$'
	expect_line out "^touch .* inlined · calls 100% at .*report-calls.c:$(
		grep -n 'the line that faults' "$PERF_TESTS/programs/report-calls.c" | cut -d : -f 1)$"
}

# flamegraph: a command that is interrupted is still drawn
test_flamegraph_interrupted() {
	local status=0

	need_sampling
	perf flamegraph -q -e page-faults/period=1/u -o out.svg -- sh -c 'kill -TERM $$' 2>err || status=$?
	expect_equal "$status" 143
	expect_line out.svg '>all: 100.00%'
}

# flamegraph: --wall draws waiting as frames of its own kind
test_flamegraph_wall() {
	local elapsed

	need_sampling
	need_root
	need_programs python3
	timed perf flamegraph -q --wall -o out.svg -- sleep 0.2
	boxes out.svg >out
	expect_line out '^kernel. '
	expect_line out '^waiting. \[blocked\]: '
	expect_line out "^same0 all: 100.00%, period $(perf report -q --stdio --wall --no-children -g none -F period,comm |
		awk '{ sum += $1 } END { print sum }'),"

	# The sleep is spread over the slices that it fills.
	perf flamegraph -q --wall
	expect_between "$(page_data flamegraph.html '[max(n for n, p in zip(r["cells"][3::6], r["cells"][4::6])
		if p == n * r["sliceLength"]) * r["sliceLength"] / 1e9 for r in data["recordings"]][0]')" 0.1 "$elapsed"
}

# flamegraph: draws one event of several, and says so
test_flamegraph_events() {
	need_programs python3
	python3 "$PERF_TESTS/programs/write-recording.py" little file perf.data
	perf flamegraph 2>err
	expect_line err 'drawing only first'
	expect_line err 'another event: second'
	perf flamegraph -q -e second -o - >page.html
	expect_equal "$(page_data page.html 'data["recordings"][0]["event"]')" second
	expect_error 'has: first, second' perf flamegraph -e third
}

# flamegraph: a failure leaves an earlier picture as it was, and damage does not stop a new one
test_flamegraph_failures() {
	write_small
	echo earlier >flamegraph.html
	expect_error 'missing.data' perf flamegraph -i missing.data
	expect_error 'missing.data' perf flamegraph --baseline missing.data
	expect_error 'the filters leave no samples' perf flamegraph --comms nobody
	expect_error 'neither .html nor .svg' perf flamegraph -o perf.data
	expect_error 'cannot create nowhere/out.svg' perf flamegraph -o nowhere/out.svg -- touch ran
	expect_error 'not both' perf flamegraph -i perf.data -- touch ran
	expect_error 'replace the baseline' perf flamegraph -b perf.data -- touch ran
	expect_error 'would be mixed' perf flamegraph -o - -- touch ran
	expect_error 'need a command' perf flamegraph -F 99
	expect_error 'Record with --off-cpu' perf flamegraph --wall
	expect_equal "$(echo flamegraph.* ran*) $(<flamegraph.html)" "flamegraph.html earlier"

	truncate -s -8 perf.data
	expect_error 'wrote flamegraph.html' perf flamegraph
	expect_equal "$(page_data flamegraph.html 'data["recordings"][0]["period"]')" 850
}

# flamegraph: the page's sums for many random stacks are those of a plain count
test_flamegraph_random() {
	need_chromium
	awk 'BEGIN {
		srand(1)
		for (i = 0; i < 20000; i++) {
			for (stack = "f0"; rand() < 0.85;)
				stack = stack ";f" int(rand() * 30)
			print "app", 1 + int(rand() * 4), i, 1 + int(rand() * 1000), stack
		}
	}' >samples
	write_stacks perf.data <samples
	awk '{
		split("", seen)
		for (i = depth = split($5, names, ";"); i; i--)
			if (!seen[names[i]]++)
				total[names[i]] += $4
		self[names[depth]] += $4
		all += $4
	} END {
		for (view = 0; view < 2; view++)
			for (name in total)
				printf "%.2f%% %.2f%% %s\n", 100 * self[name] / all, 100 * total[name] / all, name
	}' samples | sort >expected
	perf flamegraph -q
	browse flamegraph.html <<<$'print #functions tr\nkeys i t\nprint #functions tr' | sort >out
	expect_same out expected
}

# flamegraph: names with markup, quotes, newlines or bad UTF-8 stay text
test_flamegraph_hostile_names() {
	local title=$'</title><script>alert(1)</script>\n\xff'

	write_stacks perf.data <<-'EOF'
		<!--<script>%0a 1 0 3 </script><script>alert(1)</script>;<img%20src=x%20onerror=alert(1)>
		]]>&amp%3b 2 1 2 "'\%3b%0a%ff%ef%bf%be
	EOF
	draw_boxes --threads --title "$title"
	expect_same out - <<-'EOF'
		all: 100.00%, period 5, 2 samples
		<!--<script>\n 1: 60.00%, period 3, 1 sample
		]]>&amp; 2: 40.00%, period 2, 1 sample
		</script><script>alert(1)</script>: 60.00%, period 3, 1 sample
		"'\;\n\xff\xef\xbf\xbe: 40.00%, period 2, 1 sample
		<img src=x onerror=alert(1)>: 60.00%, period 3, 1 sample
	EOF
	perf flamegraph -q --threads --title "$title"
	expect_no_line flamegraph.html '<script>|<img|<!--'

	need_chromium
	browse flamegraph.html >out <<-EOF
		hover #graph 10% 70
		keys ArrowDown
		hover #graph 10% 50
		print #title, #status, #tooltip b
		eval document.scripts.length + document.images.length
	EOF
	expect_same out - <<-'EOF'
		</title><script>alert(1)</script>\n\xff
		<!--<script>\n 1: 60.00% · 3 ns · 1 sample
		</script><script>alert(1)</script>
		2
	EOF
}

# flamegraph: a picture goes through a link, and never over its recording
test_flamegraph_output_files() {
	need_sampling
	perf record -q -N -g -e cpu-clock:u "$PERF" test -w noploop 0.02
	expect_error 'is the recording itself' perf flamegraph --format svg -o perf.data
	touch target
	ln -s target link.svg
	perf flamegraph -q -e clock -o link.svg
	expect_line target '</svg>'
}
