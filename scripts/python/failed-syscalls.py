# SPDX-License-Identifier: GPL-2.0
"""Counts the system calls that failed, by command, call and error. The argument names one command."""

import os
import sys
from collections import Counter
from typing import Any

sys.path.append(os.environ["PERF_EXEC_PATH"] + "/scripts/python/Perf-Trace-Util/lib/Perf/Trace")

from Util import strerror, syscall_name

MAX_ERRNO = 4095

if len(sys.argv) > 2:
    sys.exit("Usage: perf script report failed-syscalls [comm]")
wanted = sys.argv[1] if len(sys.argv) > 1 else None
failures: Counter[tuple[str, int, int]] = Counter()


def raw_syscalls__sys_exit(name: str, context: Any, cpu: int, secs: int, nsecs: int, pid: int, comm: str,
                           callchain: Any, number: int, result: int) -> None:
    if -MAX_ERRNO <= result < 0 and wanted in (None, comm):
        failures[comm, number, result] += 1


def trace_end() -> None:
    print(f"\nfailed syscalls of {wanted}:\n" if wanted else "\nfailed syscalls:\n")
    print(f"{'comm':<20}  {'syscall':<24}  {'error':<20}  {'count':>10}")
    print("  ".join("-" * width for width in (20, 24, 20, 10)))
    for (comm, number, result), count in failures.most_common():
        print(f"{comm:<20}  {syscall_name(number):<24}  {strerror(result):<20}  {count:10}")
