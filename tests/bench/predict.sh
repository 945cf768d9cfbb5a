# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What 'sched replay --simulate' predicts, against really running the program so; and the shares of a known
# critical path. It needs two CPUs that do nothing else. Each load takes less than a second.

if ((EUID != 0 || $(nproc) < 2)); then
	echo "  skipped: needs root and two CPUs"
	return
fi

one=$(first_cpus 1) two=$(first_cpus 2)
items=$(calculate %d "150 * $BENCH_SCALE + 2")

# Jobs of unequal length, in two steps each, and a last one that needs them all.
cat >jobs.mk <<-EOF
	link: $(echo {1..9}.object); $PERF test -w job $(calculate %f "$items / 5")
	%.object: %.code; $PERF test -w job $(calculate %f "$items / 30")
	%.code:; $PERF test -w job \$\$((\$* * $items / 30 / \$(SPEEDUP) + 1)) 1
EOF

# load_command NAME SPEEDUP: sets `load`.
load_command() {
	load=("$PERF" test -w "$1" "$items" "$2")
	[[ $1 != make ]] || load=(env -u MAKEFLAGS make -s -r -j 2 -f jobs.mk "SPEEDUP=$2")
}

# real NAME CPUS SPEEDUP: the least wall time, in milliseconds: that of the run which others disturbed least.
real() {
	local run start

	load_command "$1" "$3"
	for ((run = 0; run < BENCH_RUNS; run++)); do
		start=${EPOCHREALTIME/./}
		taskset -c "$2" "${load[@]}"
		calculate '%.1f\n' "(${EPOCHREALTIME/./} - $start) / 1000"
	done | sort -n | head -n 1
}

# record_least_disturbed CPUS FILE ARGS...: keeps the recording of the fastest run, as real() keeps its time.
record_least_disturbed() {
	local run start took least=

	for ((run = 0; run < BENCH_RUNS; run++)); do
		start=${EPOCHREALTIME/./}
		with_home "$WORK/home" taskset -c "$1" "$PERF" "${@:3}"
		took=$((${EPOCHREALTIME/./} - start))
		if [[ ! $least ]] || ((took < least)); then
			least=$took
			mv perf.data "$2"
		fi
	done
}

# record_load NAME CPUS FILE
record_load() {
	load_command "$1" 1
	record_least_disturbed "$2" "$3" sched record -q -- "${load[@]}"
}

row='  %-10s %-24s %11s %11s %7s %s\n'

# prediction NAME QUESTION REAL OPTION...
prediction() {
	local predicted off

	predicted=$("$PERF" sched replay -q --simulate --json "${@:4}" | sed 's/.*"cpus":[0-9]*,"wall_ms":\([0-9.]*\).*/\1/')
	off=$(calculate %.1f "100 * ($predicted > $3 ? $predicted - $3 : $3 - $predicted) / $3")
	# shellcheck disable=SC2059
	printf "$row" "$1" "$2" "$3 ms" "$(calculate %.1f "$predicted") ms" "$off%" "$(verdict "$off" '<=' 10 %)"
}

# shellcheck disable=SC2059
printf "$row" load question real predicted 'off by' target
for name in stages pool barrier server make; do
	record_load "$name" "$one" one.data
	record_load "$name" "$two" two.data
	prediction "$name" 'two CPUs to one' "$(real "$name" "$one" 1)" -i two.data --cpus 1
	prediction "$name" 'one CPU to two' "$(real "$name" "$two" 1)" -i one.data --cpus 2
	prediction "$name" 'a stage twice as fast' "$(real "$name" "$two" 2)" -i two.data --cpus 2 --speedup tuned=2
done

load_command server 1
# shellcheck disable=SC2016
with_home "$WORK/home" taskset -c "$one" "$PERF" sched record -q -o loaded.data -- sh -c \
	'"$0" test -w noploop 5 & a=$!; "$0" test -w noploop 5 & "$@"; kill $a $!' "$PERF" "${load[@]}"
prediction server 'without competing load' "$(real server "$one" 1)" -i loaded.data --cpus 1 --comms client,tuned

echo
row='  %-22s %9s %9s %7s %s\n'
# shellcheck disable=SC2059
printf "$row" 'critical path' expected found 'off by' target
record_least_disturbed "$two" path.data record -q --critical-path -- "$PERF" test -w forkjoin $((items / 3 + 1))
run_once ours report --stdio --critical-path --children -g none -s sym -i path.data
for part in serial_work:40 long_work:60 short_work:0; do
	found=$(awk -v name="${part%:*}" '$NF == name { share = $1 } END { print share + 0 }' ours.out)
	off=$(calculate %.1f "$found > ${part#*:} ? $found - ${part#*:} : ${part#*:} - $found")
	# shellcheck disable=SC2059
	printf "$row" "${part%:*}" "${part#*:}%" "$found%" "$off" "$(verdict "$off" '<=' 5)"
done
