# SPDX-License-Identifier: GPL-2.0
"""Nested dictionaries, and the names that tracepoints give to their fields' values. See perf-script-python(1)."""

from collections import defaultdict
from typing import Any

# Each is keyed by the event's name and the field's.
_delimiters: dict[tuple[str, str], str] = {}
_flag_names: defaultdict[tuple[str, str], dict[int, str]] = defaultdict(dict)
_value_names: defaultdict[tuple[str, str], dict[int, str]] = defaultdict(dict)

_TRACE_FLAGS = {0: "NONE", 1: "IRQS_OFF", 2: "IRQS_NOSUPPORT", 4: "NEED_RESCHED", 8: "HARDIRQ", 16: "SOFTIRQ"}
_TASK_STATES = {0: "R", 1: "S", 2: "D", 64: "DEAD"}


def autodict() -> defaultdict[Any, Any]:
    """A dictionary whose missing entries are such dictionaries too."""
    return defaultdict(autodict)


# perf calls these four before an event's first sample.


def define_flag_field(event_name: str, field_name: str, delim: str) -> None:
    _delimiters[event_name, field_name] = delim


def define_flag_value(event_name: str, field_name: str, value: int, field_str: str) -> None:
    _flag_names[event_name, field_name][value] = field_str


def define_symbolic_field(event_name: str, field_name: str) -> None:
    _value_names.setdefault((event_name, field_name), {})


def define_symbolic_value(event_name: str, field_name: str, value: int, field_str: str) -> None:
    _value_names[event_name, field_name][value] = field_str


def _name_bits(names: dict[int, str], delimiter: str, value: int) -> str:
    if value == 0:
        return names.get(0, "")
    found = []
    for mask in sorted(names):
        if mask and value & mask == mask:
            found.append(names[mask])
            value ^= mask
    return f" {delimiter} ".join(found)


def flag_str(event_name: str, field_name: str, value: int) -> str:
    """The names of the bits that are set in a field's value."""
    field = event_name, field_name
    return _name_bits(_flag_names[field], _delimiters.get(field, "|"), value)


def symbol_str(event_name: str, field_name: str, value: int) -> str:
    """The name of a field's value, or an empty string."""
    return _value_names[event_name, field_name].get(value, "")


def trace_flag_str(value: int) -> str:
    """The names of the bits in what common_flags() returns."""
    return _name_bits(_TRACE_FLAGS, "|", value)


def taskState(state: int) -> str:
    """The letter for the prev_state of sched_switch."""
    return _TASK_STATES.get(state, "Unknown")


class EventHeaders:
    """The arguments that every tracepoint's handler has."""

    def __init__(self, common_cpu: int, common_secs: int, common_nsecs: int, common_pid: int, common_comm: str,
                 common_callchain: Any = None) -> None:
        self.cpu, self.pid, self.comm = common_cpu, common_pid, common_comm
        self.secs, self.nsecs = common_secs, common_nsecs
        self.callchain = common_callchain

    def ts(self) -> int:
        """The time in nanoseconds."""
        return self.secs * 1_000_000_000 + self.nsecs

    def ts_format(self) -> str:
        """The time in seconds, to the microsecond."""
        return f"{self.secs}.{self.nsecs // 1000:06}"
