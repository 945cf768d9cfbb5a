# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What a tenfold recording costs us. Quadratic work would show as a hundredfold.

ROW='  %-16s %-14s %19s %21s %6s %-11s %17s %6s %s\n'

# measure RECORDING ARGS...: prints the microseconds and the peak kB.
measure() {
	local run

	rm -f ours.runs
	for ((run = 0; run < BENCH_RUNS; run++)); do
		run_once ours "${@:2}" -i "$1.data"
	done
	echo "$(median ours 1) $(median ours 2)"
}

# growth_row WHAT SMALL LARGE TIME_TARGET MEMORY_TARGET ARGS...
growth_row() {
	local small large time memory

	read -ra small <<<"$(measure "$2" "${@:6}")"
	read -ra large <<<"$(measure "$3" "${@:6}")"
	((${#small[@]} && ${#large[@]})) || exit 1
	time="${large[0]} / ${small[0]}" memory="${large[1]} / ${small[1]}"

	# shellcheck disable=SC2059
	printf "$ROW" "${*:6}" "$1" "$(<"$2.samples") to $(<"$3.samples")" \
		"$(calculate %.3f "${small[0]} / 1e6") to $(calculate %.3f "${large[0]} / 1e6") s" \
		"$(calculate %.1fx "$time")" "$(verdict "$time" '<=' "$4" x)" \
		"$((small[1] / 1024)) to $((large[1] / 1024)) MB" \
		"$(calculate %.1fx "$memory")" "$(verdict "$memory" '<=' "$5" x)"
}

# No two of these stacks are alike, so they are what costs report the most memory.
recursion_row() {
	local share

	rm -f ours.runs released.runs
	run_once released report --stdio -i large.data
	run_once ours report --stdio -i large.data
	share="100 * $(median ours 2) / $(median released 2)"
	echo "  report --stdio needs $(($(median ours 2) / 1024)) MB there, $(calculate %.0f%% "$share") of the first" \
		"release's: $(verdict "$share" '<=' 50 %)"
	rm released.runs
}

# extreme_rows WHAT NUMBER RECORD_OPTIONS...: for a tenth of the number, and for all of it.
extreme_rows() {
	local what=$1 number=$2

	shift 2
	record_load small "$@" -- ./extremes "$what" "$(calculate %d "$number * $BENCH_SCALE / 10 + 1")"
	record_load large "$@" -- ./extremes "$what" "$(calculate %d "$number * $BENCH_SCALE + 1")"
	growth_row "$what" small large 20 - report --stdio
	growth_row "$what" small large 20 - script
	[[ ! $RELEASED_PERF || $what != recursion ]] || recursion_row
	rm -f small.data* large.data*
}

# shellcheck disable=SC2059
printf "$ROW" command 'ten times the' samples time growth target memory growth target

need_recording python-dwarf
need_recording python-long
growth_row samples python-dwarf python-long 10 2 report --stdio
rm python-long.data

"${CC:-cc}" -O2 -g -o extremes "$BENCH_DIR/../programs/extremes.c" || die "cannot build the extreme loads."
extreme_rows mappings 100000 -F 10000 -m 16M --call-graph dwarf,1024
extreme_rows recursion 2000 -e cpu-clock -c 1000000 -m 64M --call-graph dwarf,65528
