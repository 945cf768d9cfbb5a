# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Recordings of loads, stores and branches whose truth is known: see tests/programs/write-samples.py.

# plant accesses|branches|calls PROGRAM [PATH [ROUNDS]] < PLAN
plant() {
	python3 "$PERF_TESTS/programs/write-samples.py" "$1" "$PWD/$2" "${3:-perf.data}" "${4:-1}"
}

build_sharing() {
	need_programs cc nm python3
	cc -O1 -g -no-pie -pthread "$@" "$PERF_TESTS/programs/sharing.c" -o app
}

# Two threads with a field each in one line, and a lock that both take; and loads from everywhere else.
plant_sharing() {
	build_sharing "$@"
	plant accesses app <<-END
		30 101 0 produce queue 200 hitm
		10 101 0 produce queue 5 l1
		40 101 0 produce+4 queue 0 store
		26 102 3 consume queue+8 300 hitm
		25 102 2 consume+4 queue+8 0 store-miss
		12 101 1 enter gate 150 hitm,locked
		9 102 2 enter gate 160 hitm,locked
		3 102 2 enter+4 gate 0 store
		7 101 0 enter table+12290 310 ram
		5 101 0 main 0x7e0000000010 44 l3,blocked
		8 101 0 main 0x7f0000002080 14 l2
		1 101 0 main 0x7f0000002088 24 lfb
	END
}

# The labels are for the plan, and would be taken for functions.
build_branches() {
	need_x86
	need_programs cc nm objcopy python3
	cc -g -no-pie "$PERF_TESTS/programs/branches.S" -o app.labels
	objcopy -w -N 'at_*' app.labels app
}

# plant_loop [PATH [CYCLES]]: step() skips its additions in 6 runs of 14, and the block before main's loop takes CYCLES.
plant_loop() {
	build_branches
	plant branches app "${1:-perf.data}" <<-END
		6 100 0 at_even,at_back at_skip>at_even/3 at_call>step/2 at_again>at_loop/${2:-4} at_return>at_back/9 at_call>step/2 at_again>at_loop/20/M at_return>at_back/1 at_skip>at_even/3
		2 100 0 at_back at_return>at_back/7 at_call>step/2 at_again>at_loop/${2:-4} at_return>at_back/1
	END
}

# rows < TABLE: without comments and empty lines, and with single blanks.
rows() {
	awk '!/^#/ && NF { $1 = $1; print }'
}
