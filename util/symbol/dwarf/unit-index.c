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

/* Returns where the next unit starts, or 0 at damage. */
static u64 unit_index__add_unlisted(struct unit_index *index, struct debug_file *file, u64 start)
{
	struct unit unit __cleanup(unit__exit) = {};
	struct die_walk walk;
	struct die root;
	u64 end;

	if (intmap__find(&index->listed, start))
		return unit_list__find(&file->unit_list, start, &start, &end) ? end : 0;
	if (unit__open(&unit, file, start) && unit__read_root(&unit, &walk, &root))
		code_ranges__add(code_ranges__of(&unit, &root), &unit, &index->unlisted_map,
				 invert_order(start));
	return unit.end;
}

/* clang writes no .debug_aranges, and its units may be linked with those of other compilers. */
static void unit_index__read_unlisted(struct unit_index *index, struct debug_file *file)
{
	if (!once__begin(&index->unlisted_read))
		return;
	for (u64 start = 0; start < file->sections[SECTION_INFO].size;) {
		start = unit_index__add_unlisted(index, file, start);
		if (!start) {
			debug_context__fail(file->context);
			break;
		}
	}
	span_map__finish(&index->unlisted_map);
	once__end(&index->unlisted_read);
}

void unit_index__prepare(struct unit_index *index, struct debug_file *file)
{
	if (once__begin(&index->listed_read)) {
		/* Damage here loses nothing: the units after it count as unlisted. */
		for (u64 offset = 0; unit_index__read_list(index, file, &offset);)
			continue;
		span_map__finish(&index->listed_map);
		once__end(&index->listed_read);
	}
	if (!index->listed.nr)
		unit_index__read_unlisted(index, file);
}

static bool unit_claim__find(struct unit_claim *claim, const struct span_map *map, u64 address)
{
	claim->map = map;
	if (!span_map__find(map, address, &claim->value))
		return false;
	claim->start = invert_order(claim->value);
	return true;
}

bool unit_index__find_quickly(struct unit_index *index, struct debug_file *file, u64 address,
			      struct unit_claim *claim)
{
	unit_index__prepare(index, file);
	return unit_claim__find(claim, index->listed.nr ? &index->listed_map : &index->unlisted_map, address);
}

bool unit_index__find(struct unit_index *index, struct debug_file *file, u64 address,
		      struct unit_claim *claim)
{
	u64 stub;

	if (unit_index__find_quickly(index, file, address, claim))
		return true;

	/*
	 * To look for unlisted units is to inflate all of them, which a sample in the PLT should not cause.
	 */
	if (!debug_context__has_code_at(file->context, address) ||
	    span_map__find(&file->stubs, address, &stub))
		return false;
	unit_index__read_unlisted(index, file);
	return unit_claim__find(claim, &index->unlisted_map, address);
}

void unit_index__exit(struct unit_index *index)
{
	span_map__exit(&index->listed_map);
	span_map__exit(&index->unlisted_map);
	intmap__exit(&index->listed);
}
