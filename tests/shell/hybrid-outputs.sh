# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/hybrid.sh
source "$PERF_TESTS/shell/lib/hybrid.sh"

# The number of samples that a conversion says it wrote.
converted() {
	perf data convert -f "$@" 2>&1 | sed -n 's/.*wrote \([0-9]*\) sample.*/\1/p'
}

# hybrid: every command with one output shows both kinds of core, unless it is asked for one
test_hybrid_outputs_merge() {
	local all atom format both='cpu_(core|atom)/tick/u \+ cpu_(core|atom)/tick/u'

	make_hybrid
	perf record -q -g -e tick:u ./on-both
	all=$(perf script -F event -G | grep -c tick)
	atom=$(perf script -F event -G | grep -c cpu_atom)
	expect_between "$atom" 1 $((all - 1))

	for format in folded pprof firefox; do
		expect_equal "$(converted --to-$format out)" "$all"
	done
	expect_equal "$(converted --to-json out -e tick)" "$all"
	expect_equal "$(converted --to-folded out -e cpu_atom)" "$atom"
	expect_equal "$(converted --to-folded out -e cpu_atom --merge-hybrid)" "$all"
	expect_between "$(converted --to-folded out --no-merge-hybrid)" 1 $((all - 1))

	perf flamegraph -o out.svg 2>messages
	expect_line out.svg ">$all samples of $both<"
	expect_no_line messages 'drawing only'
	perf flamegraph -o out.svg -e cpu_atom
	expect_line out.svg ">$atom samples of cpu_atom/tick/u<"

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
	make_hybrid
	perf check -q feature libcapstone || skip "needs a disassembler"
	perf record -q -e tick:u ./on-both
	perf annotate --stdio --percent-limit 50 >out
	expect_equal "$(grep -c 'Source code & Disassembly' out)" 1
	expect_line out 'for cpu_(core|atom)/tick/u \+ cpu_(core|atom)/tick/u'
}

# hybrid: top has one table for both kinds of core
test_hybrid_top_merges() {
	make_hybrid
	taskset -c 1 "$PERF" test -w noploop 0.6 &
	perf top --stdio -d 0.1 -e tick:u -p $! >out
	expect_line out 'PerfTop:.* cpu_(core|atom)/tick/u \+ cpu_(core|atom)/tick/u\]'
	expect_no_line out 'PerfTop:.* Hz cpu_(core|atom)/tick/u\]'
}
