# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# How often diff --gate 10, with five runs a side, fails equal programs and one that does 30% more work.

ROW='  %-22s %7s %7s %10s %7s  %s\n'
ROUNDS=30
TRIALS=$(calculate %d "100 * $BENCH_SCALE < 1 ? 1 : 100 * $BENCH_SCALE")

# gate_row NAME ROUNDS OPERATOR PERCENT OPTION...
gate_row() {
	local trial status failed

	for ((trial = 0; trial < TRIALS; trial++)); do
		status=0
		with_home "$WORK/home" "$PERF" diff -q -e cpu-clock:u --gate 10 --runs 5 "${@:5}" "./fixed-work $ROUNDS" "./fixed-work $2" || status=$?
		((status < 2)) || die "perf diff --gate failed."
	done >trials
	failed=$(grep -c '^Failed' trials) || true
	# shellcheck disable=SC2059
	printf "$ROW" "$1" "$TRIALS" "$(grep -c '^Passed' trials)" "$(grep -c '^Too few' trials)" "$failed" \
		"$(verdict "100 * $failed / $TRIALS" "$3" "$4" %)"
}

cc -O2 -o fixed-work "$BENCH_DIR/../programs/fixed-work.c"
# shellcheck disable=SC2059
printf "$ROW" after trials passed undecided failed target
gate_row equal "$ROUNDS" '<=' 5
gate_row '30% more' $((ROUNDS * 13 / 10)) '>=' 90
gate_row 'equal, together' "$ROUNDS" '<=' 5 --together
gate_row '30% more, together' $((ROUNDS * 13 / 10)) '>=' 90 --together
