# SPDX-License-Identifier: GPL-2.0
"""Writes the recording that a processor with memory sampling or branch records would, without any of perf's code.

Usage: write-samples.py accesses|branches|calls PROGRAM PATH [ROUNDS] < PLAN

PROGRAM is linked without PIE. The plan has a line for each kind of sample, and an address in it is a number,
or a symbol of the program, or of PROGRAM.labels if that exists, with
an optional +OFFSET. The whole plan is played ROUNDS times.

accesses: COUNT [PID/]TID CPU CODE DATA WEIGHT SOURCE[,SOURCE...]
branches: COUNT [PID/]TID CPU CODE[,CALLER...] FROM>TO[/CYCLES[/M]]...    the newest branch first; M is mispredicted
calls:    the same, as a call stack of branch records, with the index of its top before the first branch

CPUs 0 and 1 are node 0, and CPUs 2 and 3 node 1. Memory at 0x7f0000000000 is private, and a file is
shared at 0x7e0000000000, or 1 MB further in any other process than 100.
"""

import os
import struct
import subprocess
import sys

IP, TID, TIME, ADDR, CALLCHAIN, CPU, PERIOD, BRANCH_STACK = 1, 2, 4, 8, 0x20, 0x80, 0x100, 0x800
DATA_SRC, IDENTIFIER, TRANSACTION, PHYS_ADDR, PAGE_SIZES, WEIGHT_STRUCT = 1 << 15, 1 << 16, 1 << 17, 1 << 19, 3 << 22, 1 << 24
USER, MMAP_DATA, CONTEXT_USER, FIRST_PID, NR_BRANCH_RECORDS = 2, 1 << 13, 2**64 - 512, 100, 4


def source(op=2, level=1, number=15, snoop=2, remote=0, lock=0, tlb=0x1A):
    """A union perf_mem_data_src, as Intel's driver fills it."""
    return op | level << 5 | snoop << 19 | lock << 24 | tlb << 26 | number << 33 | remote << 37 | 1 << 40


SOURCES = {
    "l1": source(level=0x0A, number=1),
    "lfb": source(level=0x12, number=12),
    "l2": source(level=0x22, number=2),
    "l3": source(level=0x42, number=3, snoop=4),
    "hitm": source(level=0x42, number=3, snoop=16),
    "ram": source(level=0x82, number=13, snoop=8, tlb=0x14),
    "remote-ram": source(level=0x102, number=13, snoop=4, remote=1),
    "remote-hit": source(level=0x402, number=3, snoop=4, remote=1),
    "remote-hitm": source(level=0x402, number=3, snoop=16, remote=1),
    "store": source(op=4, level=0x0A, number=1, snoop=1),
    "store-miss": source(op=4, level=0x0C, number=1, snoop=1),
    "locked": 2 << 24,
    "blocked": 2 << 40,
}

form, program, path = sys.argv[1:4]
nr_rounds = int(sys.argv[4]) if len(sys.argv) > 4 else 1
labels = program + ".labels" if os.path.exists(program + ".labels") else program
listing = subprocess.check_output(["nm", labels], text=True).splitlines()
symbols = {words[2]: int(words[0], 16) for words in map(str.split, listing) if len(words) == 3}


def pack(layout, *values):
    return struct.pack("<" + layout, *values)


def text(value, alignment=8):
    data = value.encode() + b"\0"
    return data + bytes(-len(data) % alignment)


def string(value):
    return pack("I", len(text(value, 64))) + text(value, 64)


def address(word):
    name, _, offset = word.partition("+")
    return (symbols[name] if name in symbols else int(name, 0)) + int(offset or "0", 0)


def attr(config):
    fields = IDENTIFIER | IP | TID | TIME | CPU | PERIOD
    if form == "accesses":
        fields |= ADDR | DATA_SRC | TRANSACTION | PHYS_ADDR | PAGE_SIZES | WEIGHT_STRUCT
    else:
        fields |= CALLCHAIN | BRANCH_STACK
    branch_types = {"accesses": 0, "branches": 0x9, "calls": 1 << 17 | 1 << 11 | 1}[form]
    flags = 3 << 8 | 2 << 15 | 3 << 17 | 1 << 23  # mmap, comm, precise_ip, mmap_data, sample_id_all, mmap2
    head = pack("IIQQQQQIIQQQ", 4 if config else 0, 128, config, 1000, fields, 4, flags, 0, 0, 0, 0, branch_types)
    return head + bytes(128 - len(head))


def record(kind, misc, body):
    return pack("IHH", kind, misc, 8 + len(body)) + body


def sideband(kind, misc, pid, tid, body):
    return record(kind, misc, pack("II", pid, tid) + body + pack("IIQIIQ", pid, tid, 1, 0, 0, 1))


def mapping(pid, start, size, offset, prot, name, inode=0, flags=2):
    body = pack("QQQIIQQII", start, size, offset, 8 * bool(inode), 0, inode, 0, prot, flags) + text(name)
    return sideband(10, USER | (0 if prot & 4 else MMAP_DATA), pid, pid, body)


def mappings(pid):
    """As the kernel maps a program: what lies beyond the file's last page of data is anonymous."""
    with open(program, "rb") as file:
        image = file.read()
    (table,), (nr,) = struct.unpack_from("<Q", image, 32), struct.unpack_from("<H", image, 56)
    for kind, rights, offset, start, _, in_file, in_memory, _ in struct.iter_unpack("<IIQQQQQQ", image[table : table + 56 * nr]):
        if kind != 1:
            continue
        first, last, end = start & ~0xFFF, start + in_file + 0xFFF & ~0xFFF, start + in_memory + 0xFFF & ~0xFFF
        yield mapping(pid, first, last - first, offset & ~0xFFF, 1 | rights & 2 | (rights & 1) << 2, program, 7)
        if end > last:
            yield mapping(pid, last, end - last, last, 3, "//anon")
    yield mapping(pid, 0x7F0000000000, 1 << 30, 0x7F0000000000, 3, "//anon")
    yield mapping(pid, 0x7E0000000000 + (pid != FIRST_PID) * 2**20, 4096, 0, 3, "/dev/shm/ring", 9, 1)


def access(data, weight, sources):
    """The event's id, the address, and the fields after the period."""
    bits = 0
    for name in sources.split(","):
        bits |= SOURCES[name]
    bits &= ~(1 << 40) if "blocked" in sources else ~0
    weights = pack("IHH", int(weight), int(weight) + 5, 3)
    tail = weights + pack("5Q", bits, 0, address(data) & 0xFFFFFFFF, 4096, 2 << 20)
    return 1 + sources.startswith("store"), pack("Q", address(data)), tail


def branch(word):
    ends, cycles, mark = (word + "//").split("/")[:3]
    return pack("QQQ", *map(address, ends.split(">")), (1 if mark == "M" else 2) | int(cycles or 0) << 4)


def branches(chain, words):
    index = pack("Q", int(words.pop(0))) if form == "calls" else b""
    chain = [CONTEXT_USER, *chain]
    tail = pack(f"Q{len(chain)}QQ", len(chain), *chain, len(words)) + index + b"".join(map(branch, words))
    return 1, b"", tail


def read_plan():
    """Each sample is what comes before its time, and what comes after it."""
    tasks, samples = {}, []
    for count, task, cpu, code, *rest in filter(None, map(str.split, sys.stdin)):
        pid, tid = map(int, task.split("/")) if "/" in task else (FIRST_PID, int(task))
        tasks.update({(pid, pid): None, (pid, tid): None})
        chain = [address(word) for word in code.split(",")]
        event, data, tail = access(*rest) if form == "accesses" else branches(chain, rest)
        after = data + pack("IIQ", int(cpu), 0, 1000) + tail
        before = pack("IHHQQII", 9, USER | 1 << 14, 40 + len(after), event, chain[0], pid, tid)
        samples += [(before, after)] * int(count)
    return tasks, samples


def write(file):
    tasks, samples = read_plan()
    events = {"cpu/mem-loads,ldlat=30/P": 0x1CD, "cpu/mem-stores/P": 0x2CD} if form == "accesses" else {"cycles:u": 0}
    described = (attr(config) + pack("I", 1) + string(name) + pack("Q", 1 + i) for i, (name, config) in enumerate(events.items()))
    features = {
        6: string(subprocess.check_output(["uname", "-m"], text=True).strip()),
        7: pack("II", 4, 4),
        9: string("GenuineIntel-6-8F-8"),
        12: pack("II", len(events), 128) + b"".join(described),
        14: pack("I", 2) + pack("IQQ", 0, 1, 1) + string("0-1") + pack("IQQ", 1, 1, 1) + string("2-3"),
        22: pack("3Q", 1, 1 << 30, 2) + pack("4Q", 0, 4, 4, 0b0001) + pack("4Q", 1, 4, 4, 0b1110),
    }
    if form != "accesses":
        features |= {15: b"", 28: pack("I", 1) + string("branches") + string(str(NR_BRANCH_RECORDS))}

    file.seek(104)
    file.write(b"".join(pack("Q", 1 + i) for i in range(len(events))))
    attrs = file.tell()
    file.write(b"".join(attr(config) + pack("QQ", 104 + 8 * i, 8) for i, config in enumerate(events.values())))
    start = file.tell()
    for pid, tid in tasks:
        file.write(sideband(3, 0, pid, tid, text("app")) + (b"".join(mappings(pid)) if pid == tid else b""))
    for turn in range(nr_rounds):
        first = 10**9 + turn * len(samples) * 1000
        file.write(b"".join(before + pack("Q", first + i * 1000) + after for i, (before, after) in enumerate(samples)))
        file.write(record(68, 0, b""))
    end = file.tell()

    at = end + 16 * len(features)
    for _, body in sorted(features.items()):
        file.write(pack("QQ", at, len(body)))
        at += len(body)
    file.write(b"".join(body for _, body in sorted(features.items())))
    file.seek(0)
    file.write(pack("9Q", 0x32454C4946524550, 104, 144, attrs, start - attrs, start, end - start, 0, 0))
    file.write(pack("4Q", sum(1 << bit for bit in features), 0, 0, 0))


with open(path, "wb") as output:
    write(output)
