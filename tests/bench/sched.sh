# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The speed of script and of sched's analyses on scheduler events, and the fidelity of replay as upstream observes
# it. Fidelity needs a machine that does nothing else.

# record_scheduling NAME COMMAND...: makes NAME.data, and leaves the command's pid in NAME.pid.
record_scheduling() {
	local name=$1

	shift
	# shellcheck disable=SC2016
	with_home "$WORK/home" "$UPSTREAM_PERF" sched record -m 8192 -o "$name.data" -- \
		sh -c 'echo $$ >"$0" && exec "$@"' "$name.pid" "$@" >"$name.out" 2>errors ||
		die "upstream could not record $name:"$'\n'"$(<errors)"
}

switches_in_timehist() {
	grep -c '^ *[0-9.]* \['
}

switches_in_latency() {
	awk '/^  sched-pipe/ { print $6 }'
}

# observe NAME: the text that lib/fidelity.awk reads.
observe() {
	run_once upstream script --ns -F time,event,trace -i "$1.data"
	mv upstream.out "$1.events"
}

row='  %-10s %6s %11s %11s %7s %-10s %8s %11s %-10s %s\n'

# fidelity NAME TARGET CHOICE COMMAND...: the run with the median error in wall time. CHOICE is the names
# of the tasks to replay, or - for the command and all that it starts.
fidelity() {
	local name=$1 target=$2 comms=$3 run choice off tasks recorded replayed cpu worst close

	shift 3
	for ((run = 0; run < BENCH_RUNS; run++)); do
		record_scheduling load "$@"
		choice=(--pid "$(<load.pid)")
		[[ $comms == - ]] || choice+=(--comms "$comms")
		record_scheduling replay "$PERF" sched replay -r 1 -i load.data "${choice[@]}"
		observe load
		observe replay
		awk -v replayer="$(<replay.pid)" -f "$BENCH_DIR/lib/fidelity.awk" replay.out load.events replay.events
	done >"$name.fidelity"

	read -r off tasks recorded replayed cpu worst close < <(
		awk '{ printf "%.1f %s\n", 100 * ($3 > $2 ? $3 - $2 : $2 - $3) / $2, $0 }' "$name.fidelity" | sort -n |
			sed -n "$((BENCH_RUNS / 2 + 1))p"
	)
	# shellcheck disable=SC2059
	printf "$row" "$name" "$tasks" "$recorded ms" "$replayed ms" "$off%" "$(verdict "$off" '<=' "$target" %)" \
		"$cpu%" "$worst%" "$(verdict "$worst" '<=' "$target" %)" "$close%"
}

if ((EUID != 0)); then
	echo "  skipped: scheduler events need root"
	return
fi

# A round trip makes four to eight events, by how often the two tasks share a CPU. So the count of round trips is
# corrected until the recording has the number of events that is wanted, within 3%.
wanted=$(calculate %d "650000 * $BENCH_SCALE + 1000") trips=$((wanted / 5))
for ((attempt = 0; attempt < 5; attempt++)); do
	record_scheduling pingpong "$UPSTREAM_PERF" bench sched pipe -l "$trips"
	run_once ours report --stats -i pingpong.data
	events=$(samples_in_stats <ours.out)
	((events * 100 < wanted * 97 || events * 100 > wanted * 103)) || break
	trips=$((trips * wanted / events + 1))
done

timing_heading
run_both script -i pingpong.data
agreed samples_in_script >/dev/null
timing_row script pingpong "$events" - - 6
run_both sched timehist -i pingpong.data
agreed switches_in_timehist >/dev/null
timing_row 'sched timehist' pingpong "$events" 3 - 1.6
run_both sched latency -i pingpong.data
agreed switches_in_latency >/dev/null
timing_row 'sched latency' pingpong "$events" 1 - 2

echo
# shellcheck disable=SC2059
printf "$row" replay tasks recorded replayed 'off by' target 'CPU off' 'worst task' target 'tasks within 5%'
fidelity pipeline 5 stage-read,stage-parse,stage-query,stage-write \
	"$PERF" test -w pipeline "$(calculate %d "300 * $BENCH_SCALE + 1")"
printf 'all: %s\n%%.o: %s/%%.c; cc -O2 -I%s -D_GNU_SOURCE -c $< -o /dev/null\n' \
	"$(cd "$BENCH_DIR/../../lib" && echo ./*.c | sed 's/\.c/.o/g')" "$BENCH_DIR/../../lib" "$BENCH_DIR/../.." >build.mk
fidelity build - - env -u MAKEFLAGS make -s -j "$(nproc)" -f build.mk
fidelity messages - - "$UPSTREAM_PERF" bench sched messaging -g 2 -l "$(calculate %d "300 * $BENCH_SCALE + 1")"
