// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/unit.h"

/* What follows the length in the headers of these sections. A split unit's tables come right after. */
#define STR_OFFSETS_HEADER_SIZE 4
#define RNGLISTS_HEADER_SIZE 8

static bool unit__read_header(struct unit *unit)
{
	struct encoding *encoding = &unit->encoding;
	struct cursor in = unit->bytes;
	u8 type = DW_UT_compile;
	u64 abbrev_offset;

	cursor__block_length(&in, &encoding->offset_size);
	encoding->version = cursor__u16(&in);
	if (encoding->version >= 5) {
		type = cursor__u8(&in);
		encoding->address_size = cursor__u8(&in);
	}
	abbrev_offset = encoding__integer(&in, encoding->offset_size);
	if (encoding->version < 5)
		encoding->address_size = cursor__u8(&in);
	if (type == DW_UT_skeleton || type == DW_UT_split_compile)
		unit->dwo_id = cursor__u64(&in);
	if (in.overrun || !encoding__is_known(encoding))
		return debug_context__fail(unit->context);
	if (type == DW_UT_type || type == DW_UT_split_type)
		return false;

	unit->root = in.next - unit->bytes.next;
	unit->abbrevs = debug_file__abbrevs(unit->file, abbrev_offset, encoding);
	return true;
}

static bool unit__read_bases(struct unit *unit)
{
	u64 length_size = unit->encoding.offset_size == sizeof(u64) ? sizeof(u32) + sizeof(u64) : sizeof(u32);
	bool has_headers = unit->encoding.version >= 5;
	struct die_walk walk;
	struct die root;

	if (!unit__read_root(unit, &walk, &root))
		return false;
	unit->dwo_id = die__number(&root, ATTR_DWO_ID, unit->dwo_id);
	unit->addr_base = die__number(&root, ATTR_ADDR_BASE, 0);
	unit->str_offsets_base = die__number(&root, ATTR_STR_OFFSETS_BASE,
					     has_headers ? length_size + STR_OFFSETS_HEADER_SIZE : 0);
	unit->ranges_base =
		die__number(&root, ATTR_RANGES_BASE, has_headers ? length_size + RNGLISTS_HEADER_SIZE : 0);
	if (die__value(&root, ATTR_LOW_PC))
		unit__address(unit, die__value(&root, ATTR_LOW_PC), &unit->base_address);
	return true;
}

bool unit__open(struct unit *unit, struct debug_file *file, u64 start)
{
	unit->context = file->context;
	unit->file = file;
	unit->bytes = unit_list__read(&file->unit_list, start, &unit->own_bytes);
	unit->start = start;
	unit->end = unit->bytes.overrun ? 0 : start + cursor__left(&unit->bytes);
	if (!unit__read_header(unit) || !unit__read_bases(unit))
		unit->abbrevs = NULL;
	return unit->abbrevs;
}

void unit__exit(struct unit *unit)
{
	if (!unit->own_bytes)
		return;
	free(take(unit->own_bytes));
	unit->bytes = cursor__over(NULL, 0);
}

struct unit *unit__findnew(struct debug_file *file, u64 start)
{
	struct unit *unit = debug_file__findnew(file, &file->units, start, sizeof(*unit));

	if (once__begin(&unit->opened)) {
		unit__open(unit, file, start);
		once__end(&unit->opened);
	}
	return unit->abbrevs ? unit : NULL;
}

const struct unit *unit__follow(const struct unit *unit, const struct form_value *reference, u64 *offset)
{
	struct debug_file *file = reference->form == DW_FORM_ref_addr ? unit->file : unit->context->shared;
	u64 start = unit->start, end = unit->end;
	bool is_within;

	*offset = reference->number;
	if (is_unit_reference(reference->form))
		return unit;
	if (reference->form == DW_FORM_ref_sig8)
		return NULL;

	is_within = file == unit->file && *offset >= start && *offset < end;
	if (!is_within && (!file || !unit_list__find(&file->unit_list, *offset, &start, &end))) {
		debug_context__fail(unit->context);
		return NULL;
	}
	*offset -= start;
	return is_within ? unit : unit__findnew(file, start);
}

static u64 read_table_item(struct debug_file *file, enum section_id section, u64 base, u64 index, u8 size)
{
	struct cursor in = section__read(&file->sections[section], base + index * size, size);
	u64 item = encoding__integer(&in, size);

	if (in.overrun)
		debug_context__fail(file->context);
	return item;
}

u64 unit__indexed_offset(const struct unit *unit, enum section_id section, u64 base, u64 index)
{
	return read_table_item(unit->file, section, base, index, unit->encoding.offset_size);
}

u64 unit__indexed_address(const struct unit *unit, u64 index)
{
	const struct unit *owner = unit->skeleton ?: unit;

	return read_table_item(owner->file, SECTION_ADDR, owner->addr_base, index,
			       unit->encoding.address_size);
}

static const char *unit__find_string(const struct unit *unit, const struct form_value *value)
{
	struct section *sections = unit->file->sections;
	struct debug_file *shared = unit->context->shared;

	switch (value->form) {
	case DW_FORM_string:
		return value->string;
	case DW_FORM_strp:
		return section__string(&sections[SECTION_STR], value->number);
	case DW_FORM_line_strp:
		return section__string(&sections[SECTION_LINE_STR], value->number);
	case DW_FORM_GNU_strp_alt:
	case DW_FORM_strp_sup:
		return shared ? section__string(&shared->sections[SECTION_STR], value->number) : NULL;
	case DW_FORM_GNU_str_index:
	case DW_FORM_strx:
	case DW_FORM_strx1 ... DW_FORM_strx4:
		return section__string(&sections[SECTION_STR],
				       unit__indexed_offset(unit, SECTION_STR_OFFSETS, unit->str_offsets_base,
							    value->number));
	default:
		return NULL;
	}
}

const char *unit__string(const struct unit *unit, const struct form_value *value)
{
	const char *string = value ? unit__find_string(unit, value) : NULL;

	if (value && !string)
		debug_context__fail(unit->context);
	return string;
}

bool unit__address(const struct unit *unit, const struct form_value *value, u64 *address)
{
	switch (value->form) {
	case DW_FORM_addr:
		*address = value->number;
		return true;
	case DW_FORM_GNU_addr_index:
	case DW_FORM_addrx:
	case DW_FORM_addrx1 ... DW_FORM_addrx4:
		*address = unit__indexed_address(unit, value->number);
		return true;
	default:
		return false;
	}
}
