# SPDX-License-Identifier: GPL-2.0
"""Writes one small recording in either byte order and form, without any of perf's own code.

Usage: write-recording.py little|big file|pipe|directory PATH
"""

import os
import struct
import sys

ORDER = {"little": "<", "big": ">"}[sys.argv[1]]

# IP, TID, TIME, ADDR, READ, CALLCHAIN, CPU, PERIOD, RAW, BRANCH_STACK, REGS_USER, WEIGHT, IDENTIFIER
FIELDS = 0x15DBF
USER, CONTEXT_USER, FORMAT_ID = 2, 2**64 - 512, 4


def pack(layout, *values):
    return struct.pack(ORDER + layout, *values)


def bit_fields(*fields):
    """A word of (width, value) fields, allocated as a C compiler of that byte order does."""
    word = used = 0
    for width, value in fields:
        word |= value << (used if ORDER == "<" else 64 - used - width)
        used += width
    return pack("Q", word)


def text(value, alignment=8):
    data = value.encode() + b"\0"
    return data + bytes(-len(data) % alignment)


def string(value):
    return pack("I", len(text(value, 64))) + text(value, 64)


def strings(*values):
    return pack("I", len(values)) + b"".join(map(string, values))


def record(kind, misc, body):
    return pack("IHH", kind, misc, 8 + len(body)) + body


def attr(config):
    # disabled and inherit, mmap and comm, precise_ip 2, sample_id_all
    flags = bit_fields((2, 3), (6, 0), (2, 3), (5, 0), (2, 2), (1, 0), (1, 1))
    tail = pack("IIQQQQIiQIHHIIQ", 0, 0, 0, 0, 8, 0x180, 0, 0, 0, 0, 77, 0, 0, 0, 0)
    return pack("IIQQQQ", 1, 128, config, 1000, FIELDS, FORMAT_ID) + flags + tail


def sideband(kind, misc, body, time):
    return record(kind, misc, body + pack("IIQIIQ", 70000, 70001, time, 1, 0, 11))


def sample(number):
    ip, time = 0x401000 + number, 10**9 + number * 1000
    event, count = 11 + number % 2, sum(range(1000 + number % 2, 1001 + number, 2))
    return record(
        9,
        USER,
        pack("QQIIQQIIQQQ", event, ip, 70000, 70001, time, 0xDA7A, number % 3, 0, 1, count, event)
        + pack("4Q", 3, CONTEXT_USER, ip, 0x402002)
        + pack("I4s", 4, b"data")
        + pack("3Q", 1, 0x401100, 0x401200)
        + bit_fields((1, 1), (3, 0), (16, 300 + number), (4, 4))
        + pack("4Q", 2, 0x7FFC0000, ip, 40 + number),
    )


EVENTS = [(attr(0), 11, "first"), (attr(1), 12, "second")]
FEATURES = {
    3: string("elsewhere"),
    6: string("x86_64"),
    7: pack("II", 3, 3),
    11: strings("perf", "record"),
    12: pack("II", 2, 128) + b"".join(a + pack("I", 1) + string(name) + pack("Q", i) for a, i, name in EVENTS),
    13: strings("0-2") + strings("0", "1", "2") + pack("6I", 0, 0, 1, 0, 2, 0),
    21: pack("QQ", 10**9, 10**9 + 5000),
}
OPENING = (
    sideband(3, 0, pack("II", 70000, 70001) + text("visitor"), 1)
    + sideband(10, USER, pack("IIQQQIIQQII", 70000, 70001, 0x400000, 0x9000, 0x1000, 8, 1, 99, 0, 5, 2) + text("/no/app"), 2)
    + sideband(7, 0, pack("IIIIQ", 70002, 70000, 70002, 70001, 3), 3)
)
SAMPLES = [sample(number) for number in range(6)]


def file_form(data, features):
    ids = b"".join(pack("Q", i) for _, i, _ in EVENTS)
    attrs = b"".join(a + pack("QQ", 104 + 8 * index, 8) for index, (a, _, _) in enumerate(EVENTS))
    start = 104 + len(ids) + len(attrs)
    table, bodies = b"", b""
    for _, body in sorted(features.items()):
        table += pack("QQ", start + len(data) + 16 * len(features) + len(bodies), len(body))
        bodies += body
    header = pack("9Q", 0x32454C4946524550, 104, 144, 104 + len(ids), len(attrs), start, len(data), 0, 0)
    return header + pack("4Q", sum(1 << bit for bit in features), 0, 0, 0) + ids + attrs + data + table + bodies


def pipe_form(data):
    opening = pack("QQ", 0x32454C4946524550, 16)
    opening += b"".join(record(64, 0, a + pack("Q", i)) for a, i, _ in EVENTS)
    for bit, body in sorted(FEATURES.items()):
        opening += record(80, 0, pack("Q", bit) + body + bytes(-len(body) % 8))
    return opening + data


def write(path, data):
    with open(path, "wb") as file:
        file.write(data)


form, path = sys.argv[2:]
if form == "directory":
    os.mkdir(path)
    write(path + "/data", file_form(OPENING, {**FEATURES, 24: pack("Q", 1)}))
    for number, records in enumerate([SAMPLES[1::2], [], SAMPLES[::2]]):
        write(f"{path}/data.{number}", b"".join(records))
else:
    data = OPENING + b"".join(SAMPLES)
    write(path, file_form(data, FEATURES) if form == "file" else pipe_form(data))
