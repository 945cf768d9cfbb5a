#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Checks the rules of Documentation/design.md on all the C files, which are the arguments: a folder includes from
# the folders that layers.txt gives it, only commands and util/ui talk to the user, only perf.c exits
# or sets the environment, and only lib/output-file.c creates files.
set -euo pipefail

awk '
function folder(path, parts) {
	if (split(path, parts, "/") == 1)
		return "."
	return parts[1] == "util" ? parts[2] : parts[1]
}
function complain(what, where) {
	print (where ? where : FILENAME ":" FNR) ": " what
	failed = 1
}
NR == FNR && /^[a-z]/ {
	sub(/:/, "")
	for (i = 2; i <= NF; i++) {
		if (!($i in known))
			complain($1 " names " $i ", which is not above it")
		declared[$1, $i] = FILENAME ":" FNR
	}
	known[$1] = 1
}
NR == FNR { next }
FNR == 1 {
	here = folder(FILENAME)
	is_free = here == "." || here == "tests"
	if (!is_free && !(here in known))
		complain(here " is not in tests/lint/layers.txt")
}
/^#include "/ && !is_free {
	split($0, quoted, "\"")
	there = folder(quoted[2])
	used[here, there] = 1
	if (there != here && !((here, there) in declared))
		complain(here " may not include from " there)
}
/^[ \t]*(\/\*|\*|\/\/)/ || here == "tests" { next }
/[^_[:alnum:]](printf|puts|putchar|perror)\(|[(, ]std(out|err)[,)]/ && !is_free && here != "ui" {
	complain("only commands and util/ui talk to the user")
}
/[^_>.[:alnum:]]exit\(/ && FILENAME != "perf.c" {
	complain("only perf.c exits")
}
/[^_[:alnum:]](setenv|putenv)\(/ && FILENAME != "perf.c" && FILENAME != "util/symbol/debuginfod.c" {
	complain("options travel in structs, not in the environment")
}
/O_CREAT|O_TMPFILE|mko?stemp|[^_[:alnum:]]creat\(|fopen\(.*"[wa]/ && FILENAME != "lib/output-file.c" {
	complain("only output_file__open() creates files")
}
END {
	for (pair in declared) {
		split(pair, names, SUBSEP)
		if (!(pair in used))
			complain(names[1] " includes nothing from " names[2], declared[pair])
	}
	exit failed
}
' "$(dirname "$0")/layers.txt" "$@"
