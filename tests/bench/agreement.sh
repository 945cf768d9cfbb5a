# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Whether the answers on recordings with stack dumps are upstream's. Inlined frames are left out, since
# upstream finds only some of them.

row='  %-16s %8s %-12s %16s %-14s %7s %7s %16s %s\n'

run_each() {
	run_once upstream "$@"
	run_once ours "$@"
}

# shellcheck disable=SC2059
printf "$row" recording samples same 'self % off by' target equal longer 'equal or longer' target
for program in $BENCH_LOADS; do
	name=$program-dwarf
	need_recording "$name"

	run_each report --stdio --no-inline --no-children -g none -q -t $'\t' -F period,dso,sym -i "$name.data"
	gap=$(awk -f "$BENCH_DIR/lib/self-gap.awk" upstream.out ours.out)

	run_each script --no-inline -i "$name.data"
	stacks=$(awk -v other=ours.out -f "$BENCH_DIR/lib/stacks.awk" upstream.out)
	read -r samples same equal longer <<<"$stacks"

	# shellcheck disable=SC2059
	printf "$row" "$name" "$samples" "$(verdict "$same" '>=' 100 %)" "$gap" "$(verdict "$gap" '<=' 0.00)" \
		"$(calculate %.2f%% "$equal")" "$(calculate %.2f%% "$longer")" \
		"$(calculate %.2f%% "$equal + $longer")" "$(verdict "$equal + $longer" '>=' 99.5 %)"
done
