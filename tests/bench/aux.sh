# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Decoding a long Intel PT trace, which is made by single-stepping a program and repeating its path.

# shellcheck source=../shell/lib/pt.sh
source "$BENCH_DIR/../shell/lib/pt.sh"

instructions_in_report() {
	awk '/^# Event count/ { print $NF }'
}

# compare_trace COUNTER ARGS...
compare_trace() {
	run_both "${@:2}" -i pt.data
	timing_row "${*:2}" pt "$(agreed "$1")" 1 100
}

if [[ $(uname -m) == x86_64 ]] && build_pt_programs "$BENCH_DIR/../programs" 2>/dev/null; then
	./pt-record pt.data plain "$(calculate %d "4000 * $BENCH_SCALE + 2")" "$PWD/path"
	timing_heading
	compare_trace instructions_in_report report --stdio --itrace=i10000i
	compare_trace samples_in_script script --itrace=c -F tid,ip
else
	echo "Skipped: making a trace needs x86-64, a compiler and libipt."
fi
