# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/report.sh
source "$PERF_TESTS/shell/lib/report.sh"
# shellcheck source=lib/screen.sh
source "$PERF_TESTS/shell/lib/screen.sh"

# browse_calls COLUMNS ROWS [OPTION...]: the browser on just the 1000 known faults.
browse_calls() {
	open_screen "$1" "$2" "$PERF" report -q -S leaf,host,recursive --percentage relative "${@:3}"
	see '^Samples: '
}

quit() {
	press q
	expect_end 0
}

# browser: entries open into callers and callees, a level at a time or all at once
test_browser_folding() {
	need_screen
	record_calls -g
	browse_calls 80 40 --no-children --no-inline -g callee
	see '^\+ +60.00% +calls +calls +\[\.\] leaf' '^\+ +30.00% .* recursive' '^\+ +10.00% .* host'
	press +
	see '^- +60.00% .* leaf' '^  - 60.00% leaf'
	see '^    . 34.00% main' '^    \+ 13.00% middle' '^    \+ 7.00% host' '^    \+ 6.00% recursive'
	press Down +
	see '^  \+ 60.00% leaf'
	press C
	see_no '60.00% leaf'
	press e
	see '^    - 13.00% middle' '^\+ +30.00%'
	press C Down Down o e
	see '^- +10.00% .* host' '^ +main'
	[[ $(grep -E '^ +(main|host)' screen | xargs) == 'main host' ]] || fail "callers do not come first: $(<screen)"
	press C E
	see '^- +60.00%'
	press End
	see '^- +10.00%'
	quit
}

# browser: shows the numbers of the text report, and P writes them out
test_browser_agrees() {
	need_screen
	record_calls -g
	open_screen 120 30 "$PERF" report -n
	see '^Samples: '
	press P
	see 'Wrote perf.hist.0'
	press P
	see 'Wrote perf.hist.1'
	quit
	perf report -q -n -g graph,100 | awk '/%/ { $1 = $1; print }' >text
	sed '1,2d; s/^+//' perf.hist.0 | awk '{ $1 = $1; print }' >shown
	expect_line shown 'leaf$'
	expect_same shown text
}

# browser: zooms, searches and limits narrow the table, and are left in turn
test_browser_zooming() {
	need_screen
	build_calls
	perf record -q -e page-faults:u -c 1 sh -c './calls one; ./calls two; ./calls two'
	browse_calls 100 24
	see '40.00% +two .* leaf' '20.00% +one .* leaf'
	press t
	see '^command: two'
	see_no ' one '
	see '60.00% +two .* leaf'
	press F
	see '40.00% +two .* leaf'
	press / recx BSpace ur Enter
	see '^command: two · search: recur' '20.00% +two .* recursive'
	see_no leaf
	press Escape
	see leaf
	see_no ' one '
	press Left
	see ' one '
	press L 15 Enter
	see_no host
	press L much Enter
	see "'much' is not a percentage"
	press Enter k
	see 'No entry is left'
	press k Home Enter
	see 'Annotate leaf' 'Zoom into object calls'
	press Down Down Enter
	see '^object: calls'
	quit
}

# browser: events, the hierarchy, the header and the help
test_browser_views() {
	need_screen
	build_calls
	perf record -q -e page-faults:u,minor-faults:u -c 1 -g ./calls
	browse_calls 80 24
	see "event 'page-faults:u'" 'Children +Self'
	press Tab
	see "event 'minor-faults:u'"
	press s Up Enter
	see "event 'page-faults:u'"
	press c
	see_no Children
	press T
	see 'Command / Shared Object / Symbol' '^\+ +100.00% +calls'
	press d
	see 'That needs a row that is sorted by dso'
	press + Down +
	see '^    \+ +60.00% +\[\.\] leaf'
	press i
	see '# hostname'
	press q '?'
	see '│ g +flame graph'
	press q
	quit
}

# browser: the flame graph is to scale, and arrows, Enter and / find their way in it
test_browser_flame() {
	need_screen
	record_calls -g
	browse_calls 100 24 --no-inline
	press g
	see '^▶all' '^▏recursive {43}▏leaf {29}▏middle'
	press Down Down / recursive Enter Up
	see '^100.00% .* main ' '^recursive: 53.00%'
	press Down
	see '^53.00% \(self 15.00%\) +recursive +calls +530 samples'
	press Right Right
	see '^13.00% \(self 0.00%\) +middle'
	press Enter
	see '^▶middle *$' '^▏leaf *$'
	press Escape
	see '^▏recursive.*▶middle'
	press / leaf Enter
	see '^34.00% .* leaf' 'leaf: 60.00%'
	press n
	see '^13.00% .* leaf'
	press q
	see 'Children +Self'
	quit
}

# browser: a opens a function's code, and comes back
test_browser_annotate() {
	need_screen
	is_built_with libcapstone || need_programs objdump
	record_calls
	browse_calls 100 24
	press a
	see '100.00.* mov'
	press q
	see '60.00% .* leaf'
	quit
}

# browser: wide characters keep their columns, at any size of the terminal
test_browser_sizes() {
	need_screen
	build_calls
	perf record -q -e page-faults:u -c 1 -g sh -c './calls 日本語の名; ./calls narrow'
	browse_calls 100 24 --no-children
	see '% +日本語の名 {7}calls' '% +narrow {11}calls'
	terminal resize-window -x 40 -y 8
	see '^\+ +30.00%  日本語…   calls'
	press '>'
	see_no '30.00%'
	press '<' E g
	terminal resize-window -x 3 -y 2
	press Down Down Enter '?' q q '?' q / x Escape
	terminal resize-window -x 1 -y 1
	press m Down q NPage
	terminal resize-window -x 120 -y 30
	press C Home
	see '^\+ +30.00% +日本語の名 +calls +\[\.\] leaf'
	quit
}

# browser: NO_COLOR leaves out colours, and without UTF-8 all is ASCII
test_browser_plain() {
	local colour=$'\e\\[([0-9]+;)*[349][0-8][;m]'

	need_screen
	record_calls -g
	browse_calls 80 24
	terminal capture-pane -e -p >looks
	expect_line looks "$colour"
	quit

	open_screen 80 24 env NO_COLOR=1 LC_ALL=C "$PERF" report
	see '^Samples: '
	press g
	see '^>all'
	terminal capture-pane -e -p >looks
	expect_no_line looks "$colour"
	expect_no_line screen $'[\x80-\xff]'
	expect_line looks $'\e\\[([0-9]+;)*7m'
	press q
	quit
}

# browser: the terminal is restored after Ctrl-C, a signal and a crash
test_browser_restores() {
	local signal

	need_screen
	record_calls
	browse_calls 80 24
	press g '?' C-c
	expect_end 0
	for signal in TERM HUP ABRT SEGV; do
		open_screen 80 24 env ASAN_OPTIONS=handle_segv=0 prlimit --core=0 "$PERF" report
		see '^Samples: '
		kill -s "$signal" "$(<pid)"
		expect_end $((128 + $(kill -l "$signal")))
	done
}

# browser: Ctrl-Z gives the terminal back, and fg takes it again
test_browser_suspends() {
	need_screen
	record_calls
	open_screen 80 24 env PS1='ready> ' bash --norc -i
	see '^ready>'
	press "${PERF@Q} report" Enter
	see '^Samples: '
	press C-z
	see Stopped
	wait_for_screen is_usual_screen
	press fg Enter
	see '\[\.\] leaf'
	press q
	see '^ready> *$'
	press exit Enter
	expect_end 0
}

# browser: loading shows progress, and can be cut short or abandoned
test_browser_loading() {
	local key

	need_screen
	need_sampling
	for key in Escape q; do
		mkfifo "$key.pipe"
		"$PERF" record -q -o - -e cpu-clock:u -- "$PERF" test -w noploop 60 >"$key.pipe" 2>/dev/null &
		open_screen 80 24 "$PERF" report -i "$key.pipe"
		see "^Reading $key.pipe" ' [1-9][0-9]{2,} samples'
		press "$key"
		if [[ $key == Escape ]]; then
			see '[0-9]% +perf .*\[\.\] ' 'l: [0-9] message'
			press l
			see 'reading was stopped'
			press q q
		fi
		expect_end 0
		wait "$!" || true
	done
}

# browser: damage is told on the screen and after it; without a terminal there is text
test_browser_troubles() {
	need_screen
	build_calls
	perf record -q -e page-faults:u -c 1 -o - ./calls >whole.data
	head -c -10003 whole.data >perf.data
	open_screen 80 24 "$PERF" report
	see 'The recording is damaged'
	press Enter q
	expect_end 1
	see '^perf: '

	open_screen 80 200 env TERM=dumb "$PERF" report -i whole.data
	expect_end 0
	see '^# Overhead'
	expect_error 'cannot open the browser' perf report --tui -i whole.data
	expect_error 'cannot be used together' perf report --tui --stdio
}

# browser: under --wall, a wait is a row like any other, but has no code
test_browser_wall() {
	need_screen
	need_sampling
	need_root
	perf record -q -N -g --off-cpu sleep 0.05
	open_screen 100 24 "$PERF" report -q --wall --no-children -S '[blocked]'
	see '^\+ .* \[blocked\]'
	press a
	see 'time spent waiting'
	press s
	see '│ .* \+ offcpu-time'
	press Enter
	quit
}
