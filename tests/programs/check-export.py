# SPDX-License-Identifier: GPL-2.0
"""Reads an exported file back, checks its structure, and prints what it holds as lines of "weight stack".

Usage: check-export.py firefox|trace FILE
"""

import collections
import json
import sys


def firefox(profile, totals):
    for thread in profile["threads"]:
        stacks = []
        for prefix, frame in thread["stackTable"]["data"]:
            name = thread["stringTable"][thread["frameTable"]["data"][frame][0]].rsplit(" (in ", 1)[0]
            stacks.append((thread["name"] if prefix is None else stacks[prefix]) + ";" + name)
        times = [time for _, time, _ in thread["samples"]["data"]]
        assert times == sorted(times) and times[0] >= 0
        for stack, _, _ in thread["samples"]["data"]:
            totals[stacks[stack]] += 1


def trace(document, totals):
    """Slices are counted by name, and stacks are weighed in microseconds."""
    events = document["traceEvents"]
    names = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["name"] == "thread_name"}
    stacks, ends = collections.defaultdict(list), collections.defaultdict(float)
    for event in events:
        track = event["pid"], event["tid"]
        if event["ph"] in "BEX":
            assert event["ts"] >= ends[track] - 0.002, f"{event} overlaps what came before"
        if event["ph"] in "BE" and stacks[track]:
            totals[";".join([names[track], *stacks[track]])] += event["ts"] - ends[track]
        if event["ph"] == "B":
            stacks[track].append(event["name"])
        elif event["ph"] == "E":
            assert stacks[track].pop() == event["name"]
        elif event["ph"] in "Xi":
            totals[names[track] + ";" + event["name"]] += 1
        if event["ph"] in "BEX":
            ends[track] = event["ts"] + event.get("dur", 0)
    assert not any(stacks.values())


sums = collections.Counter()
with open(sys.argv[2], encoding="utf-8") as file:
    {"firefox": firefox, "trace": trace}[sys.argv[1]](json.load(file), sums)
for key, total in sorted(sums.items()):
    print(round(total), key)
