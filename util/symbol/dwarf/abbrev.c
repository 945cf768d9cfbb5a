// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/abbrev.h"

/* Far more than a compiler writes. It bounds the work that one byte of an entry can cause. */
#define MAX_ATTRIBUTES 256

static const u8 standard_attributes[] = {
	[DW_AT_name] = ATTR_NAME,
	[DW_AT_linkage_name] = ATTR_LINKAGE_NAME,
	[DW_AT_abstract_origin] = ATTR_ABSTRACT_ORIGIN,
	[DW_AT_specification] = ATTR_SPECIFICATION,
	[DW_AT_low_pc] = ATTR_LOW_PC,
	[DW_AT_high_pc] = ATTR_HIGH_PC,
	[DW_AT_ranges] = ATTR_RANGES,
	[DW_AT_call_file] = ATTR_CALL_FILE,
	[DW_AT_call_line] = ATTR_CALL_LINE,
	[DW_AT_stmt_list] = ATTR_STMT_LIST,
	[DW_AT_comp_dir] = ATTR_COMP_DIR,
	[DW_AT_addr_base] = ATTR_ADDR_BASE,
	[DW_AT_str_offsets_base] = ATTR_STR_OFFSETS_BASE,
	[DW_AT_rnglists_base] = ATTR_RANGES_BASE,
	[DW_AT_dwo_name] = ATTR_DWO_NAME,
};

static const struct {
	u16 name;
	u8 attribute;
} vendor_attributes[] = {
	{ DW_AT_MIPS_linkage_name, ATTR_LINKAGE_NAME },
	{ DW_AT_GNU_addr_base, ATTR_ADDR_BASE },
	{ DW_AT_GNU_ranges_base, ATTR_RANGES_BASE },
	{ DW_AT_GNU_dwo_name, ATTR_DWO_NAME },
	{ DW_AT_GNU_dwo_id, ATTR_DWO_ID },
};

static bool is_code_or_unit(u32 tag)
{
	return tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine || tag == DW_TAG_compile_unit ||
	       tag == DW_TAG_partial_unit || tag == DW_TAG_skeleton_unit;
}

static enum attribute attribute_of(u32 tag, u64 name)
{
	if (name == DW_AT_sibling)
		return ATTR_SIBLING;
	if (!is_code_or_unit(tag))
		return ATTR_IGNORED;
	if (name < ARRAY_SIZE(standard_attributes))
		return standard_attributes[name];
	array__for_each(row, vendor_attributes) {
		if (row->name == name)
			return row->attribute;
	}
	return ATTR_IGNORED;
}

/* Parses what follows a code; NULL if it is damaged. */
static struct abbrev *abbrev_table__parse_one(struct abbrev_table *table, struct cursor *in,
					      const struct encoding *encoding)
{
	struct abbrev_step steps[MAX_ATTRIBUTES];
	struct abbrev head = { .tag = leb128__unsigned(in) };

	head.has_children = cursor__u8(in);
	head.layout = *in;
	for (int i = 0; i < MAX_ATTRIBUTES && !in->overrun; i++) {
		u64 name = leb128__unsigned(in);
		struct abbrev_step step = { .form = leb128__unsigned(in), .skip = head.skip };

		if (!name && !step.form && !in->overrun) {
			struct abbrev *abbrev =
				arena__alloc(&table->arena, sizeof(head) + head.nr_steps * sizeof(step));

			*abbrev = head;
			memcpy(abbrev->steps, steps, head.nr_steps * sizeof(step));
			return abbrev;
		}
		if (step.form == DW_FORM_implicit_const)
			step.constant = leb128__signed(in);
		step.attribute = attribute_of(head.tag, name);
		step.size = (s8)form__size(step.form, encoding);
		if (step.attribute == ATTR_IGNORED && step.size != FORM_SIZE_VARIES) {
			head.skip += step.size;
			continue;
		}
		steps[head.nr_steps++] = step;
		head.attributes |= BIT(step.attribute);
		head.skip = 0;
	}
	return NULL;
}

void abbrev_table__parse(struct abbrev_table *table, struct cursor in, const struct encoding *encoding)
{
	struct abbrev *abbrev;

	for (u64 code;
	     (code = leb128__unsigned(&in)) && (abbrev = abbrev_table__parse_one(table, &in, encoding));) {
		if (code == table->in_order.nr + 1)
			vec__push(&table->in_order, abbrev);
		else
			intmap__set(&table->out_of_order, code, abbrev);
	}
}

void abbrev_table__exit(struct abbrev_table *table)
{
	vec__exit(&table->in_order);
	intmap__exit(&table->out_of_order);
	arena__exit(&table->arena);
}
