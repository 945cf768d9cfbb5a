# SPDX-License-Identifier: GPL-2.0
"""For perf script -s: counts samples by function, and system calls by number."""

from collections import defaultdict

counts = defaultdict(int)


def process_event(event):
    counts[event.get("symbol")] += 1


def raw_syscalls__sys_enter(name, context, cpu, secs, nsecs, pid, comm, callchain, number, args):
    counts[number] += 1


def raw_syscalls__sys_exit(name, context, cpu, secs, nsecs, pid, comm, callchain, number, result):
    counts[number] += 1


def trace_end():
    print(sum(counts.values()))
