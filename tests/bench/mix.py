# SPDX-License-Identifier: GPL-2.0
"""A varied interpreter load: parses, compiles, serialises and compresses the standard library.

Usage: python3 mix.py CPU_SECONDS
"""

import ast
import json
import os
import pathlib
import re
import sys
import time
import zlib


def digest(path: pathlib.Path) -> None:
    text = path.read_text(errors="replace")
    tree = ast.parse(text)
    compile(tree, path.name, "exec")
    words = sorted(re.findall(r"\w+", text))
    packed = zlib.compress(json.dumps([ast.dump(tree), words]).encode(), 1)
    json.loads(zlib.decompress(packed))


def main(cpu_seconds: float) -> None:
    deadline = time.process_time() + cpu_seconds
    files = sorted(pathlib.Path(os.__file__).parent.glob("*.py"))
    while time.process_time() < deadline:
        for path in files:
            digest(path)
            if time.process_time() > deadline:
                break


if __name__ == "__main__":
    main(float(sys.argv[1]))
