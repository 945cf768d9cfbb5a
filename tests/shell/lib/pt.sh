# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Intel PT traces of real programs, made without the hardware.

# build_pt_programs SOURCES: builds ./pt-record and ./path from that folder.
build_pt_programs() {
	cc -D_GNU_SOURCE "$1/pt-record.c" -o pt-record -lipt &&
		cc -O1 -g -nostdlib -static-pie -fno-stack-protector -Wl,-e,start "$1/pt-path.c" -o path
}

need_pt_programs() {
	[[ $(uname -m) == x86_64 ]] || skip "the traced programs are for x86-64"
	need_programs cc
	build_pt_programs "$PERF_TESTS/programs" 2>/dev/null ||
		skip "cannot build a program with libipt"
}

# need_pt_decoder FILE: this perf has what it takes to decode that recording.
need_pt_decoder() {
	[[ $(perf script -f --itrace=x -i "$1" 2>&1) != *'without libipt'* ]] || skip "built without libipt"
}

# pt_record MODES [PROGRAM...]: writes perf.data, and what was stepped to the files branches and instructions.
pt_record() {
	local status=0

	(($# > 1)) || set -- "$1" "$PWD/path"
	env -i ./pt-record perf.data "$1" 1 "${@:2}" >stepped || status=$?
	((status != 77)) || skip "cannot single-step a child"
	expect_equal "$status" 0 "the status of pt-record"
	need_pt_decoder perf.data
	sed -n 's/^b //p' stepped >branches
	sed -n 's/^i //p' stepped >instructions
}

# pt_decoded PERF LETTERS [OPTION...]: what that perf decodes, in the form of pt_record's files.
pt_decoded() {
	local fields=tid,cpu,event,ip

	[[ $2 != b* ]] || fields+=,addr
	"$1" script --itrace="$2" -F "$fields" "${@:3}" |
		awk '$3 ~ /^(branches|instructions)/ { print $1, substr($2, 2, 3) + 0, $4 ($5 == "=>" ? " " $6 : "") }'
}
