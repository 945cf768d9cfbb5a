#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run.sh SECONDS: lets the live commands of $PERF watch a churn of processes, threads, libraries and JIT code. The
# time is cut into ten parts. After the first, no part's median of memory, descriptors or disk may be more than 10%
# above that of the second. What a recorder holds follows the churn's pace, so that is shown too. It is even only on
# an idle machine.
set -euo pipefail
export LC_ALL=C

seconds=$1
source=$(dirname "$(realpath "$0")")/../programs/churn.c
work=$(mktemp -d "${TMPDIR:-/tmp}/perf-soak.XXXXXX")
declare -A pids

clean_up() {
	kill "${pids[@]}" 2>/dev/null || true
	wait
	rm -rf "$work"
}

# watch NAME ARGS...: each has a folder of its own, which is its home too.
watch() {
	mkdir "$1"
	(cd "$1" && exec env -i PATH="$PATH" HOME="$PWD" "$PERF" "${@:2}" -p "${pids[churn]}") <>keys >/dev/null 2>"$1.err" &
	pids[$1]=$!
	names+=("$1")
}

# measure NAME PART: memory includes the private copies of programs, which are mapped but may be untouched.
measure() {
	local process=/proc/${pids[$1]} memory descriptors disk

	[[ -e $process/exe ]] || { echo "soak: $1 has ended: $(tail -n 5 "$1.err")" >&2 && exit 1; }
	memory=$(awk '/^(RssAnon|RssShmem)/ { sum += $2 } END { print sum }' "$process/status")
	descriptors=("$process"/fd/*)
	disk=$(du -sk "$1" 2>/dev/null | cut -f 1) || true
	printf '%s\n' "$1 memory-kB $2 $memory" "$1 descriptors $2 ${#descriptors[@]}" "$1 disk-kB $2 $disk" >>measures
}

summarise() {
	sort -k 1,2 -k 3,3n -k 4,4n measures | awk '
		{ row = $1 " " $2; if (!(row in seen)) rows[++nr_rows] = row; seen[row]; value[row, $3, ++nr[row, $3]] = $4 }
		END {
			for (r = 1; r <= nr_rows; r++) {
				line = ""; highest = 0
				for (part = 1; part < 10; part++) {
					median = value[rows[r], part, int(nr[rows[r], part] / 2) + 1]
					if (part == 1) first = median
					if (median > highest) highest = median
					line = line sprintf(" %6d", median)
				}
				has_grown = highest > 1.1 * first
				failed += has_grown
				printf "%-26s%s  %+5.1f%% %s\n", rows[r], line, 100 * (highest / first - 1), has_grown ? "GROWS" : "ok"
			}
			exit failed > 0
		}'
}

trap clean_up EXIT
cd "$work"
mkdir load
mkfifo keys
cc -O1 -pthread "$source" -o churn -ldl
cc -O1 -DPART -Wl,--build-id "$source" -o program
cc -O1 -DPART -shared -fPIC -Wl,--build-id=none "$source" -o library
(cd load && exec env -i ../churn $((40 * seconds)) 100 ../program ../library) >rounds &
pids[churn]=$!

names=()
# A file describes a process up to its last sample there, so with few samples its size is a matter of chance.
watch rotating record -q -F 1999 --call-graph auto --switch-output=3s --switch-max-files 10
watch overwriting record -q -F 199 -g --overwrite
watch flight record -q -F 99 --overwrite --off-cpu --keep-last "$((seconds / 20))s"
watch top top --stdio -F 199 -g -d 1 -s comm,dso,sym
((EUID != 0)) || watch trace trace -o /dev/null
((EUID == 0)) || echo "trace is left out: it needs root."

for ((start = SECONDS; (part = 10 * (SECONDS - start) / seconds) < 10;)); do
	for name in "${names[@]}"; do
		measure "$name" "$part"
	done
	before=$(stat -c %s rounds)
	sleep 4
	echo "churn rounds-in-4s $part $(($(stat -c %s rounds) - before))" >>measures
done
summarise

kill "${pids[rotating]}" "${pids[overwriting]}" "${pids[flight]}"
for name in rotating overwriting flight; do
	wait "${pids[$name]}"
	files=("$name"/perf.data*)
	HOME=$work/$name "$PERF" script -i "${files[0]}" -F ip,sym >names 2>/dev/null
	grep -q churn_spin names || { echo "soak: the recording of $name names nothing." >&2 && exit 1; }
done
echo "Nothing has grown, and the recordings name their functions."
