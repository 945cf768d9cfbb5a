# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# survive TARGET FILE COPIES: the limit on CPU time turns an endless loop into a failure.
survive() {
	(ulimit -t 120 && FUZZ_TARGET=$1 FUZZ_INPUT=$2 "$PERF" test -w damage "$3")
}

# damage: no damaged copy of a recording crashes or hangs a reader
test_damage_recordings() {
	local file

	need_programs python3
	python3 "$PERF_TESTS/programs/write-recording.py" little file little.data
	python3 "$PERF_TESTS/programs/write-recording.py" big pipe big.data
	for file in ./*.data "$PERF_TESTS"/fixtures/*.data; do
		survive recording "$file" 300
	done
}

# damage: no damaged copy of a recording of counts crashes or hangs a reader
test_damage_counts() {
	need_sampling
	perf stat record --quiet -o - -I 2 --interval-count 3 --per-thread -p $$ -e faults:u,task-clock:u,duration_time >threads
	survive recording threads 200
}

# damage: no damaged copy of a recording of counts by core crashes or hangs a reader
test_damage_counts_by_core() {
	need_root
	perf stat record --quiet -o cores -a --per-core -e faults,task-clock,cycles true
	survive recording cores 200
}

# damage: a damaged recording never gives an empty report without a word
test_damage_is_told() {
	local size offset status

	need_programs python3
	python3 "$PERF_TESTS/programs/write-recording.py" little file whole
	size=$(stat -c %s whole)
	for ((offset = 0; offset < size / 4; offset += 14)); do
		cp whole damaged
		printf '\377\377\377\377' | dd of=damaged bs=1 seek=$offset conv=notrunc status=none
		status=0
		perf report --stdio -i damaged >out 2>err || status=$?
		((status <= 1)) || fail "status $status after damage at $offset: $(<err)"
		[[ -s err ]] || expect_line out '^ +[0-9.]+% '
	done
}

# damage: no damaged copy of a program crashes or hangs its symbols, lines or unwind tables
test_damage_programs() {
	need_programs gcc
	gcc -O2 -g -pthread -o program "$PERF_TESTS/programs/stacks.c"
	survive elf program 500
}
