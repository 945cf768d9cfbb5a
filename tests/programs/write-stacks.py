# SPDX-License-Identifier: GPL-2.0
"""Writes a recording of made-up kernel functions to standard output, in the pipe form.

Each line of standard input is a sample: COMM TID MILLISECONDS PERIOD OUTER;...;INNER
In a name, %XX stands for a byte. TID may be PID/TID. An argument gives the event's name.
"""

import struct
import sys
from urllib.parse import unquote_to_bytes

IP, TID, TIME, CALLCHAIN, PERIOD = 1, 2, 4, 32, 256
COMM, SAMPLE, KSYMBOL, ATTR, EVENT_UPDATE = 3, 9, 17, 64, 78
EVENT_ID, UPDATE_NAME = 1, 2
KERNEL, CONTEXT_KERNEL, CODE, FUNCTION_SIZE = 1, 2**64 - 128, 0xFFFFFFFFC0000000, 64

addresses: dict[str, int] = {}
comms: dict[str, str] = {}


def put(kind: int, body: bytes, name: str | None = None) -> None:
    if name is not None:
        text = unquote_to_bytes(name)
        body += text + bytes(8 - len(text) % 8)
    sys.stdout.buffer.write(struct.pack("IHH", kind, KERNEL, 8 + len(body)) + body)


def address_in(function: str) -> int:
    if function not in addresses:
        addresses[function] = CODE + len(addresses) * FUNCTION_SIZE
        put(KSYMBOL, struct.pack("QIHH", addresses[function], FUNCTION_SIZE, 1, 0), function)
    return addresses[function] + 8


sys.stdout.buffer.write(b"PERFILE2" + struct.pack("Q", 16))
put(ATTR, struct.pack("IIQQQ32xQ", 1, 64, 0, 1, IP | TID | TIME | CALLCHAIN | PERIOD, EVENT_ID))
for event in sys.argv[1:]:
    put(EVENT_UPDATE, struct.pack("QQ", UPDATE_NAME, EVENT_ID), event)
for line in sys.stdin:
    comm, task, milliseconds, period, stack = line.split()
    pid, tid = task.split("/")[0], task.split("/")[-1]
    if comms.get(tid) != comm:
        comms[tid] = comm
        put(COMM, struct.pack("II", int(pid), int(tid)), comm)
    chain = [address_in(function) for function in reversed(stack.split(";"))]
    fields = (chain[0], int(pid), int(tid), 10**9 + int(milliseconds) * 10**6, int(period), len(chain) + 1, CONTEXT_KERNEL)
    put(SAMPLE, struct.pack(f"QII{len(chain) + 4}Q", *fields, *chain))
