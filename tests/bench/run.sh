#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run.sh [NAME...]: measures $PERF against $UPSTREAM_PERF, and against the first release if
# $RELEASED_PERF names it. A group of benchmarks is a file NAME.sh in
# this folder, which calls the functions in lib/. By default every group runs.
#
#   BENCH_SCALE  multiplies the length of each recording (default 1, for which the targets are set)
#   BENCH_RUNS   how many runs a median is taken of (default 5)
#   BENCH_LOADS  the programs to profile (default "python templates")
#
# A missed target is reported. The status is 1 if a tool failed, or the two did not do the same work.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

BENCH_DIR=$(dirname "$(realpath "$0")")
: "${BENCH_SCALE:=1}" "${BENCH_RUNS:=5}" "${BENCH_LOADS:=python templates}"

# shellcheck source=lib/measure.sh
source "$BENCH_DIR/lib/measure.sh"
# shellcheck source=lib/loads.sh
source "$BENCH_DIR/lib/loads.sh"

list_groups() {
	basename -s .sh "$BENCH_DIR"/*.sh | grep -vx run
}

check_settings() {
	local name

	[[ -f ${PERF:-} && -x $PERF ]] || die "PERF does not name the perf to measure. 'make bench' sets it."
	[[ -f ${UPSTREAM_PERF:-} && -x $UPSTREAM_PERF ]] ||
		die "there is nothing to compare with: set UPSTREAM_PERF to the path of an upstream perf."
	[[ $BENCH_SCALE =~ ^[0-9]*\.?[0-9]+$ && $BENCH_SCALE =~ [1-9] ]] || die "BENCH_SCALE must be a number above 0."
	[[ $BENCH_RUNS =~ ^[1-9][0-9]*$ ]] || die "BENCH_RUNS must be a whole number above 0."
	type -P time >/dev/null || die "peak memory is measured with GNU time: install the package 'time'."
	for name; do
		[[ $'\n'$(list_groups)$'\n' == *$'\n'"$name"$'\n'* ]] ||
			die "there is no benchmark '$name'. Choose from: $(list_groups | xargs)."
	done
	for name in $BENCH_LOADS; do
		declare -F "load_$name" >/dev/null || die "BENCH_LOADS names '$name', which is not a load."
	done
}

check_settings "$@"
PERF=$(realpath "$PERF")
UPSTREAM_PERF=$(realpath -s "$UPSTREAM_PERF")
RELEASED_PERF=$([[ ! -x ${RELEASED_PERF:-} ]] || realpath "$RELEASED_PERF")
# shellcheck disable=SC2046 # names hold no spaces
(($#)) || set -- $(list_groups)

WORK=$(mktemp -d "${TMPDIR:-/tmp}/perf-bench.XXXXXX")
trap 'rm -rf "$WORK"' EXIT
cd "$WORK"
mkdir home
touch verdicts

echo "$("$PERF" --version) against upstream's $("$UPSTREAM_PERF" --version), on $(nproc) CPUs:" \
	"$(awk -F ': ' '/^model name/ { print $2; exit }' /proc/cpuinfo)"
[[ $RELEASED_PERF ]] || echo "RELEASED_PERF names no binary, so nothing is measured against the first release."
[[ $BENCH_SCALE == 1 ]] || echo "The recordings have $BENCH_SCALE times the length that the targets are set for."

for group; do
	printf '\n%s\n' "$group"
	# shellcheck source=/dev/null
	(source "$BENCH_DIR/$group.sh")
done

printf '\n%d targets met, %d missed\n' "$(grep -cx met verdicts)" "$(grep -cx missed verdicts)"
