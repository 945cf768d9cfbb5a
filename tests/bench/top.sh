# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The CPU time that top takes to watch one busy process at the default rate, refreshing once a second.

seconds=$(calculate %f "6 * $BENCH_SCALE + 2")

# watch_load TOOL ARGS...: appends the CPU microseconds and the peak kB to TOOL.runs.
watch_load() {
	local tool=$1 program=$PERF pid user system peak

	shift
	[[ $tool == ours ]] || program=$UPSTREAM_PERF
	env -i "${load[@]}" 1000 >/dev/null &
	pid=$!

	# At the end of its input upstream would show a menu, and no more tables: the FIFO never ends.
	with_home "$WORK/home" time -q -f '%U %S %M' -o used timeout -k 60 "$seconds" \
		"$program" top --stdio -d 1 -p "$pid" "$@" <>keys >"$tool.out" 2>errors || true
	kill "$pid"
	wait "$pid" || true

	grep -aq '%.*\[\.\]' "$tool.out" || die "$program top $* showed no samples:"$'\n'"$(tail -n 20 errors)"
	read -r user system peak <used
	echo "$(calculate %d "($user + $system + 0.005) * 1e6") $peak" >"$tool.runs"
}

# top_row KIND ARGS...
top_row() {
	local kind=$1

	shift
	load_python "$kind"
	watch_load upstream "$@"
	watch_load ours "$@"
	! grep -aqE '(lost|drop): [1-9]' ours.out || die "our top did not keep up: $(grep -a PerfTop ours.out | tail -n 1)"
	timing_row "top, $kind (CPU)" python - 1 -
}

load=()
mkfifo keys
timing_heading
top_row flat
top_row fp -g
top_row dwarf --call-graph dwarf
