# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# flamegraph, against our own report --stdio, which it should not take longer than.

ROW='  %-16s %8s  %9s %10s %6s %-10s %8s\n'

# shellcheck disable=SC2059
printf "$ROW" recording samples report flamegraph share target page
for program in $BENCH_LOADS; do
	name=$program-dwarf
	need_recording "$name"
	rm -f report.runs page.runs
	for ((run = 0; run < BENCH_RUNS; run++)); do
		rm -f ours.runs
		run_once ours report --stdio -i "$name.data"
		period=$(awk '/^# Event count/ { print $NF }' ours.out)
		run_once ours flamegraph -o - -i "$name.data"
		head -n 1 ours.runs >>report.runs
		tail -n 1 ours.runs >>page.runs
	done
	grep -q "\"period\":$period," ours.out || die "the flame graph's total is not report's."

	share="100 * $(median page 1) / $(median report 1)"
	# shellcheck disable=SC2059
	printf "$ROW" "$name" "$(<"$name.samples")" "$(calculate '%.3f s' "$(median report 1) / 1e6")" \
		"$(calculate '%.3f s' "$(median page 1) / 1e6")" "$(calculate %.0f%% "$share")" \
		"$(verdict "$share" '<=' 100 %)" "$(($(wc -c <ours.out) / 1024)) kB"
done
