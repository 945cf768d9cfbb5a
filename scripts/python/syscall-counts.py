# SPDX-License-Identifier: GPL-2.0
"""Counts system calls: those of all tasks, or of the command that the argument names."""

import os
import sys
from collections import Counter
from typing import Any

sys.path.append(os.environ["PERF_EXEC_PATH"] + "/scripts/python/Perf-Trace-Util/lib/Perf/Trace")

from Util import syscall_name

if len(sys.argv) > 2:
    sys.exit("Usage: perf script report syscall-counts [comm]")
wanted = sys.argv[1] if len(sys.argv) > 1 else None
counts: Counter[int] = Counter()


def raw_syscalls__sys_enter(name: str, context: Any, cpu: int, secs: int, nsecs: int, pid: int, comm: str,
                            callchain: Any, number: int, args: bytearray) -> None:
    if wanted in (None, comm):
        counts[number] += 1


def trace_end() -> None:
    print(f"\nsyscall events for {wanted}:\n" if wanted else "\nsyscall events:\n")
    print(f"{'event':<40}  {'count':>10}")
    print("-" * 40 + "  " + "-" * 11)
    for number, count in counts.most_common():
        print(f"{syscall_name(number):<40}  {count:10}")
