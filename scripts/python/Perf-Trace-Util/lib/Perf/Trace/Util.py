# SPDX-License-Identifier: GPL-2.0
"""Times, statistics, and the names of system calls and errors. See perf-script-python(1)."""

import errno
from typing import Any

import perf_trace_context

NSECS_PER_SEC = 1_000_000_000

FUTEX_WAIT, FUTEX_WAKE = 0, 1
FUTEX_PRIVATE_FLAG, FUTEX_CLOCK_REALTIME = 128, 256
FUTEX_CMD_MASK = ~(FUTEX_PRIVATE_FLAG | FUTEX_CLOCK_REALTIME)


def nsecs(secs: int, nsecs: int) -> int:
    return secs * NSECS_PER_SEC + nsecs


def nsecs_secs(nsecs: int) -> int:
    return nsecs // NSECS_PER_SEC


def nsecs_nsecs(nsecs: int) -> int:
    return nsecs % NSECS_PER_SEC


def nsecs_str(nsecs: int) -> str:
    return f"{nsecs_secs(nsecs):5.0f}.{nsecs_nsecs(nsecs):09.0f}"


def avg(total: float, n: int) -> float:
    return total / n


def add_stats(dict: Any, key: Any, value: float) -> None:
    """Keeps the least, the greatest, the mean and the number of the values that a key has had."""
    least, greatest, mean, count = dict.get(key) or (value, value, value, 0)
    dict[key] = min(least, value), max(greatest, value), mean + (value - mean) / (count + 1), count + 1


def clear_term() -> None:
    print("\x1b[H\x1b[2J")


def syscall_name(id: int) -> str:
    """The name on the machine that was recorded, or else the number. Upstream's perf can run this module too."""
    look_up = getattr(perf_trace_context, "_syscall_name", None)
    return (look_up and look_up(id)) or str(id)


def strerror(nr: int) -> str:
    """The name of an error, such as ENOENT, whichever its sign."""
    return errno.errorcode.get(abs(nr), f"Unknown {nr} errno")
