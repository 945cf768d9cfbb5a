#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Checks the rules of Documentation/design.md on the C files named: a folder includes only from
# folders below it, only commands and util/ui talk to the user, and only perf.c exits.
set -euo pipefail

layers='lib arch util/event util/data util/symbol util/machine util/unwind util/auxtrace util/session
	util/record util/trace util/sched util/hist util/export util/ui tests .'

awk -v layers="$layers" '
function folder(path, parts) {
	if (split(path, parts, "/") == 1)
		return "."
	return parts[1] == "util" ? "util/" parts[2] : parts[1]
}
function complain(what) {
	printf "%s:%d: %s\n", FILENAME, FNR, what
	failed = 1
}
BEGIN {
	for (i = split(layers, names); i; i--)
		rank[names[i]] = i
	# A command runs the tests, and tests run commands.
	rank["tests"] = rank["."]
}
FNR == 1 {
	here = folder(FILENAME)
	if (!(here in rank))
		complain(here " is not a known layer")
}
/^#include "/ {
	split($0, quoted, "\"")
	there = folder(quoted[2])
	if (rank[there] > rank[here])
		complain(here " may not include from " there)
}
/^[ \t]*(\/\*|\*|\/\/)/ || here == "tests" { next }
/[^_[:alnum:]](printf|puts|putchar|perror)\(|[(, ]std(out|err)[,)]/ && rank[here] < rank["util/ui"] {
	complain("only commands and util/ui talk to the user")
}
/[^_>.[:alnum:]]exit\(/ && FILENAME != "perf.c" {
	complain("only perf.c exits")
}
END { exit failed }
' "$@"
