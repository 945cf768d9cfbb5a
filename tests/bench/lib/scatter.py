# SPDX-License-Identifier: GPL-2.0
"""scatter.py PROGRAM PATH COUNT OUTPUT: writes a recording of COUNT samples, spread evenly but in no order over
the code of PROGRAM, which the recording calls PATH. The same arguments give the same file."""

import random
import struct
import sys

PID = 1000
LOAD_ADDRESS = 0x5500_0000_0000

PT_LOAD, PF_X = 1, 1
TYPE_SOFTWARE = 1
RECORD_MMAP, RECORD_COMM, RECORD_SAMPLE = 1, 3, 9
MISC_USER = 2
SAMPLE_IP, SAMPLE_TID, SAMPLE_CALLCHAIN, SAMPLE_PERIOD = 0x1, 0x2, 0x20, 0x100
CONTEXT_USER = 2**64 - 512
HEADER_SIZE, ATTR_SIZE, SECTION_SIZE = 104, 64, 16


def find_code(program: str) -> range:
    """The file offsets of the executable segment of a 64-bit, little-endian ELF file."""
    with open(program, "rb") as file:
        start = file.read(4096)
    table, entry_size, count = struct.unpack_from("<32xQ14xHH", start)
    for index in range(count):
        kind, flags, offset, size = struct.unpack_from("<IIQ16xQ", start, table + index * entry_size)
        if kind == PT_LOAD and flags & PF_X:
            return range(offset, offset + size)
    sys.exit(f"{program} has no code")


def record(kind: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, MISC_USER, 8 + len(body)) + body


def main(program: str, path: str, count: str, output: str) -> None:
    code = find_code(program)
    mapping = struct.pack("<IIQQQ", PID, PID, LOAD_ADDRESS + code.start, len(code), code.start)
    data = record(RECORD_COMM, struct.pack("<II", PID, PID) + b"scattered\0")
    data += record(RECORD_MMAP, mapping + path.encode() + b"\0")
    for offset in random.Random(0).sample(code, int(count)):
        address = LOAD_ADDRESS + offset
        data += record(RECORD_SAMPLE, struct.pack("<QIIQQQQ", address, PID, PID, 1, 2, CONTEXT_USER, address))

    fields = SAMPLE_IP | SAMPLE_TID | SAMPLE_PERIOD | SAMPLE_CALLCHAIN
    event = struct.pack("<IIQQQ", TYPE_SOFTWARE, ATTR_SIZE, 0, 1, fields).ljust(ATTR_SIZE + SECTION_SIZE, b"\0")
    sizes = (HEADER_SIZE, len(event), HEADER_SIZE, len(event), HEADER_SIZE + len(event), len(data))
    with open(output, "wb") as file:
        file.write(struct.pack("<8s6Q", b"PERFILE2", *sizes).ljust(HEADER_SIZE, b"\0") + event + data)


main(*sys.argv[1:])
