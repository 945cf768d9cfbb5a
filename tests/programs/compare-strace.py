#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""compare-strace.py same-run|two-runs OURS THEIRS: compares each value of a trace with strace's.

OURS has no times, no names of arguments, and whole constants. THEIRS is from 'strace -v -X verbose', which gives each
constant as a number and a name. The calls are paired in order, and then their arguments. Every string, number and name
of ours must be in strace's argument, under the same label if strace has that label. A set of flags must have all of
strace's. Each call's name is printed once, after one of these words:

    agree    every value is the same
    fewer    that too, but strace decodes an argument that we show as an address
    unknown  this strace does not know the call, so only the numbers and the result are compared
    differ   followed by the two lines
"""

import re
import struct
import sys

Value = tuple[str, object]  # with the label of its field, or ""

TOKEN = re.compile(
    r'"(?:[^"\\]|\\.)*"|\.?[\w\[\]]*[a-z]\w*(?:\[\w+\])?(?:=(?!>)|: )|\[V\w+\] ?=|\d+(?:\.\d+){3}|\d+\.\d+'
    r"|-?(?:0x[0-9a-f]+|\d+(?:\*1024)?)\b|[A-Z_][A-Z0-9_a-z]*"
)
SYNONYMS = {
    "PF_LOCAL": "AF_UNIX",
    "PF_INET": "AF_INET",
    "RLIM_INFINITY": "RLIM64_INFINITY",
    "FUTEX_PRIVATE_FLAG": "FUTEX_WAIT_PRIVATE",
    "FUTEX_WAIT": "FUTEX_WAIT_PRIVATE",
    "SCHED_NORMAL": "SCHED_OTHER",
}

# In two runs, the numbers of these differ: times, ids, ports, addresses and what the machine has free.
VARYING = re.findall(
    r"\w+",
    """accept accept4 brk clock_gettime clone clone3 connect fork fstatfs getcpu getpeername getpgid getpgrp getppid
    getrandom getrusage getsockname gettimeofday msgctl msgget msgrcv msgsnd nanosleep sched_rr_get_interval semctl
    semget semop semtimedop shmat shmctl shmget sysinfo time times vfork wait4 waitid""",
)


def split_call(line: str) -> tuple[str, list[str], str]:
    name, _, rest = line.partition("(")
    text, result = re.split(r"\) += (?=[-?\dA-Z])", rest)[-2:]
    args, depth, start = [], 0, 0
    for match in re.finditer(r'"(?:[^"\\]|\\.)*"|/\*.*?\*/|[][{}(),]', text):
        depth += (match[0] in "[{(") - (match[0] in "]})")
        if match[0] == "," and not depth:
            args.append(text[start : match.start()].strip())
            start = match.end()
    return name, [*args, text[start:].strip()] if text else [], result


def parse_value(token: str) -> object:
    if token[0] == '"':
        return token[1:-1].encode().decode("unicode_escape")
    if token == "NULL":
        return 0
    if "." in token or not re.match(r"-?\d", token):
        return re.sub(r"^SIG|_OLD$|^[A-Z]+_(?=CLOEXEC$|NONBLOCK$)", "", token)
    digits, times, _ = token.partition("*")
    number = int(digits, 8 if re.fullmatch(r"-?0\d+", digits) else 0) * (
        1024 if times else 1
    )
    return (
        number % 2**32 if -(2**31) <= number < 0 or number >= 2**64 - 2**31 else number
    )


def values(text: str) -> list[Value]:
    """In the notation of either tool."""
    text = re.sub(r"(?<=\d)<[^<>]*>(?=[],}) ]|$)", "", text)
    text = re.sub(r"\b\d{4}-\d\d-\d\dT[\d:.+-]+", "", text)  # a time as a date
    text = re.sub(r'inet_addr\("([^"]*)"\)', r"\1", text)
    text = re.sub(
        r"loads=\[[^]]*\]",
        lambda m: re.sub(r"\d+", lambda n: f"{int(n[0]) / 65536:.2f}", m[0]),
        text,
    )
    text = re.sub(
        r"\b0 /\* \w+ \*/\||\w+ or ", "", text
    )  # fields that are zero, and other drivers' requests
    text = re.sub(r"_rdev: (\d+):(\d+)", r"_device: \1 \2", text)
    found: list[Value] = []
    label = ""
    for token in TOKEN.findall(text):
        if token[0] != '"' and token.endswith(("=", ": ")):
            label = token.strip(".=: [")
        else:
            found.append((label, parse_value(token)))
    return found


class Comparison:
    def __init__(self, is_same_run: bool, our_pid: int, their_pid: int) -> None:
        self.is_same_run = is_same_run
        self.pids = (our_pid, their_pid)
        self.name = ""

    def equals(self, ours: object, theirs: object) -> bool:
        if ours == theirs or SYNONYMS.get(str(ours)) == theirs:
            return True
        if self.is_same_run or type(ours) is not type(theirs):
            return False
        if isinstance(ours, int) and isinstance(theirs, int):
            return (
                self.name in VARYING
                or (ours, theirs) == self.pids
                or min(ours, theirs) > 2**32
            )
        return self.name in ("getrandom", "sysinfo")

    def holds(self, ours: str, theirs: str) -> bool:
        left = values(theirs)
        labels = {label for label, _ in left}
        own = values(ours)
        for label, value in own:
            matches = [
                v
                for v in left
                if self.equals(value, v[1])
                and (v[0] == label or label not in labels or not label)
            ]
            if (
                not matches
                and isinstance(value, str)
                and label == "features"
                and re.search(r"\|0x\w+ \*/", theirs)
            ):
                continue  # newer than this strace
            if not matches and value != 0:
                return False
            if not matches and any(
                v[1] and (v[0] == label if label else len(own) == 1) for v in left
            ):
                return False
            if matches and not str(value).startswith("FUTEX_"):
                left.remove(matches[0])
        is_flags = re.fullmatch(r"[A-Z_0-9|]*[A-Z][A-Z_0-9|]*", ours) and ours != "NULL"
        return (
            not is_flags
            or ours.startswith("FUTEX_")
            or not any(isinstance(value, str) for _, value in left)
        )

    def judge(self, our_line: str, their_line: str) -> str:
        self.name, args, result = split_call(re.sub(r" \([^()]*\)$", "", our_line))
        their_name, their_args, their_result = split_call(their_line)
        verdict = "unknown" if their_name.startswith("syscall_") else "agree"
        if not self.holds(result, their_result) or (
            verdict == "agree" and self.name != their_name
        ):
            return "differ"
        if verdict == "unknown":
            pairs = zip(args, their_args, strict=False)
            same = all(
                self.holds(ours, theirs)
                for ours, theirs in pairs
                if re.fullmatch(r"-?\w*\d\w*", ours)
            )
            return verdict if same else "differ"

        # strace gives the results of poll and select after the call, and reorders the arguments of clone.
        if self.name in ("poll", "ppoll", "select", "pselect6"):
            their_args = [
                f"{arg} {their_result}" if arg[0] == "[" else arg for arg in their_args
            ]
        if self.name == "clone":
            their_args = [", ".join(their_args)] * len(args)
        if self.name in ("preadv2", "pwritev2"):
            del args[4]  # the offset's upper half
        for index, arg in enumerate(args):
            theirs = their_args[index] if index < len(their_args) else "0"
            if arg.startswith("{ .tv_sec") and theirs[0] == '"':
                theirs = str(
                    struct.unpack("2q", str(parse_value(theirs)).encode("latin-1"))
                )
            if arg[0] == '"' and re.fullmatch("0x[0-9a-f]+", theirs):
                continue  # only we show it
            if re.fullmatch("0x[0-9a-f]+", arg) and re.match(r'["[{]', theirs):
                verdict = "fewer"
            elif not self.holds(arg, theirs):
                return "differ"
        return verdict


def read_calls(path: str) -> tuple[int, list[str]]:
    """The pid, and the calls from the program's own exec on."""
    with open(path, encoding="ascii") as file:
        lines = [
            re.sub(r"^\d+ +", "", line.rstrip()) for line in file if line[0] not in "-+"
        ]

    # The tracepoints do not see the entry of a call that seccomp turns down.
    lines = [line.replace("... [continued]: sync())", "sync()") for line in lines]
    lines = lines[
        next(
            i
            for i, line in enumerate(lines)
            if line.startswith('execve("./every-call"')
        ) :
    ]
    return next(
        int(split_call(line)[2].split()[0])
        for line in lines
        if line.startswith("getpid(")
    ), lines


def main() -> None:
    our_pid, ours = read_calls(sys.argv[2])
    their_pid, theirs = read_calls(sys.argv[3])
    comparison = Comparison(sys.argv[1] == "same-run", our_pid, their_pid)
    ranks = ["agree", "fewer", "unknown", "differ"]
    verdicts: dict[str, str] = {}
    for our_line, their_line in zip(ours, theirs, strict=True):
        verdict = comparison.judge(our_line, their_line)
        if verdict == "differ":
            print(f"  {our_line}\n  {their_line}")
        verdicts[comparison.name] = max(
            verdict, verdicts.get(comparison.name, "agree"), key=ranks.index
        )
    for name, verdict in sorted(verdicts.items()):
        print(verdict, name)


main()
