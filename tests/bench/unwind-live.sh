# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# How fast the recorder unwinds, for --call-graph auto. The rate is that of one worker: the samples, over the CPU
# time of all threads but the one that drains the rings. That time includes ordering the records and writing them.

ROW='  %-10s %8s %8s %6s %14s %16s %s\n'

# The recorded command runs the load, and then notes the CPU nanoseconds of each of its recorder's other threads.
# shellcheck disable=SC2016
NOTE_TIMES='"$@" >/dev/null; sleep 0.6
	for task in /proc/$PPID/task/*; do [[ $task == */$PPID ]] || cat "$task/schedstat"; done >cpu-times'

if [[ ! -e /proc/self/schedstat ]]; then
	echo "  this kernel does not tell a thread's exact CPU time."
	return
fi

# unwind_row NAME THREADS COMMAND...
unwind_row() {
	local samples lost frames rate

	env -i HOME="$WORK/home" PATH="$PATH" PERF_THREADS="$2" "$PERF" record -B -F 10000 --call-graph auto \
		-o live.data -- bash -c "$NOTE_TIMES" - "${@:3}" 2>errors || die "cannot record $1:"$'\n'"$(<errors)"
	lost=$(sed -nE 's/.*lost ([0-9]+) sample.*/\1/p' errors)
	samples=$("$PERF" report --stats -i live.data 2>errors | samples_in_stats)
	frames=$("$PERF" script -q --no-inline -F ip -i live.data | grep -c '[0-9a-f]')
	rate="$samples / $(awk '{ sum += $1 } END { print sum / 1e9 }' cpu-times)"
	# shellcheck disable=SC2059
	printf "$ROW" "$1" "$(wc -l <cpu-times)" "$samples" "${lost:-0}" "$(calculate %.0f "$frames / $samples")" \
		"$(calculate %d "$rate")" "$(verdict "$rate" '>=' 150000)"
	rm -f live.data
}

# shellcheck disable=SC2059
printf "$ROW" load workers samples lost frames/sample samples/s/worker target

"${CC:-cc}" -O2 -pthread -o deep "$BENCH_DIR/../programs/deep.c" || die "cannot build the deep load."
load=(./deep "$(nproc)" 30 "$(calculate %d "4000 * $BENCH_SCALE + 1")")
unwind_row deep 1 "${load[@]}"
unwind_row deep "$(nproc)" "${load[@]}"

load_python
unwind_row python "$(nproc)" "${load[@]}" "$(calculate %f "3 * $BENCH_SCALE")"
