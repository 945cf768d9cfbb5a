// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/locations.h"

/* What follows the length in the header of .debug_loclists. A split unit's table comes right after. */
#define LOCLISTS_HEADER_SIZE 8

struct location_list {
	const struct unit *unit;
	struct cursor in;
	u64 base;

	/* The item that was read last: */
	u64 start, end;
	struct cursor expression;
};

static u64 unit__loclists_base(const struct unit *unit)
{
	u64 after_header = (unit->encoding.offset_size == sizeof(u64) ? MAX_LENGTH_SIZE : sizeof(u32)) +
			   LOCLISTS_HEADER_SIZE;
	struct entry root;

	return entry__at(&root, unit, unit->root) ? entry__number(&root, DW_AT_loclists_base, after_header) :
						    0;
}

static struct location_list location_list__open(const struct entry_value *value)
{
	const struct unit *unit = value->unit;
	enum section_id section = unit->encoding.version < 5 ? SECTION_LOC : SECTION_LOCLISTS;
	u64 offset = value->value.number;

	if (value->value.form == DW_FORM_loclistx) {
		u64 base = unit__loclists_base(unit);

		offset = base + unit__indexed_offset(unit, section, base, offset);
	}
	return (struct location_list){ .unit = unit,
				       .in = section__read_rest(&unit->file->sections[section], offset),
				       .base = (unit->skeleton ?: unit)->base_address };
}

static u64 location_list__address(struct location_list *list)
{
	return encoding__integer(&list->in, list->unit->encoding.address_size);
}

static u64 location_list__indexed_address(struct location_list *list)
{
	return unit__indexed_address(list->unit, leb128__unsigned(&list->in));
}

/* Before DWARF 5. The lists of split units had a form of their own then, which is not read. */
static bool location_list__next_pair(struct location_list *list)
{
	u64 selects_base = UINT64_MAX >> (64 - 8 * list->unit->encoding.address_size);

	while (!list->unit->skeleton) {
		u64 start = location_list__address(list), end = location_list__address(list);

		if (!start && !end)
			break;
		if (start == selects_base) {
			list->base = end;
			continue;
		}
		list->start = list->base + start;
		list->end = list->base + end;
		list->expression = cursor__slice(&list->in, cursor__u16(&list->in));
		return !list->in.overrun;
	}
	return false;
}

static bool location_list__next(struct location_list *list)
{
	struct cursor *in = &list->in;

	if (list->unit->encoding.version < 5)
		return location_list__next_pair(list);
	for (;;) {
		switch (cursor__u8(in)) {
		case DW_LLE_base_address:
			list->base = location_list__address(list);
			continue;
		case DW_LLE_base_addressx:
			list->base = location_list__indexed_address(list);
			continue;
		case DW_LLE_offset_pair:
			list->start = list->base + leb128__unsigned(in);
			list->end = list->base + leb128__unsigned(in);
			break;
		case DW_LLE_start_end:
			list->start = location_list__address(list);
			list->end = location_list__address(list);
			break;
		case DW_LLE_start_length:
			list->start = location_list__address(list);
			list->end = list->start + leb128__unsigned(in);
			break;
		case DW_LLE_startx_endx:
			list->start = location_list__indexed_address(list);
			list->end = location_list__indexed_address(list);
			break;
		case DW_LLE_startx_length:
			list->start = location_list__indexed_address(list);
			list->end = list->start + leb128__unsigned(in);
			break;
		default:
			return false;
		}
		list->expression = cursor__slice(in, leb128__unsigned(in));
		return !in->overrun;
	}
}

/* gcc gives an empty range to a value that lasts only between two statements without code of their own. */
bool entry__expression_at(const struct entry *entry, u32 name, u64 address, struct cursor *expression)
{
	struct entry_value value;

	if (!entry__own_value(entry, name, &value))
		return false;
	if (value.is_block) {
		*expression = value.block;
		return true;
	}
	for (struct location_list list = location_list__open(&value); location_list__next(&list);) {
		if (address == list.start || (address > list.start && address < list.end)) {
			*expression = list.expression;
			return true;
		}
	}
	return false;
}

bool entry__add_expression_ranges(const struct entry *entry, u32 name, struct span_map *ranges)
{
	struct entry_value value;

	if (!entry__own_value(entry, name, &value) || value.is_block)
		return false;
	for (struct location_list list = location_list__open(&value); location_list__next(&list);)
		span_map__add(ranges, list.start, list.end, 0);
	return true;
}
