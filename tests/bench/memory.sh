# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# mem report and c2c report, on a million planted loads and stores of 25,000 kinds: 8 threads, 12 instructions,
# 4,096 cache lines of which 64 are contended, and latencies that vary.

tests=$(dirname "${BASH_SOURCE[0]}")/..

total_weight() {
	awk '/^# Total weight/ { sum += $NF } END { print sum }'
}

total_hitms() {
	awk '/Load Local HITM/ { print $NF }'
}

cc -O1 -g -no-pie -pthread "$tests/programs/sharing.c" -o sharing
awk 'function pick(n) { seed = seed * 16807 % 2147483647; return seed % n }
	BEGIN {
		seed = 1
		split("l1 lfb l2 l3 ram store hitm", sources)
		for (i = 0; i < 25000; i++) {
			source = sources[1 + pick(7)]
			offset = pick(source == "hitm" ? 64 : 4096) * 64 + pick(8) * 8
			printf "1 %d %d %s+%d %s+%d %d %s\n", 101 + pick(8), pick(4), pick(2) ? "produce" : "consume", pick(6),
				offset < 2048 ? "table" : "0x7f0000000000", offset, source == "store" ? 0 : 30 + pick(300), source
		}
	}' | python3 "$tests/programs/write-samples.py" accesses "$PWD/sharing" accesses.data 40

timing_heading
RELEASED_PERF='' run_both mem report --stdio -i accesses.data
agreed total_weight >/dev/null
timing_row 'mem report --stdio' accesses 1000000 3 100
RELEASED_PERF='' run_both c2c report --stdio -i accesses.data
agreed total_hitms >/dev/null
timing_row 'c2c report --stdio' accesses 1000000 3 100
