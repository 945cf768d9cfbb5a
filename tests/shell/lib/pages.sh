# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests of pages and pictures.

# write_stacks FILE [EVENT] <SAMPLES
write_stacks() {
	need_programs python3
	python3 "$PERF_TESTS/programs/write-stacks.py" "${@:2}" >"$1"
}

# Of 1000, parse has 600 in all. It is recursive, and has all its samples in the first half second.
write_small() {
	write_stacks perf.data <<-EOF
		app 10 0 300 main;parse;lex
		app 10 100 200 main;parse;parse;lex
		app 10 200 100 main;parse
		app 10 800 250 main;emit;copy
		helper 11 1000 150 start;copy
	EOF
}

need_chromium() {
	need_programs python3
	type -P chromium >/dev/null || type -P chromium-browser >/dev/null || skip "needs chromium"
}

# use_firefox: from now on, browse opens Firefox and not Chromium.
use_firefox() {
	need_programs python3
	type -P firefox-esr >/dev/null || type -P firefox >/dev/null || skip "needs firefox"
	test_browser=firefox
}

# browse PAGE <STEPS: see browser.py.
browse() {
	python3 -B "$PERF_TESTS/shell/lib/browser.py" "${test_browser:-chromium}" "$1"
}

# page_data PAGE EXPRESSION: prints a Python expression of the page's `data`.
page_data() {
	python3 -c 'import json, re, sys
data = json.loads(re.search("application/json\">(.*?)</script>", open(sys.argv[1], encoding="utf-8").read(), re.S)[1])
print(eval(sys.argv[2]))' "$@"
}

# boxes SVG: the class and tooltip of each box, as an XML parser reads them.
boxes() {
	python3 -c 'import sys, xml.etree.ElementTree as xml
for box in xml.parse(sys.argv[1]).iterfind("{*}g[{*}title]"):
	print(box.get("class"), box.findtext("{*}title"))' "$1"
}
