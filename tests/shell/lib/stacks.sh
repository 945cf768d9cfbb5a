# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# one_line_stacks: turns script's output, with the fields ip and at most sym, into a line for each sample,
# innermost frame first. A frame is its symbol if there is one, and otherwise its address.
one_line_stacks() {
	awk '/^\t/ { line = line (line == "" ? "" : " ") (NF > 1 ? $2 : $1); next }
	     line != "" { print line; line = "" }
	     END { if (line != "") print line }'
}

# user_stacks FILE [SCRIPT_OPTION...]: the names of the frames, without the kernel's.
user_stacks() {
	perf script -q --no-inline -F ip,sym -i "$@" | grep -v $'^\tffff' | one_line_stacks
}
