# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Running the two tools alike, and printing rows. The current directory is $WORK, a temporary one.

# A run of upstream's that takes this long is not repeated.
SLOW_MICROSECONDS=2000000

TIMING_ROW='  %-20s %-16s %8s  %9s %9s %7s %-13s %9s %8s %6s %s\n'

die() {
	echo "bench: $*" >&2
	exit 1
}

# calculate FORMAT EXPRESSION
calculate() {
	awk -v format="$1" "BEGIN { printf format, ($2) }"
}

# with_home DIRECTORY COMMAND...: with no configuration, cache or debug-file server but what is in DIRECTORY.
with_home() {
	env -u DEBUGINFOD_URLS -u PERF_BUILDID_DIR PERF_CONFIG=/dev/null HOME="$1" XDG_CACHE_HOME="$1/.cache" TMPDIR="$1" "${@:2}"
}

# run_once TOOL ARGS...: runs 'ours' or 'upstream', with the output in TOOL.out, and appends the microseconds
# and the peak kB to TOOL.runs. Each run has a new home, which holds only what the recordings put there.
run_once() {
	local tool=$1 program=$PERF start end

	shift
	[[ $tool == ours ]] || program=$UPSTREAM_PERF
	rm -rf run-home "$tool.out"
	cp -al home run-home

	start=${EPOCHREALTIME/./}
	with_home "$WORK/run-home" time -f %M -o peak "$program" "$@" </dev/null >"$tool.out" 2>errors ||
		die "$program $* failed:"$'\n'"$(tail -n 20 errors)"
	end=${EPOCHREALTIME/./}
	echo "$((end - start)) $(<peak)" >>"$tool.runs"
}

# median TOOL COLUMN
median() {
	cut -d ' ' -f "$2" "$1.runs" | sort -n | awk '{ value[NR] = $1 } END { print value[int(NR / 2) + 1] }'
}

# run_both ARGS...: in turns, so that a change in the machine's load touches both.
run_both() {
	local run

	rm -f ours.runs upstream.runs
	for ((run = 0; run < BENCH_RUNS; run++)); do
		if ((run == 0 || $(tail -n 1 upstream.runs 2>/dev/null | cut -d ' ' -f 1) + 0 < SLOW_MICROSECONDS)); then
			run_once upstream "$@"
		fi
		run_once ours "$@"
	done
}

# verdict VALUE OPERATOR TARGET [UNIT]: prints, say, "25x met", and counts it. A target of - is none.
verdict() {
	local word=missed

	[[ $3 != - ]] || { echo - && return; }
	(($(calculate %d "$1 $2 $3"))) && word=met
	echo "$word" >>verdicts
	echo "$3${4:-} $word"
}

timing_heading() {
	# shellcheck disable=SC2059
	printf "$TIMING_ROW" command recording samples upstream ours faster target upstream ours share target
}

# timing_row COMMAND RECORDING SAMPLES TIMES_FASTER MEMORY_PERCENT: for the last run_both, with its two targets.
timing_row() {
	local our_time their_time our_peak their_peak faster share

	our_time=$(median ours 1) their_time=$(median upstream 1)
	our_peak=$(median ours 2) their_peak=$(median upstream 2)
	faster="$their_time / $our_time" share="100 * $our_peak / $their_peak"

	# shellcheck disable=SC2059
	printf "$TIMING_ROW" "$1" "$2" "$3" \
		"$(calculate '%.3f s' "$their_time / 1e6")" "$(calculate '%.3f s' "$our_time / 1e6")" \
		"$(calculate %.1fx "$faster")" "$(verdict "$faster" '>=' "$4" x)" \
		"$((their_peak / 1024)) MB" "$((our_peak / 1024)) MB" \
		"$(calculate %.0f%% "$share")" "$(verdict "$share" '<=' "$5" %)"
}

# agreed COUNTER: what the function COUNTER makes of each tool's last output, which must be the same.
agreed() {
	local ours theirs

	ours=$("$1" <ours.out) theirs=$("$1" <upstream.out)
	[[ $theirs =~ [1-9] ]] || die "upstream's output has no samples."
	[[ $ours == "$theirs" ]] || die "the tools saw different samples. Ours: $ours"$'\n'"Upstream's: $theirs"
	echo "$ours"
}

# compare RECORDING COUNTER TIMES_FASTER MEMORY_PERCENT ARGS...: the row of a command that reads a recording.
compare() {
	local name=$1 counter=$2 faster=$3 memory=$4

	shift 4
	need_recording "$name"
	run_both "$@" -i "$name.data"
	agreed "$counter" >/dev/null
	timing_row "$*" "$name" "$(<"$name.samples")" "$faster" "$memory"
}

# Counters, which read a command's output.

# A report rounds its number of samples, but not the sum of their periods.
samples_in_report() {
	awk '/^# Samples:/ { print $3 } /^# Event count/ { print $NF }'
}

samples_in_script() {
	awk '/^[^\t]/ { samples++ } END { print samples + 0 }'
}
