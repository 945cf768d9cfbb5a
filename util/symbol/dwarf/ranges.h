/* SPDX-License-Identifier: GPL-2.0 */
/* The addresses that an entry covers. */
#pragma once

#include "util/symbol/dwarf/unit.h"
#include "util/symbol/span-map.h"

/* As an entry gives them, with nothing that points into the unit: one range, or where a list of them is. */
struct code_ranges {
	u64 start; /* or the list's offset, or its index */
	u32 size;  /* or one of the values below */
} __attribute__((packed, aligned(4)));

#define RANGES_AT_OFFSET UINT32_MAX
#define RANGES_AT_INDEX (UINT32_MAX - 1)

struct code_ranges code_ranges__of(const struct unit *unit, const struct die *die);

/* Maps them all to `value`, except those of code that the linker discarded. */
void code_ranges__add(struct code_ranges ranges, const struct unit *unit, struct span_map *map, u64 value);
