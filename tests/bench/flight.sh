# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What a flight recorder with whole stacks costs at 99 Hz: its own CPU time against the load's, and its peak memory.
# Both include its start, and the dump at its end.

seconds=$(calculate %f "20 * $BENCH_SCALE")

# flight_row LOAD_NAME ARGS...
flight_row() {
	local name=$1 pid before ticks user system peak share

	shift
	env -i "${load[@]}" 1000 >/dev/null &
	pid=$!
	sleep 0.5
	before=$(awk '{ print $14 + $15 }' "/proc/$pid/stat")
	with_home "$WORK/home" time -f '%U %S %M' -o used "$PERF" record -o flight.data -F 99 --overwrite "$@" \
		-p "$pid" sleep "$seconds" 2>errors || die "the flight recorder failed: $(<errors)"
	ticks=$(($(awk '{ print $14 + $15 }' "/proc/$pid/stat") - before))
	kill "$pid"
	wait "$pid" || true

	grep -qE '\([1-9][0-9]* samples\)' errors || die "the flight recorder kept no samples."
	read -r user system peak <used
	share="100 * ($user + $system + 0.005) * $(getconf CLK_TCK) / $ticks"
	printf '  %-7s %-36s CPU %5s%% of the load  %-10s peak %4d MB  %s\n' "$name" "record --overwrite $*" "$(calculate %.2f "$share")" \
		"$(verdict "$share" '<' 1 %)" $((peak / 1024)) "$(verdict $((peak / 1024)) '<' 100 ' MB')"
}

load=("$PERF" test -w recurse)
with_home "$WORK/home" "$PERF" record -q -o flight.data "${load[@]}" 0.1 # fills the build-id cache
flight_row native --call-graph auto
flight_row native --off-cpu
load_python dwarf
with_home "$WORK/home" "$PERF" record -q -o flight.data "${load[@]}" 0.1 >/dev/null
flight_row python --call-graph auto
