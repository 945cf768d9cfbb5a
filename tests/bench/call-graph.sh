# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What recording whole stacks costs: our --call-graph auto beside upstream's DWARF mode, at the default rate.

ROW='  %-10s %-16s %8s %6s %9s %7s %12s %8s %s\n'

# record_with TOOL MODE COMMAND...: records into TOOL.data, and appends the command's output to TOOL.runs.
record_with() {
	local tool=$1 program=$PERF

	[[ $tool == ours ]] || program=$UPSTREAM_PERF
	rm -f "$tool.data"
	env -i HOME="$WORK/home" PATH="$PATH" "$program" record --call-graph "$2" -o "$tool.data" -- "${@:3}" \
		>>"$tool.runs" 2>errors || die "$program could not record:"$'\n'"$(<errors)"
}

# mode_row LOAD TOOL MODE ROOT SLOWDOWN TIMES_SMALLER: ROOT is the frame that a whole stack has. The row of
# upstream comes first, and leaves its bytes for each sample in $their_size.
mode_row() {
	local samples lost whole size smaller=- target=-

	"$PERF" report --stats -i "$2.data" >stats 2>errors
	samples=$(samples_in_stats <stats)
	lost=$(sed -nE 's/.*\(([0-9]+) lost, .*/\1/p' errors)
	whole=$(with_home "$WORK/home" "$PERF" script -q --no-inline -F ip,sym -i "$2.data" | grep -c " $4\$" || true)
	size=$(($(stat -c %s "$2.data") / samples))
	if [[ $2 == ours ]]; then
		smaller=$(calculate %.1fx "$their_size / $size") target=$(verdict "$their_size / $size" '>=' "$6" x)
	fi
	their_size=$size
	# shellcheck disable=SC2059
	printf "$ROW" "$1" "$2 $3" "$samples" "${lost:-0}" "$5" "$(calculate %.1f%% "100 * $whole / $samples")" "$size" \
		"$smaller" "$target"
}

slowdown() {
	calculate %+.1f%% "100 * ($(median "$1" 1) / $(median bare 1) - 1)"
}

# shellcheck disable=SC2059
printf "$ROW" load mode samples lost slowdown whole bytes/sample smaller target

# A fixed amount of work on every CPU, which times itself.
"${CC:-cc}" -O2 -pthread -o deep "$BENCH_DIR/../programs/deep.c" || die "cannot build the deep load."
load=(./deep "$(nproc)" 30 "$(calculate %d "4000 * $BENCH_SCALE + 1")")
rm -f bare.runs ours.runs upstream.runs
for ((run = 0; run < BENCH_RUNS; run++)); do
	"${load[@]}" >>bare.runs
	record_with upstream dwarf "${load[@]}"
	record_with ours auto "${load[@]}"
done
mode_row deep upstream dwarf thread_main "$(slowdown upstream)"
mode_row deep ours auto thread_main "$(slowdown ours)" 10

# This load runs for a fixed CPU time, so it shows no slowdown.
load_python
load+=("$(calculate %f "3 * $BENCH_SCALE")")
record_with upstream dwarf "${load[@]}"
record_with ours auto "${load[@]}"
mode_row python upstream dwarf _start -
mode_row python ours auto _start - 25
rm -f ours.data upstream.data
