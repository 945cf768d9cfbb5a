# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=lib/guest.sh
source "$PERF_TESTS/shell/lib/guest.sh"

# kwork: each run is counted, and reads as upstream's does
test_kwork() {
	need_tracepoints
	need_upstream
	perf kwork -k irq,softirq,workqueue,sched record -q sleep 0.5
	perf kwork -k softirq report >ours
	upstream kwork -k softirq report >theirs
	expect_line ours '^  \(s\)[A-Z_]+:[0-9] +\| [0-9]{4} \| '
	# The last digit of a time may be rounded the other way.
	expect_same <(grep '|' ours | cut -d '|' -f 1,2,4 | sort) <(grep '|' theirs | cut -d '|' -f 1,2,4 | sort)
	expect_equal "$(perf kwork timehist | grep -c ' (s)')" "$(awk -F '|' '/\(s\)/ { n += $4 } END { print n }' ours)"
	expect_same <(perf kwork -k softirq timehist | cut -c -78) <(upstream kwork -k softirq timehist | cut -c -78)
	expect_line <(perf kwork latency) '^  \(s\).* ms \| +[0-9]+ \| '
	expect_line <(perf kwork top) '^%Cpu0 +\[[| ]{30} +[0-9.]+%\]$'
	expect_line <(perf kwork report -b sleep 0.3) '^  \(s\)'
	expect_error 'unknown sort key' perf kwork report -s avg
}

# kmem: the totals and the callers are upstream's
test_kmem() {
	need_tracepoints
	need_upstream
	perf record -q -m 1024 -o perf.data -g -e 'kmem:kmalloc,kmem:kfree,kmem:kmem_cache_alloc,kmem:kmem_cache_free,kmem:mm_page_alloc,kmem:mm_page_free' ls /usr >/dev/null
	perf kmem --caller stat >ours
	upstream kmem --caller stat >theirs
	expect_same <(grep -vE 'freed|^Net' ours | sort) <(grep -vE 'freed|^Net' theirs | sort)
	perf kmem --page --caller stat >ours
	expect_line ours '\| +MOVABLE \| HUM.* \| [a-z_]+'
	expect_same <(grep 'allocation req' ours) <(upstream kmem --page stat | grep 'allocation req')
	expect_equal "$(perf kmem --caller -s hit -l 2 stat | grep -c '%$')" 3
	perf record -q true
	expect_error 'Record them with perf kmem record' perf kmem stat
}

# ftrace: the time between two tracepoints, in a histogram
test_ftrace_events() {
	need_tracepoints
	perf ftrace latency -e sys_enter_clock_nanosleep,syscalls:sys_exit_clock_nanosleep --bucket-range 1000 --max-latency 9000 sleep 0.01 >out
	expect_line out '^  9.00 - \.\.\.  ms \| +1 \| #{46} \|$'
	expect_line out '^ +count: +1$'
	expect_error 'root' as_nobody ./perf ftrace true
}

tracing_state() {
	(cd /sys/kernel/tracing && ls instances && head current_tracer tracing_on set_ftrace_{pid,filter} set_graph_function max_graph_depth trace_options)
}

# guest: ftrace traces, times and profiles, and leaves tracefs as it was
test_guest_ftrace() {
	need_guest
	need_root
	expect_equal "$(perf ftrace -F 'do_nanoslee?')" do_nanosleep
	tracing_state >before
	expect_line <(perf ftrace -T do_nanosleep sleep 0.01) ' do_nanosleep <-hrtimer_nanosleep$'
	perf ftrace latency -T do_nanosleep sleep 0.01 >out
	expect_line out '^ +count: +1$'
	expect_between "$(awk '/max time/ { print $3 }' out)" 10000 100000000
	perf ftrace profile -G do_nanosleep --graph-opts depth=2 sleep 0.01 >out
	expect_line out ' 1   do_nanosleep$'
	expect_line out ' 1   schedule$'
	expect_error 'cannot trace some function' perf ftrace -T nonesuch true
	tracing_state >after
	expect_same after before
}
