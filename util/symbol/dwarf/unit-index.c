// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/unit-index.h"

#include "util/symbol/dwarf/ranges.h"

/*
 * Between a unit's offset and its value in the map, either way. Each unit that had a copy of an inline
 * function may claim the one that the linker kept, which is the first: so the first unit must win.
 */
static u64 invert_order(u64 number)
{
	return ~number;
}

/* Reads one unit's list, which starts at *offset, and moves on to the next. */
static bool unit_index__read_list(struct unit_index *index, struct debug_file *file, u64 *offset)
{
	struct section *section = &file->sections[SECTION_ARANGES];
	struct encoding encoding;
	struct cursor in = section__read_block(section, *offset, &encoding.offset_size);
	u64 unit, header_size, pair_size;

	encoding.version = cursor__u16(&in);
	unit = encoding__integer(&in, encoding.offset_size);
	encoding.address_size = cursor__u8(&in);
	if (cursor__u8(&in) != 0 || in.overrun || !encoding__is_known(&encoding))
		return false;
	header_size = section__offset_of(section, in.next) - *offset;
	pair_size = 2 * (u64)encoding.address_size;
	cursor__skip(&in, ALIGN_UP(header_size, pair_size) - header_size);

	/* Two zeros should end the list, but discarded code leaves them in its middle too. */
	while (cursor__left(&in) >= pair_size) {
		u64 start = encoding__integer(&in, encoding.address_size);
		u64 len = encoding__integer(&in, encoding.address_size);

		if (debug_context__has_code_at(file->context, start))
			span_map__add(&index->listed_map, start, start + len, invert_order(unit));
	}
	intmap__set(&index->listed, unit, index);
	*offset = section__offset_of(section, in.end);
	return true;
}

/* clang writes no .debug_aranges, and its units may be linked with those of other compilers. */
static void unit_index__add_unlisted(struct unit_index *index, struct debug_file *file)
{
	u64 start;

	index->has_unlisted = true;
	for (size_t i = 0; debug_file__nth_unit(file, i, &start); i++) {
		const struct unit *unit =
			intmap__find(&index->listed, start) ? NULL : unit__findnew(file, start);
		struct die_walk walk;
		struct die root;

		if (unit && unit__read_root(unit, &walk, &root))
			ranges__add(unit, &root, &index->unlisted_map, invert_order(start));
	}
	span_map__finish(&index->unlisted_map);
}

void unit_index__prepare(struct unit_index *index, struct debug_file *file)
{
	u64 offset = 0;

	if (index->has_listed)
		return;
	index->has_listed = true;

	/* Damage here loses nothing: the units after it count as unlisted. */
	while (unit_index__read_list(index, file, &offset))
		continue;
	span_map__finish(&index->listed_map);
	if (!index->listed.nr)
		unit_index__add_unlisted(index, file);
}

const struct unit *unit_index__find(struct unit_index *index, struct debug_file *file, u64 address)
{
	u64 value;

	unit_index__prepare(index, file);
	if (!span_map__find(&index->listed_map, address, &value)) {
		if (!index->has_unlisted)
			unit_index__add_unlisted(index, file);
		if (!span_map__find(&index->unlisted_map, address, &value))
			return NULL;
	}
	return unit__findnew(file, invert_order(value));
}

void unit_index__exit(struct unit_index *index)
{
	span_map__exit(&index->listed_map);
	span_map__exit(&index->unlisted_map);
	intmap__exit(&index->listed);
}
