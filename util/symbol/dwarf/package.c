// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/package.h"

/* The index's numbers for sections. Before DWARF 5 the last meant macros, but then no unit asks for it. */
static const struct {
	u32 number;
	enum section_id id;
} shared_out[] = {
	{ 1, SECTION_INFO },
	{ 3, SECTION_ABBREV },
	{ 6, SECTION_STR_OFFSETS },
	{ 8, SECTION_RNGLISTS },
};

static void section__init_part(struct section *part, struct section *whole, u64 offset, u64 size)
{
	struct cursor in = section__read(whole, offset, size);

	part->data = in.next;
	part->size = cursor__left(&in);
	part->ready = part->size;
	part->swap = whole->swap;
}

/* Steps over the hash table. Rows count from 1, and 0 is none. */
static u32 index__find_row(struct cursor *index, u64 nr_slots, u64 dwo_id)
{
	struct cursor ids = cursor__slice(index, nr_slots * sizeof(u64));
	struct cursor rows = cursor__slice(index, nr_slots * sizeof(u32));

	while (cursor__left(&ids)) {
		u32 row = cursor__u32(&rows);

		if (cursor__u64(&ids) == dwo_id && row)
			return row;
	}
	return 0;
}

struct debug_file *package__extract(struct debug_file *package, u64 dwo_id)
{
	struct cursor index = section__read_rest(&package->sections[SECTION_CU_INDEX], sizeof(u32));
	u64 row_size = cursor__u32(&index) * sizeof(u32), nr_units = cursor__u32(&index);
	u32 row = index__find_row(&index, cursor__u32(&index), dwo_id);
	struct cursor columns = cursor__slice(&index, row_size), offsets = index, sizes = index;
	struct debug_file *file;

	if (!row || row > nr_units || !cursor__has_array(&index, 2 * nr_units, row_size))
		return NULL;
	cursor__skip(&offsets, (row - 1) * row_size);
	cursor__skip(&sizes, (nr_units + row - 1) * row_size);

	file = debug_file__new_empty(package->context);
	section__init_part(&file->sections[SECTION_STR], &package->sections[SECTION_STR], 0, UINT64_MAX);
	while (cursor__left(&columns)) {
		u32 number = cursor__u32(&columns), offset = cursor__u32(&offsets),
		    size = cursor__u32(&sizes);

		array__for_each(kind, shared_out) {
			if (kind->number == number)
				section__init_part(&file->sections[kind->id], &package->sections[kind->id],
						   offset, size);
		}
	}
	return file;
}
