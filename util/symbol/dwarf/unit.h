/* SPDX-License-Identifier: GPL-2.0 */
/* A unit of .debug_info, and the meaning of the values in it. */
#pragma once

#include "util/symbol/dwarf/debug-file.h"
#include "util/symbol/dwarf/die.h"

/* Once it is open, threads may share a unit. */
struct unit {
	struct debug_context *context;
	struct debug_file *file;
	const struct unit *skeleton; /* of a split unit: its part in the main file */
	struct once opened;	     /* for unit__findnew() */
	u64 start, end;		     /* in .debug_info; the end is 0 if it is not known */
	struct cursor bytes;	     /* all of it, with the header */
	u8 *own_bytes;		     /* the same, if the section is streamed */
	struct encoding encoding;
	const struct abbrev_table *abbrevs;
	u64 root; /* the offset of the first entry */
	u64 dwo_id;
	u64 base_address;
	u64 addr_base, str_offsets_base, ranges_base;
};

/* Fills a zeroed unit, which is to be exited in any case. False if it is damaged, or only of types. */
bool unit__open(struct unit *unit, struct debug_file *file, u64 start);

/* Frees the bytes if they are the unit's own. What does not read its entries goes on working. */
void unit__exit(struct unit *unit);

/* The same unit for all who ask, which lives as long as the file. NULL where unit__open() would fail. */
struct unit *unit__findnew(struct debug_file *file, u64 start);

/* Whether a string lies in the unit's bytes, and so must be copied to outlast them. */
static inline bool unit__owns(const struct unit *unit, const char *string)
{
	return unit->own_bytes && (uintptr_t)string - (uintptr_t)unit->own_bytes < cursor__left(&unit->bytes);
}

/* Reads the entry that describes the unit itself, and so begins a walk over all of it. */
static inline bool unit__read_root(const struct unit *unit, struct die_walk *walk, struct die *root)
{
	return die_walk__begin(walk, unit, unit->root, root);
}

/* Whether a form holds an offset in the unit that uses it. */
static inline bool is_unit_reference(u32 form)
{
	return form >= DW_FORM_ref1 && form <= DW_FORM_ref_udata;
}

/* Returns the unit that a reference leads to, or NULL, and the entry's offset in it. */
const struct unit *unit__follow(const struct unit *unit, const struct form_value *reference, u64 *offset);

/* NULL for a NULL value, and for a damaged one. */
const char *unit__string(const struct unit *unit, const struct form_value *value);

/* False if the value is not an address. */
bool unit__address(const struct unit *unit, const struct form_value *value, u64 *address);

u64 unit__indexed_address(const struct unit *unit, u64 index);

/* Item `index` of the table of offsets that starts at `base`. */
u64 unit__indexed_offset(const struct unit *unit, enum section_id section, u64 base, u64 index);
