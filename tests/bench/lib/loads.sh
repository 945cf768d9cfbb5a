# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The programs that are profiled, and upstream's recordings of them, which the groups share.

# load_NAME KIND sets the array `load` to a command that takes an amount of work, usually in CPU seconds.

# The python3 on PATH may be a wrapper script, which is no part of the load.
load_python() {
	local interpreter

	interpreter=$(python3 -c 'import sys; print(sys.executable)') || die "the python load needs python3."
	load=("$interpreter" "$BENCH_DIR/mix.py")
}

load_templates() {
	local pointers=-fomit-frame-pointer

	[[ $1 != fp ]] || pointers=-fno-omit-frame-pointer
	load=("$WORK/templates${pointers%%-frame-pointer}")
	[[ -e ${load[0]} ]] ||
		"${CXX:-c++}" -std=c++17 -O2 -g "$pointers" -o "${load[0]}" "$BENCH_DIR/../programs/templates.cc" ||
		die "cannot build the templates load."
}

# Its number is of processes: each file takes a driver, a compiler and an assembler.
load_build() {
	load=("$BENCH_DIR/lib/build.sh")
}

# record_load NAME ARGS...: has upstream make NAME.data, and writes its number of samples to NAME.samples.
record_load() {
	local name=$1

	# The load's stack, which a DWARF recording copies, then holds nothing of the user's environment.
	env -i HOME="$WORK/home" PATH="$PATH" "$UPSTREAM_PERF" record -o "$name.data" "${@:2}" >/dev/null 2>errors ||
		die "upstream could not record $name:"$'\n'"$(<errors)"

	run_once upstream report --stats -i "$name.data"
	run_once ours report --stats -i "$name.data"
	agreed samples_in_stats >"$name.samples"
}

# need_recording LOAD-KIND
need_recording() {
	local name=$1 kind=${1##*-} load options amount

	[[ ! -e $name.data ]] || return 0
	case $kind in
	dwarf) options=(-F 10000 --call-graph dwarf) amount=3 ;;
	long) options=(-F 10000 --call-graph dwarf) amount=30 ;;
	processes) options=(--call-graph dwarf) amount=750 ;;
	fp) options=(-F 10000 -g) amount=8 ;;
	flat) options=(-e 'cpu-clock/period=50000/,task-clock/period=50000/,page-faults/period=10/') amount=12.5 ;;
	*) die "'$kind' is not a kind of recording." ;;
	esac
	"load_${name%-*}" "$kind"
	record_load "$name" "${options[@]}" -- "${load[@]}" "$(calculate %f "$amount * $BENCH_SCALE")"
}

samples_in_stats() {
	awk '$1 == "SAMPLE" && !seen++ { print $3 }'
}
