/* SPDX-License-Identifier: GPL-2.0 */
/* Which unit of the main file covers an address. A zeroed index is ready for use, by any thread. */
#pragma once

#include "util/symbol/dwarf/unit.h"

struct unit_index {
	/* Apart, since the second is made on demand, and no answer may depend on the lookups before it. */
	struct span_map listed_map, unlisted_map;
	struct once listed_read, unlisted_read;
	struct intmap listed; /* the offsets of the units that .debug_aranges knows */
};

/* A unit's claim to its addresses: it has those for which the map has the value. */
struct unit_claim {
	u64 start; /* the unit's offset */
	const struct span_map *map;
	u64 value;
};

/* Does the work that any lookup needs. */
void unit_index__prepare(struct unit_index *index, struct debug_file *file);

/* Looks only in .debug_aranges, if the file has it, and so reads no unit. */
bool unit_index__find_quickly(struct unit_index *index, struct debug_file *file, u64 address,
			      struct unit_claim *claim);

bool unit_index__find(struct unit_index *index, struct debug_file *file, u64 address,
		      struct unit_claim *claim);

void unit_index__exit(struct unit_index *index);
