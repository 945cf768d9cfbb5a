# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What a second core gives, and what more of them would, by the share of the work that stays on one thread.

CORES_ROW='  %-16s %-16s %9s %9s %7s %s\n'
STAGES_ROW='  %-16s %-16s %9s %8s %7s %7s %9s %7s %7s %7s %7s\n'

# cores_row RECORDING ARGS...
cores_row() {
	local name=$1 run faster

	shift
	need_recording "$name"
	rm -f one-core.runs two-cores.runs
	for ((run = 0; run < BENCH_RUNS; run++)); do
		run_once one-core "$@" -i "$name.data"
		run_once two-cores "$@" -i "$name.data"
	done
	cmp -s one-core.out two-cores.out || die "$* prints something else on two cores."

	faster="$(median one-core 1) / $(median two-cores 1)"
	# shellcheck disable=SC2059
	printf "$CORES_ROW" "$*" "$name" "$(median_time one-core)" "$(median_time two-cores)" "$(calculate %.2fx "$faster")" \
		"$(verdict "$faster" '>=' 1.6 x)"
}

# stages_row RECORDING ARGS...: profiles the command, and sorts its samples by stage.
stages_row() {
	local name=$1 shares

	shift
	PERF_THREADS=2 with_home "$WORK/home" "$PERF" record -q -N -F 5000 --call-graph auto -o self.data -- \
		"$PERF" "$@" -i "$name.data" >ours.out 2>errors || die "cannot profile $*:"$'\n'"$(<errors)"
	read -ra shares < <("$PERF" script -q -F ip,sym -i self.data | awk -f "$BENCH_DIR/lib/stages.awk")
	# shellcheck disable=SC2059
	printf "$STAGES_ROW" "$*" "$name" "${shares[@]}"
}

if (($(nproc) < 2)); then
	echo "  skipped: there is only one CPU"
	return
fi

# shellcheck disable=SC2059
printf "$CORES_ROW" command recording 'one core' 'two cores' faster target
for name in python-dwarf build-processes; do
	cores_row "$name" report --stdio
	cores_row "$name" script
done

echo
# shellcheck disable=SC2059
printf "$STAGES_ROW" command recording sequence resolve commit helpers 'the rest' '2 cores' 4 8 64
for name in python-dwarf build-processes; do
	stages_row "$name" report --stdio
	stages_row "$name" script
done
