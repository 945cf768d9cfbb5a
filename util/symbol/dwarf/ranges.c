// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/ranges.h"

#define FREE_RANGE_ENTRIES 16

struct range_reader {
	const struct unit *unit;
	struct span_map *map;
	u64 value;
	struct cursor in;
	u64 base;
	bool is_base_discarded;
};

static void range_reader__add(struct range_reader *reader, u64 start, u64 end)
{
	if (!reader->in.overrun && debug_context__has_code_at(reader->unit->context, start))
		span_map__add(reader->map, start, end, reader->value);
}

static u64 range_reader__address(struct range_reader *reader)
{
	return encoding__integer(&reader->in, reader->unit->encoding.address_size);
}

static u64 range_reader__indexed_address(struct range_reader *reader)
{
	return unit__indexed_address(reader->unit, leb128__unsigned(&reader->in));
}

/* Before DWARF 5. Returns false at the end of the list. */
static bool range_reader__read_pair(struct range_reader *reader)
{
	u64 selects_base = UINT64_MAX >> (64 - 8 * reader->unit->encoding.address_size);
	u64 start = range_reader__address(reader);
	u64 end = range_reader__address(reader);

	if (start == selects_base)
		reader->base = end;
	else
		range_reader__add(reader, reader->base + start, reader->base + end);
	return start || end;
}

/* From DWARF 5 on. Returns false at the end of the list. */
static bool range_reader__read_entry(struct range_reader *reader)
{
	struct cursor *in = &reader->in;
	u8 kind = cursor__u8(in);
	u64 start, end;

	switch (kind) {
	case DW_RLE_end_of_list:
		return false;
	case DW_RLE_base_address:
	case DW_RLE_base_addressx:
		reader->base = kind == DW_RLE_base_address ? range_reader__address(reader) :
							     range_reader__indexed_address(reader);
		reader->is_base_discarded = !debug_context__has_code_at(reader->unit->context, reader->base);
		return true;
	case DW_RLE_offset_pair:
		start = reader->base + leb128__unsigned(in);
		end = reader->base + leb128__unsigned(in);
		if (reader->is_base_discarded)
			return true;
		break;
	case DW_RLE_start_end:
		start = range_reader__address(reader);
		end = range_reader__address(reader);
		break;
	case DW_RLE_start_length:
		start = range_reader__address(reader);
		end = start + leb128__unsigned(in);
		break;
	case DW_RLE_startx_endx:
		start = range_reader__indexed_address(reader);
		end = range_reader__indexed_address(reader);
		break;
	case DW_RLE_startx_length:
		start = range_reader__indexed_address(reader);
		end = start + leb128__unsigned(in);
		break;
	default:
		cursor__fail(in);
		return false;
	}
	range_reader__add(reader, start, end);
	return true;
}

static struct cursor find_list(const struct unit *unit, struct code_ranges list)
{
	const struct unit *skeleton = unit->skeleton;
	u64 offset = list.start;

	if (unit->encoding.version < 5 && skeleton)
		return section__read_rest(&skeleton->file->sections[SECTION_RANGES],
					  skeleton->ranges_base + offset);
	if (unit->encoding.version < 5)
		return section__read_rest(&unit->file->sections[SECTION_RANGES], offset);
	if (list.size == RANGES_AT_INDEX)
		offset = unit->ranges_base +
			 unit__indexed_offset(unit, SECTION_RNGLISTS, unit->ranges_base, offset);
	return section__read_rest(&unit->file->sections[SECTION_RNGLISTS], offset);
}

static void range_reader__read_list(struct range_reader *reader, struct code_ranges list)
{
	struct debug_context *context = reader->unit->context;
	s64 allowance = atomic_load_explicit(&context->range_allowance, memory_order_relaxed), nr = 0;
	bool has_pairs = reader->unit->encoding.version < 5;

	reader->in = find_list(reader->unit, list);
	while (nr < allowance &&
	       (has_pairs ? range_reader__read_pair(reader) : range_reader__read_entry(reader)))
		nr++;
	if (reader->in.overrun || nr >= allowance)
		debug_context__fail(context);

	/* Short lists are free: they cannot multiply the work, and threads would fight over the count. */
	if (nr > FREE_RANGE_ENTRIES)
		context->range_allowance -= nr;
}

struct code_ranges code_ranges__of(const struct unit *unit, const struct die *die)
{
	const struct form_value *low = die__value(die, ATTR_LOW_PC), *high = die__value(die, ATTR_HIGH_PC);
	const struct form_value *list = die__value(die, ATTR_RANGES);
	u64 start, end;

	if (list)
		return (struct code_ranges){ list->number, list->form == DW_FORM_rnglistx ?
								   RANGES_AT_INDEX :
								   RANGES_AT_OFFSET };
	if (!low || !high || !unit__address(unit, low, &start))
		return (struct code_ranges){};
	if (!unit__address(unit, high, &end))
		end = start + high->number;
	return (struct code_ranges){ start, end > start ? min(end - start, (u64)RANGES_AT_INDEX - 1) : 0 };
}

void code_ranges__add(struct code_ranges ranges, const struct unit *unit, struct span_map *map, u64 value)
{
	struct range_reader reader = { .unit = unit, .map = map, .value = value, .base = unit->base_address };

	if (ranges.size >= RANGES_AT_INDEX)
		range_reader__read_list(&reader, ranges);
	else
		range_reader__add(&reader, ranges.start, ranges.start + ranges.size);
}
