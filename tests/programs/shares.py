# SPDX-License-Identifier: GPL-2.0
"""Runs short functions in turn, for the CPU seconds given, and prints each one's share by its own clock."""

import fcntl
import math
import os
import sys
import threading
import time
import zlib

DATA = bytes(20000)


def await_recorder():
    """See record_runtime in tests/shell/runtimes.sh. From 3.11 on, a caller has to be seen while it runs too."""
    if os.path.exists("to-recorder"):
        with open("from-recorder", "rb", buffering=0) as acks, open("to-recorder", "wb", buffering=0) as commands:
            fcntl.flock(acks, fcntl.LOCK_EX)
            commands.write(b"snapshot\n")
            acks.read(16)


def light():
    total = 0
    for i in range(300):
        total += i * i  # light
    return total


def medium():
    for _ in range(6):
        zlib.adler32(DATA)  # medium


def heavy():
    total = 0
    for i in range(700):
        total += math.sin(i)  # heavy
    return total


def shares(seconds):
    spent = {light: 0, medium: 0, heavy: 0}
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        for _ in range(10):
            for function in spent:
                start = time.thread_time()
                function()  # shares
                spent[function] += time.thread_time() - start
    await_recorder()
    for function, own in spent.items():
        print(function.__name__, 100 * own / sum(spent.values()))


def größe(item):
    return light() + item


def numbers():
    while True:
        yield sorted(range(5), key=größe)


def consume(seconds):
    end = time.thread_time() + seconds
    for _ in numbers():
        if time.thread_time() > end:
            break
    await_recorder()


def in_thread(seconds):
    consume(seconds)


def in_child(seconds):
    consume(seconds)


def nap():
    time.sleep(0.1)  # nap


def tasks(seconds):
    if not os.fork():
        in_child(seconds)
        os._exit(0)
    thread = threading.Thread(target=in_thread, args=(seconds,))
    thread.start()
    thread.join()
    os.wait()
    for _ in range(3):
        nap()


def left():
    light()


def right():
    light()


def alike(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        left()
        right()
    await_recorder()


def take_keywords(**keywords):
    pass


def keywords_first(seconds):
    """The interpreter's own frame is larger while it passes keywords, which is how each child starts."""
    keywords = {f"k{number}": 0 for number in range(2000)}
    for _ in range(6):
        if not os.fork():
            for _ in range(100):
                take_keywords(**keywords)
            consume(seconds)
            os._exit(0)
        os.wait()


def run_once(number):
    space = {"await_recorder": await_recorder}
    exec(f"def job{number}():\n    t=0\n    for i in range(500000): t+=i*i\n    await_recorder()\n", space)  # noqa: S102
    space[f"job{number}"]()
    space.clear()


def generated(amount):
    for number in range(10, 10 + int(amount)):
        run_once(number)


async def awaited():
    light()


async def awaiting():
    await awaited()


def coroutines(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        for coroutine in [awaiting() for _ in range(5000)]:
            next(coroutine.__await__(), None)


def fixed(amount):
    start = time.perf_counter()
    for _ in range(int(10000 * amount)):
        light()
        heavy()
    print(time.perf_counter() - start)


await_recorder()
globals()[sys.argv[1]](float(sys.argv[2]))
await_recorder()
