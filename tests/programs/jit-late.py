# SPDX-License-Identifier: GPL-2.0
"""jit-late.py map|table|late: runs generated x86-64 code, which has a frame but no frame pointer.

map    names it "generated" in a map
late   the same, but only once the file "name-it" exists, and then runs on for ever
table  describes it, with an unwind table, in a jitdump
"""
import ctypes
import mmap
import os
import struct
import sys
import time

# push %rbp; xor %ebp, %ebp; mov $0x400000, %ecx; 1: dec %ecx; jnz 1b; pop %rbp; ret
CODE = bytes.fromhex("5531edb900004000ffc975fc5dc3")


def eh_frame():
    cie = struct.pack("<IIB", 20, 0, 1) + b"zR\0" + bytes.fromhex("017810011b0c0708900100" + "00")
    rows = bytes.fromhex("00410e1086024c0e08c600" + "00")
    after_code = (len(CODE) + 7) // 8 * 8
    return cie + struct.pack("<IIiI", 12 + len(rows), len(cie) + 4, -(after_code + len(cie) + 8), len(CODE)) + rows + bytes(4)


def write_dump(address):
    now, pid, table = time.monotonic_ns(), os.getpid(), eh_frame()
    records = (
        (4, struct.pack("<QQQ", len(table) + 4, 4, 0) + table + bytes(4)),
        (0, struct.pack("<IIQQQQ", pid, pid, address, address, len(CODE), 0) + b"Ldemo/Work;spin(I[B)Z\0" + CODE),
    )
    with open(f"jit-{pid}.dump", "w+b") as dump:
        dump.write(struct.pack("<IIIIIIQQ", 0x4A695444, 1, 40, 62, 0, pid, now, 0))
        dump.writelines(struct.pack("<IIQ", kind, 16 + len(body), now) + body for kind, body in records)
        dump.flush()
        return mmap.mmap(dump.fileno(), 0, mmap.MAP_PRIVATE, mmap.PROT_READ | mmap.PROT_EXEC)


memory = mmap.mmap(-1, 4096, mmap.MAP_PRIVATE, mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
memory.write(CODE)
start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
generated = ctypes.CFUNCTYPE(None)(start)
while sys.argv[1] == "late" and not os.path.exists("name-it"):
    generated()
if sys.argv[1] == "table":
    marker = write_dump(start)
else:
    with open(f"/tmp/perf-{os.getpid()}.map", "w") as names:
        names.write(f"{start:x} {len(CODE):x} generated\n")
    print(names.name, flush=True)
end = time.process_time() + 0.15
while sys.argv[1] == "late" or time.process_time() < end:
    generated()
