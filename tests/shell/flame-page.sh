# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The flame graph's page, by what a person sees. In each list of steps, a line that starts with = is what they see.
# shellcheck source=lib/pages.sh
source "$PERF_TESTS/shell/lib/pages.sh"

expect_seen() {
	cat >steps
	grep -v '^= ' steps | browse flamegraph.html >out
	sed -n 's/^= //p' steps | expect_same out -
}

# The steps on the page of write_small.
zoom_and_search() {
	cat <<-EOF
		print #functions tr
		= 50.00% 50.00% lex
		= 40.00% 40.00% copy
		= 10.00% 60.00% parse
		= 0.00% 85.00% main
		= 0.00% 25.00% emit
		= 0.00% 15.00% start
		click #graph 30% 50
		print #status, #functions tr:first-child, #name
		= parse
		= 50.00% 50.00% lex
		= parse: 60.00% · 600 ns · 3 samples
		keys /
		type LEX|lex
		print #matched
		= no match
		click #isPattern 50% 50%
		print #matched
		= 83.33% of the zoom matched
		keys Escape r /
		type main
		print #matched
		= 100.00% of the zoom matched
		keys Escape Escape /
		type parse
		keys Enter n
		print #matched, #status
		= 60.00% matched
		= parse: 60.00% · 600 ns · 3 samples
		keys 0 ArrowDown ArrowDown ArrowRight Enter
		print #status
		= emit: 25.00% · 250 ns · 1 sample
		keys 0 i ArrowDown ArrowRight
		print #status
		= copy: 40.00% · 400 ns · 2 samples
		scheme dark
		drag #strip 50% 50% 100%
		print #functions tr:first-child
		= 100.00% 100.00% copy
		keys 0 + [
		print #status
		= all: 100.00% · 600 ns · 3 samples
		click #functions 50% 10
		print #matched
		= 83.33% matched
		keys 0 i
	EOF
}

keep_the_view() {
	cat <<-EOF
		click #graph 30% 50
		click #inverted 50% 50%
		print #limits, #status
		= stacks through parse ×
		= all: 60.00% · 600 ns · 3 samples
		click #inverted 50% 50%
		drag #strip 50% 50% 100%
		print #status
		= parse: no samples in this range or task
		back
		print #status
		= parse: 60.00% · 600 ns · 3 samples
		drag #strip 1 50% 15%
		keys /
		type lex
		keys Enter t
		reload
		print #matched, #limits, #status, #times
		= 100.00% of the zoom matched
		= stacks through parse ×
		= all: 100.00% · 500 ns · 2 samples
		= --time 1.000000,1.152000
		keys 0 ArrowDown ArrowRight Enter t
		print #limits, #functions tr:first-child
		= only helper 11 ×
		= 15.00% 15.00% copy
		keys 0 / Tab ArrowDown Enter
		print [aria-pressed=true], #name
		= Functions
		= main
	EOF
}

# flame page: it zooms, searches and selects time, and keeps the view through switches, Back and reload
test_page() {
	need_chromium
	write_small
	perf flamegraph -q
	{ zoom_and_search && keep_the_view; } | expect_seen
}

# flame page: the same in Firefox
test_page_in_firefox() {
	use_firefox
	write_small
	perf flamegraph -q
	{ zoom_and_search && keep_the_view; } | expect_seen
}

# flame page: an address leads to the same functions in the page of a new recording
test_page_drawn_again() {
	local hash

	need_chromium
	write_small
	perf flamegraph -q
	hash=$(browse flamegraph.html <<<$'click #graph 30% 50\nclick #functions 50% 10\neval location.hash')
	write_stacks perf.data <<-EOF
		app 10 0 400 start;emit;copy
		app 10 1 100 main;parse;lex
		app 10 2 300 main;parse
	EOF
	perf flamegraph -q
	expect_seen <<-EOF
		eval void (location.hash = "$hash")
		= None
		reload
		print #matched, #status
		= 25.00% of the zoom matched
		= parse: 50.00% · 400 ns · 2 samples
	EOF
}

# flame page: commands, processes and threads are chosen from a list; names are text, whole and legible
test_page_tasks_and_names() {
	local long

	need_chromium
	long=$(printf 'long%.0s' {1..200})
	write_stacks perf.data <<-EOF
		server 10 0 100 main;operator()
		worker 10/11 1 200 main;operator+
		worker 10/12 2 300 main;$long
		worker 20/21 3 400 main;other_work
	EOF
	perf flamegraph -q
	expect_seen <<-EOF
		keys /
		type operator()
		print #matched
		= 10.00% matched
		keys Escape ArrowDown ArrowDown ArrowRight
		print #name
		= $long
		keys c
		eval getSelection().toString().trim().length
		= 800
		keys p
		print #taskRows tr
		= 90.00% worker · 3 threads
		= 10.00% server
		eval void (taskLevel.value = "process", taskLevel.oninput())
		= None
		print #taskRows tr
		= 60.00% server 10 · 3 threads
		= 40.00% worker 20
		click #taskRows 50% 10
		reload
		size 480 700
		print #limits, #functions tr:nth-child(2)
		= process 10 ×
		= 33.33% 33.33% operator+
		cut #functions tr:nth-child(2) td
	EOF
}
