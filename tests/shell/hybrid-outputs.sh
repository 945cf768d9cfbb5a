# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/machines.sh
source "$PERF_TESTS/shell/lib/machines.sh"

# The number of samples that a conversion says it wrote.
converted() {
	perf data convert -f "$@" 2>&1 | sed -n 's/.*wrote \([0-9]*\) sample.*/\1/p'
}

# hybrid: every command with one output shows both kinds of core, unless it is asked for one
test_hybrid_outputs_merge() {
	local all atom format both='cpu_(core|atom)/cycles/u \+ cpu_(core|atom)/cycles/u'

	use_machine alder-lake
	perf record -q -g -e cycles:u ./on-both
	all=$(perf script -F event -G | grep -c cycles)
	atom=$(perf script -F event -G | grep -c cpu_atom)
	expect_between "$atom" 1 $((all - 1))

	for format in folded pprof firefox; do
		expect_equal "$(converted --to-$format out)" "$all"
	done
	expect_equal "$(converted --to-json out -e cycles)" "$all"
	expect_equal "$(converted --to-folded out -e cpu_atom)" "$atom"
	expect_equal "$(converted --to-folded out -e cpu_atom --merge-hybrid)" "$all"
	expect_between "$(converted --to-folded out --no-merge-hybrid)" 1 $((all - 1))

	perf flamegraph -o out.svg 2>messages
	expect_line out.svg ">$all samples of $both<"
	expect_no_line messages 'drawing only'
	perf flamegraph -o out.svg -e cpu_atom
	expect_line out.svg ">$atom samples of cpu_atom/cycles/u<"

	perf diff perf.data perf.data >out
	expect_equal "$(grep -c '^# Event' out)" 1
	expect_line out "^# Event '$both'"
	perf diff --no-merge-hybrid perf.data perf.data >out
	expect_equal "$(grep -c '^# Event' out)" 2

	perf report --stdio >out
	expect_equal "$(grep -c '^# Samples' out)" 2
}

# hybrid: annotate lists a function once, with the samples of both kinds of core
test_hybrid_annotate_merges() {
	use_machine alder-lake
	perf check -q feature libcapstone || skip "needs a disassembler"
	perf record -q -e cycles:u ./on-both
	perf annotate --stdio --percent-limit 10 >out
	expect_equal "$(grep -c ' <workload_noploop>:$' out)" 1
	expect_line out 'for cpu_(core|atom)/cycles/u \+ cpu_(core|atom)/cycles/u'
}

# hybrid: top has one table for both kinds of core
test_hybrid_top_merges() {
	use_machine alder-lake
	taskset -c 1 "$PERF" test -w noploop 0.6 &
	perf top --stdio -d 0.1 -e cycles:u -p $! >out
	expect_line out 'PerfTop:.* cpu_(core|atom)/cycles/u \+ cpu_(core|atom)/cycles/u\]'
	expect_no_line out 'PerfTop:.* Hz cpu_(core|atom)/cycles/u\]'
}

# hybrid: the flame graph of a default recording on big.LITTLE has the samples of both clusters
test_hybrid_big_little_flamegraph() {
	local all

	use_machine big-little
	perf record -q -g ./on-both
	expect_equal "$(perf script -F event -G | tr -d ' ' | sort -u | wc -l)" 2
	all=$(perf script -F event -G | wc -l)
	perf flamegraph -o out.svg
	expect_line out.svg ">$all samples of [^ ]+ \+ "
}
