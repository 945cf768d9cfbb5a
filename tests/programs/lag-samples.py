# SPDX-License-Identifier: GPL-2.0
"""Makes an x86-64 recording of 'perf record -e EVENT --call-graph dwarf' look as if PEBS or IBS had taken it.

Each sample gets the pc of the one before it, marked as exact, and keeps its other registers and its stack.
"""
import struct
import sys

RECORD_SAMPLE = 9
MISC_EXACT_IP = 1 << 14
IP_REGISTER = 8

with open(sys.argv[1], 'r+b') as file:
    data = bytearray(file.read())
    at, size = struct.unpack_from('QQ', data, 40)
    end, earlier = at + size, None
    while at < end:
        kind, misc, size = struct.unpack_from('IHH', data, at)
        if kind == RECORD_SAMPLE:
            # The fields are the pc, the thread, the time, the period, the call chain, and the registers' ABI.
            pc, _, _, _, nr_frames = struct.unpack_from('5Q', data, at + 8)
            registers = at + 8 * (7 + nr_frames)
            struct.pack_into('H', data, at + 4, misc | MISC_EXACT_IP)
            struct.pack_into('Q', data, at + 8, earlier or pc)
            struct.pack_into('Q', data, registers + 8 * IP_REGISTER, earlier or pc)
            earlier = pc
        at += size
    file.seek(0)
    file.write(data)
