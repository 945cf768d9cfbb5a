// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/entry.h"

/* An attribute is three references away at most in practice. Damage can make a cycle. */
#define MAX_REFERENCES 16

/* Leaves `in` at the entry's first value. */
static const struct abbrev *read_code(const struct unit *unit, u64 offset, struct cursor *in)
{
	const struct abbrev *abbrev;

	*in = unit->bytes;
	cursor__skip(in, offset);
	abbrev = abbrev_table__find(unit->abbrevs, leb128__unsigned(in));
	if (!abbrev)
		debug_context__fail(unit->context);
	return abbrev;
}

bool entry__at(struct entry *entry, const struct unit *unit, u64 offset)
{
	struct cursor in;
	const struct abbrev *abbrev = read_code(unit, offset, &in);

	if (abbrev)
		*entry = (struct entry){ unit, offset, abbrev->tag };
	return abbrev;
}

/* `in` spans a value of that form. If it is a block, steps over its length. */
static bool enter_block(struct cursor *in, u32 form)
{
	switch (form) {
	case DW_FORM_block:
	case DW_FORM_exprloc:
		leb128__unsigned(in);
		return true;
	case DW_FORM_block1:
		cursor__u8(in);
		return true;
	case DW_FORM_block2:
		cursor__u16(in);
		return true;
	case DW_FORM_block4:
		cursor__u32(in);
		return true;
	default:
		return false;
	}
}

bool entry__own_value(const struct entry *entry, u32 name, struct entry_value *found)
{
	struct cursor in, layout;
	const struct abbrev *abbrev = read_code(entry->unit, entry->offset, &in);

	if (!abbrev)
		return false;
	for (layout = abbrev->layout; cursor__left(&layout);) {
		u64 attribute = leb128__unsigned(&layout), form = leb128__unsigned(&layout);

		if (!attribute && !form)
			break;
		*found = (struct entry_value){ .unit = entry->unit, .block = in };
		found->value = form__read(form, &entry->unit->encoding, &in);
		if (form == DW_FORM_implicit_const)
			found->value.number = leb128__signed(&layout);
		if (in.overrun)
			return debug_context__fail(entry->unit->context);
		if (attribute == name) {
			found->block.end = in.next;
			found->is_block = enter_block(&found->block, form);
			return true;
		}
	}
	return false;
}

static bool entry_value__follow(const struct entry_value *reference, struct entry *target)
{
	u64 offset;
	const struct unit *unit = unit__follow(reference->unit, &reference->value, &offset);

	return unit && entry__at(target, unit, offset);
}

bool entry__value(const struct entry *entry, u32 name, struct entry_value *found)
{
	struct entry at = *entry;

	for (int i = 0; i < MAX_REFERENCES; i++) {
		if (entry__own_value(&at, name, found))
			return true;
		if (!entry__own_value(&at, DW_AT_abstract_origin, found) &&
		    !entry__own_value(&at, DW_AT_specification, found))
			return false;
		if (!entry_value__follow(found, &at))
			return false;
	}
	return false;
}

u64 entry__number(const struct entry *entry, u32 name, u64 otherwise)
{
	struct entry_value found;

	if (!entry__value(entry, name, &found) || found.is_block || is_unit_reference(found.value.form))
		return otherwise;
	return found.value.form == DW_FORM_flag_present ? 1 : found.value.number;
}

const char *entry__name(const struct entry *entry)
{
	struct entry_value found;

	return entry__value(entry, DW_AT_name, &found) ? unit__string(found.unit, &found.value) : NULL;
}

bool entry__follow(const struct entry *entry, u32 name, struct entry *target)
{
	struct entry_value found;

	return entry__value(entry, name, &found) && entry_value__follow(&found, target);
}

bool entry__fixed_address(const struct entry *entry, u64 *address)
{
	struct entry_value location;
	struct cursor *in = &location.block;
	u8 operation;

	if (!entry__own_value(entry, DW_AT_location, &location) || !location.is_block)
		return false;
	operation = cursor__u8(in);
	if (operation == DW_OP_addr)
		*address = encoding__integer(in, entry->unit->encoding.address_size);
	else if (operation == DW_OP_addrx || operation == DW_OP_GNU_addr_index)
		*address = unit__indexed_address(entry->unit, leb128__unsigned(in));
	else
		return false;

	/* On arm64, clang merges small variables, and finds each by its distance from the first. */
	if (cursor__left(in) && *in->next == DW_OP_plus_uconst) {
		cursor__u8(in);
		*address += leb128__unsigned(in);
	}
	return !in->overrun && !cursor__left(in);
}

bool entry__next_child(const struct entry *parent, struct die_walk *walk, struct entry *child)
{
	struct die die;

	if (!walk->unit && !die_walk__begin(walk, parent->unit, parent->offset, &die))
		return false;
	if (!die_walk__next(walk, &die))
		return false;
	*child = entry__of(parent->unit, &die);
	die_walk__skip(walk, &die);
	return true;
}
