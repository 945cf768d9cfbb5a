/* SPDX-License-Identifier: GPL-2.0 */
/* Which unit of the main file covers an address. A zeroed index is ready for use. */
#pragma once

#include "util/symbol/dwarf/unit.h"
#include "util/symbol/span-map.h"

struct unit_index {
	/* Apart, since the second is made on demand, and no answer may depend on the lookups before it. */
	struct span_map listed_map, unlisted_map;
	struct intmap listed; /* the offsets of the units that .debug_aranges knows */
	bool has_listed, has_unlisted;
};

/* Does the work that any lookup needs. */
void unit_index__prepare(struct unit_index *index, struct debug_file *file);

const struct unit *unit_index__find(struct unit_index *index, struct debug_file *file, u64 address);

void unit_index__exit(struct unit_index *index);
