# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/record.sh
source "$PERF_TESTS/shell/lib/record.sh"

# record: each option of a sample's contents reaches the kernel and the file
test_record_fields() {
	need_sampling
	need_x86 # for the registers' names
	perf record -o data -e faults/period=1/ --all-user -d -W -Iip --user-regs=ip --data-page-size --code-page-size \
		-s sh -c "'$PERF' test -w noploop 0.01; true"
	expect_attr data 'ADDR\|REGS_USER\|REGS_INTR\|DATA_SRC\|DATA_PAGE_SIZE\|CODE_PAGE_SIZE\|WEIGHT_STRUCT'
	expect_attr data 'exclude_kernel: 1.*inherit_stat: 1'
	expect_between "$(nr_records READ data)" 1 "$(nr_cpus)" "the child's counts, one for each CPU at most,"
	perf script -F ip,uregs -i data >out
	expect_line out '^ *([0-9a-f]+) .*IP:0x\1'
	expect_upstream_agrees data

	expect_error 'available registers: .*SP' perf record '-I?' true
	expect_error 'exclude each other' perf record --all-user --all-kernel true
	perf record -o data -F max true
	expect_attr data "sample_freq }: $(</proc/sys/kernel/perf_event_max_sample_rate),"
}

# record: root gets namespaces, cgroups, physical addresses and the kernel alone
test_record_privileged_fields() {
	need_root
	spinner 1
	recorder -o data --namespaces --all-cgroups --phys-data -p "$spinner"
	let_run "$spinner"
	stop_recorder
	expect_attr data 'PHYS_ADDR\|CGROUP'
	perf report -D -i data >out
	expect_line out "NAMESPACES $spinner/$spinner"
	expect_line out "net: [0-9]+/$(printf %#x "$(stat -Lc %i /proc/self/ns/net)")"
	if grep -q ' cgroup2 ' /proc/mounts; then
		expect_line out 'CGROUP cgroup: [0-9]+ /$'
	fi
	expect_upstream_agrees data

	perf record -o data --all-kernel dd if=/dev/zero of=/dev/null count=200000
	expect_equal "$(perf script -F misc -i data | sort -u | xargs)" K
}

# record: with :S only the leader samples, and its samples carry the group's counts
test_record_leader_sampling() {
	need_sampling
	perf record -o data -i -e '{cpu-clock/period=1000000/,task-clock}:Su' "$PERF" test -w noploop 0.2
	perf script -F event,period -i data >out
	expect_equal "$(grep -c cpu-clock out)" "$(nr_samples data)"
	expect_between "$(awk '/task-clock/ { sum += $1 } END { print sum / 1e9 }' out)" 0.15 1
	expect_upstream_agrees data
}

# record: the command lines of cargo flamegraph and hotspot work
test_record_clients() {
	need_sampling
	perf --help >out
	perf record -F 997 --call-graph dwarf,64000 -g -o perf.data "$PERF" test -w recurse 0.1 3
	perf script --force --no-inline -i perf.data >out
	expect_line out recurse_down

	perf record --help >out
	expect_line out '\-\-sample-cpu'
	expect_line out '\-\-switch-events'
	spinner 1
	recorder -o data --call-graph dwarf --event cpu-clock --switch-events --sample-cpu --mmap-pages 256K \
		-z --compression-level=3 -D -1 --pid "$spinner"
	tell enable
	let_run "$spinner"
	stop_recorder
	perf script -i data >out
	expect_line out workloads__run
}
