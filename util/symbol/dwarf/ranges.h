/* SPDX-License-Identifier: GPL-2.0 */
/* The addresses that an entry covers. */
#pragma once

#include "util/symbol/dwarf/unit.h"
#include "util/symbol/span-map.h"

/* Maps them all to `value`, except those of code that the linker discarded. */
void ranges__add(const struct unit *unit, const struct die *die, struct span_map *map, u64 value);
