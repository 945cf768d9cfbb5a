#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Checks that no struct, union or enum tag is defined twice in the C files, which are the arguments. C allows it, but
# then a search finds the wrong type, and a debugger shows it. Each file of tests/programs is a program of its own.
set -euo pipefail

awk '
FILENAME !~ /^tests\/programs\// && match($0, /^\t*(static |const |typedef )*(struct|union|enum) [a-z_0-9]+ \{/) {
	tag = words[split(substr($0, RSTART, RLENGTH), words, " ") - 1]
	if (tag in file && file[tag] != FILENAME) {
		print FILENAME ":" FNR ": the tag " tag " is also defined in " file[tag]
		failed = 1
	}
	file[tag] = FILENAME
}
END { exit failed }
' "$@"
