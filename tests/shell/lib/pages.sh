# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests of pages and pictures.

# write_stacks FILE [EVENT] <SAMPLES
write_stacks() {
	need_programs python3
	python3 "$PERF_TESTS/programs/write-stacks.py" "${@:2}" >"$1"
}

need_chromium() {
	need_programs python3
	type -P chromium >/dev/null || type -P chromium-browser >/dev/null || skip "needs chromium"
}

# browse PAGE <STEPS: see chromium.py.
browse() {
	python3 "$PERF_TESTS/shell/lib/chromium.py" "$1"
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
