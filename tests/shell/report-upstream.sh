# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# shellcheck source=lib/report.sh
source "$PERF_TESTS/shell/lib/report.sh"

upstream_records() {
	need_upstream
	build_calls
	upstream record -q -N "$@" ./calls
}

# compare_each [OPTION...]: with each line of standard input as more options. Upstream ends with a tip.
compare_each() {
	local more

	while read -ra more; do
		echo "comparing: $* ${more[*]}"
		upstream report --stdio "$@" "${more[@]}" </dev/null >whole
		sed '/^# (Tip/,$d' whole | sed '${/^#$/d}' >expected
		perf report --stdio "$@" "${more[@]}" </dev/null >out
		expect_line out '[0-9]'
		expect_same out expected
	done
}

# report: columns, sort keys and filters print as upstream's, byte for byte
test_columns() {
	upstream_records -e page-faults:u -c 1 --sample-cpu -T
	compare_each <<-'END'

		-q -n --show-total-period --show-cpu-utilization
		-s pid,tgid,cpu,dso
		-s time,overhead,sym --time-quantum 200us
		-s sym,time --ns --time-quantum 1ms
		-s overhead_us,sample,period,sym
		-s sym,overhead -n
		-s +addr
		--stdio-color always -n --show-cpu-utilization
		--stdio-color always -t ,
		-F sym,sample
		-F overhead,dso -s sym
		-F +period -t ,
		-w 12,3,0,9
		-H -n -s pid,dso,sym
		-H -t ; --percent-limit 70
		-d calls
		-c calls -S leaf --percentage relative
		-S leaf,host -U
		--percent-limit 20 --time 0.5,
		rec
	END
}

# report: call trees print as upstream's in each style and order
test_call_trees() {
	upstream_records -e page-faults:u -c 1 -g
	compare_each --no-inline -d calls <<-'END'

		--no-children
		-g none -n
		-g callee,0,period
		-g fractal,0
		-g fractal,0,callee,count --no-children
		-g folded,0,count
		-g flat,0 --no-children -S leaf
		-g graph,8 -s comm
		-s sym --no-children
		-G --no-children -t ,
		--percent-limit 15
		--no-children --max-stack 3
		--no-children -p ^host$ -x
	END
}

# report: DWARF stacks give upstream's trees
test_dwarf_trees() {
	need_large_rings
	upstream_records -e page-faults:u -c 1 --call-graph dwarf,1024 -m 1024
	compare_each --no-inline -d calls <<-'END'

		--no-children
	END
}

# report: several events and groups print as upstream's
test_events() {
	upstream_records -e page-faults/period=1/u,minor-faults/period=7/u,alignment-faults:u
	compare_each <<-'END'

		--group -n
		--group -H -s dso,sym
		--no-skip-empty
	END
	upstream_records -e '{page-faults/period=1/,alignment-faults,minor-faults/period=7/}:u' -g
	compare_each --no-inline -d calls <<-'END'

		-g none -t , -n --no-skip-empty
		--no-group --no-children
	END
}

# report: tracepoints sort by their text and by their fields as upstream's do
test_tracepoints() {
	need_tracepoints
	need_upstream
	upstream record -q -N -e raw_syscalls:sys_exit,sched:sched_process_exit true
	compare_each <<-'END'
		-s comm,prio
		-s comm,sys_exit.ret/raw -n --percent-limit 10
	END
	perf report >out
	expect_line out '^# Overhead  Trace output'
	expect_line out '100.00%  comm=true pid=[0-9]+ prio=[0-9]+'
	perf report -s trace_fields >out
	expect_line out '^# Overhead +id +ret$'
	expect_error "event 'exit' is ambiguous" perf report -s exit.pid
}
