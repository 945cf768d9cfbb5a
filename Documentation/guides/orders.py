# SPDX-License-Identifier: GPL-2.0
"""Reads orders, drops those that it has seen, and packs the rest."""

import json
import zlib


def load(count: int) -> list[dict[str, int]]:
    text = json.dumps([{"id": i % 5000, "price": i} for i in range(count)])
    return json.loads(text)


def unique(orders: list[dict[str, int]]) -> list[dict[str, int]]:
    seen, kept = [], []
    for order in orders:
        if order["id"] not in seen:
            seen.append(order["id"])
            kept.append(order)
    return kept


def pack(orders: list[dict[str, int]]) -> bytes:
    return zlib.compress(repr(orders).encode() * 20, 9)


def main() -> None:
    for _ in range(3):
        pack(unique(load(10000)))


main()
