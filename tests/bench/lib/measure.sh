# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Running the tools alike, and printing rows. The current directory is $WORK, a temporary one.

# A command that takes upstream this long is run only three times.
SLOW_MICROSECONDS=2000000
SLOW_RUNS=3

TIMING_ROW='  %-20s %-16s %8s  %9s %9s %7s %-13s %9s %8s %6s %-11s %9s %7s %-12s %8s %6s %s\n'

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

# first_cpus N: the first N of the CPUs that we may use, as a list for taskset.
first_cpus() {
	python3 -c 'import os, sys; print(*sorted(os.sched_getaffinity(0))[:int(sys.argv[1])], sep=",")' "$1"
}

# run_once TOOL ARGS...: runs 'ours', 'upstream' or 'released', or ours on 'one-core' or 'two-cores'. The output
# goes to TOOL.out, and the microseconds and the peak kB are appended to TOOL.runs. Each run has a new home,
# which holds only what the recordings put there.
run_once() {
	local tool=$1 program start end

	shift
	case $tool in
	ours) program=("$PERF") ;;
	upstream) program=("$UPSTREAM_PERF") ;;
	released) program=("$RELEASED_PERF") ;;
	one-core) program=(taskset -c "$(first_cpus 1)" "$PERF") ;;
	two-cores) program=(taskset -c "$(first_cpus 2)" "$PERF") ;;
	esac
	rm -rf run-home "$tool.out"
	cp -al home run-home

	start=${EPOCHREALTIME/./}
	with_home "$WORK/run-home" time -f %M -o peak "${program[@]}" "$@" </dev/null >"$tool.out" 2>errors ||
		die "${program[*]} $* failed:"$'\n'"$(tail -n 20 errors)"
	end=${EPOCHREALTIME/./}
	echo "$((end - start)) $(<peak)" >>"$tool.runs"
}

# median TOOL COLUMN
median() {
	cut -d ' ' -f "$2" "$1.runs" | sort -n | awk '{ value[NR] = $1 } END { print value[int(NR / 2) + 1] }'
}

# median_time TOOL: in seconds, with the unit.
median_time() {
	calculate '%.3f s' "$(median "$1" 1) / 1e6"
}

# run_both ARGS...: upstream, the first release if there is one, and ours. They run in turns, so that a change in
# the machine's load touches them all.
run_both() {
	local run

	rm -f ours.runs upstream.runs released.runs
	for ((run = 0; run < BENCH_RUNS; run++)); do
		if ((run < SLOW_RUNS || $(tail -n 1 upstream.runs 2>/dev/null | cut -d ' ' -f 1) + 0 < SLOW_MICROSECONDS)); then
			run_once upstream "$@"
		fi
		[[ ! $RELEASED_PERF ]] || run_once released "$@"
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
	printf "$TIMING_ROW" command recording samples upstream ours faster target upstream ours share target \
		released faster target released share target
}

# against_release TIMES_FASTER: sets `release` to the last six cells of a row. Memory may never grow.
against_release() {
	local faster share

	release=(- - - - - -)
	[[ -e released.runs ]] || return 0
	faster="$(median released 1) / $(median ours 1)" share="100 * $(median ours 2) / $(median released 2)"
	release=("$(median_time released)" "$(calculate %.2fx "$faster")" "$(verdict "$faster" '>=' "$1" x)"
		"$(($(median released 2) / 1024)) MB" "$(calculate %.0f%% "$share")" "$(verdict "$share" '<=' 100 %)")
	rm released.runs
}

# timing_row COMMAND RECORDING SAMPLES TIMES_FASTER MEMORY_PERCENT [TIMES_THE_RELEASE]: for the last run_both,
# with its two targets against upstream, and one against the first release.
timing_row() {
	local our_time their_time our_peak their_peak faster share release

	against_release "${6:--}"
	our_time=$(median ours 1) their_time=$(median upstream 1)
	our_peak=$(median ours 2) their_peak=$(median upstream 2)
	faster="$their_time / $our_time" share="100 * $our_peak / $their_peak"

	# shellcheck disable=SC2059
	printf "$TIMING_ROW" "$1" "$2" "$3" \
		"$(median_time upstream)" "$(median_time ours)" \
		"$(calculate %.1fx "$faster")" "$(verdict "$faster" '>=' "$4" x)" \
		"$((their_peak / 1024)) MB" "$((our_peak / 1024)) MB" \
		"$(calculate %.0f%% "$share")" "$(verdict "$share" '<=' "$5" %)" "${release[@]}"
}

# agreed COUNTER: what the function COUNTER makes of each tool's last output, which must be the same.
agreed() {
	local ours theirs

	ours=$("$1" <ours.out) theirs=$("$1" <upstream.out)
	[[ $theirs =~ [1-9] ]] || die "upstream's output has no samples."
	[[ $ours == "$theirs" ]] || die "the tools saw different samples. Ours: $ours"$'\n'"Upstream's: $theirs"
	echo "$ours"
}

# compare RECORDING COUNTER TIMES_FASTER MEMORY_PERCENT TIMES_THE_RELEASE ARGS...: the row of a command that
# reads a recording.
compare() {
	local name=$1 counter=$2 faster=$3 memory=$4 times_the_release=$5

	shift 5
	need_recording "$name"
	run_both "$@" -i "$name.data"
	agreed "$counter" >/dev/null
	timing_row "$*" "$name" "$(<"$name.samples")" "$faster" "$memory" "$times_the_release"
}

# Counters, which read a command's output.

# A report rounds its number of samples, but not the sum of their periods.
samples_in_report() {
	awk '/^# Samples:/ { print $3 } /^# Event count/ { print $NF }'
}

samples_in_script() {
	awk '/^[^\t]/ { samples++ } END { print samples + 0 }'
}
