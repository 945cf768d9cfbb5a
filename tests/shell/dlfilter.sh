# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/report.sh
source "$PERF_TESTS/shell/lib/report.sh"
# shellcheck source=lib/scripting.sh
source "$PERF_TESTS/shell/lib/scripting.sh"

# The header is in the source tree, or installed.
build_filter() {
	need_programs gcc
	gcc -shared -fPIC -I "$PERF_TESTS/../util/scripting" -I "$PERF_TESTS/../../../include/perf" \
		"$PERF_TESTS/programs/dlfilter.c" -o keep.so
}

# dlfilter: a filter drops samples, sees those that perf hides, and prints before their lines
test_dlfilter_filters() {
	local all kept

	build_filter
	record_calls -g
	all=$(perf script -F tid | wc -l) kept=$(perf script -F tid -S leaf | wc -l)
	perf script --dlfilter keep.so --dlarg leaf -G -F comm,ip,sym >out
	expect_equal "$(grep -cE ' leaf\+[0-9]+ .* report-calls.c:[0-9]+ calls [0-9]+ same=1 +calls +[0-9a-f]+ leaf$' out)" "$kept"
	expect_equal "$(sed -n '1p; $p' out)" "start 1 1"$'\n'"stop early=$all hidden=0 late=$kept"
	perf script --dlfilter keep.so --dlarg leaf --comms other >out
	expect_line out "^stop early=$all hidden=$all late=0$"
	perf script --dlfilter keep.so --dlarg leaf --time 0,0.000001 >out
	expect_line out "^stop early=$all hidden=0 late=0$"

	need_libpython
	perf script --dlfilter keep.so --dlarg leaf -s "$PERF_TESTS/programs/echo-handlers.py" process_event >out
	expect_equal "$(grep -o "'symbol': '[^']*'" out | uniq -c | xargs)" "$kept symbol: leaf"
}

# dlfilter: a filter learns what it learns from upstream, and one that was built for upstream loads
test_dlfilter_like_upstream() {
	local theirs=${UPSTREAM_PERF:-}

	need_upstream
	build_filter
	build_fixed_calls
	upstream record -q -e page-faults:u -c 50 -g -d ./calls
	prints_like_upstream --dlfilter keep.so --dlarg leaf --dlarg a,b -G -F comm,time
	theirs=${theirs%/*}/../root/usr/lib/perf-core/dlfilters/dlfilter-show-cycles.so
	[[ -e $theirs ]] || skip "upstream has no filters"
	prints_like_upstream --dlfilter "$theirs" -G -F comm,time
}

# dlfilter: filters are found and listed, and their failures end perf
test_dlfilter_failures() {
	local function

	build_filter
	record_calls -g
	for function in start filter_event stop; do
		expect_error "^perf: $function\(\) of the filter keep.so failed with -5" \
			perf script --dlfilter keep.so --dlarg leaf --dlarg $function
	done
	expect_error 'cannot load the filter: missing.so' perf script --dlfilter missing.so
	expect_error 'libm.so.6 is no filter' perf script --dlfilter libm.so.6
	expect_error '--dlarg needs --dlfilter' perf script --dlarg x

	mkdir -p own/dlfilters
	mv keep.so own/dlfilters
	perf --exec-path=own script --dlfilter keep.so >out
	expect_line out '^stop .* late=0$'
	perf --exec-path=own script -v --list-dlfilters | tr -s ' ' >out
	expect_same out - <<<$'List of available dlfilters:\n keep.so Keeps one function\n First line\n Second line'
}
