# SPDX-License-Identifier: GPL-2.0
"""A script for perf script -s. It prints the arguments of the handlers that its own arguments name.

An argument in capitals, such as MODE, sets perf_db_export_mode instead.
"""

import sys


def echo(name):
    def handler(*arguments):
        print(name, *(repr(value) for value in arguments if "apsule" not in type(value).__name__))

    return handler


for word in sys.argv[1:]:
    if word.isupper():
        globals()["perf_db_export_" + word.lower()] = True
    else:
        globals()[word] = echo(word)
