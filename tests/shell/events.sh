# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/cgroups.sh
source "$PERF_TESTS/shell/lib/cgroups.sh"
# shellcheck source=lib/machines.sh
source "$PERF_TESTS/shell/lib/machines.sh"

# events: -G samples a cgroup's tasks and no others
test_events_cgroup() {
	local cgroup

	make_cgroup
	ln -s "$PERF" inside
	ln -s "$PERF" outside
	perf record -o data -e cpu-clock -G "$cgroup" -- \
		sh -c './outside test -w noploop 0.1; ./in-cgroup ./inside test -w noploop 0.1'
	perf script -i data -F comm >out
	expect_line out inside
	expect_no_line out outside
	expect_error "there is no cgroup 'perf-test-absent'" perf record -o data -G perf-test-absent true
	expect_error 'cannot be combined' perf record -o data -G "$cgroup" -p $$ true
}

# events: each PMU of a hybrid machine samples on its own CPU only
test_events_hybrid_sampling() {
	use_machine alder-lake
	perf record -o data --sample-cpu -e instructions:u ./on-both
	perf script -i data -F cpu,event | tr -s ' ' | sort -u >out
	expect_same out - <<<$'[000] cpu_core/instructions/u: \n[001] cpu_atom/instructions/u: '
	perf record -o data --sample-cpu -e '{instructions,faults}:u' ./on-both
	perf evlist -g -i data >out
	expect_line out '^\{cpu_core/instructions/,faults\}'

	need_root
	perf record -o data -C 1 ./on-both
	perf script -i data -F cpu,event | tr -s ' ' | sort -u >out
	expect_same out - <<<'[001] cpu_atom/cycles/P: '
	expect_error 'none of the events exists on the chosen CPUs' perf record -o data -C 1 -e cpu_core/instructions/ true
}

# events: the kernel filters tracepoints, and a bad filter is explained
test_events_filter() {
	local write=syscalls:sys_enter_write

	need_tracepoints
	perf record -o data -e $write --filter 'fd == 1' --filter 'count > 2' sh -c 'echo a; echo abc' >out
	perf script -i data >out
	expect_equal "$(wc -l <out)" 1
	expect_line out 'count(: 0x0*|=)4\b'
	expect_error 'Its fields are: .*fd, buf, count' perf record -o data -e $write --filter 'size > 2' true
	expect_error 'cs is not a tracepoint' perf record -o data -e cs --filter 'fd == 1' true
	expect_error "Did you mean '$write'" perf record -o data -e syscalls:sys_enter_wirte true
	expect_error "unknown modifier 'z'" perf record -o data -e $write:z true
}
