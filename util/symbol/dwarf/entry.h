/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Entries, with all of their attributes.
 *
 * die.h walks over millions of entries, and reads only the few attributes that describe code. This is for
 * the few entries of which more is wanted, such as a variable and its type: it reads any attribute, by its
 * DW_AT_ number, and goes over the entry's bytes again each time.
 *
 *	entry__for_each_child(member, &record) {
 *		if (member.tag == DW_TAG_member)
 *			puts(entry__name(&member) ?: "");
 *	}
 */
#pragma once

#include "util/symbol/dwarf/unit.h"

/* It lasts as long as its unit's bytes. */
struct entry {
	const struct unit *unit;
	u64 offset; /* in the unit */
	u32 tag;
};

struct entry_value {
	struct form_value value;
	const struct unit *unit; /* whose form it has: pass this one to the functions of unit.h */
	bool is_block;
	struct cursor block; /* the bytes of a block or an expression */
};

static inline struct entry entry__of(const struct unit *unit, const struct die *die)
{
	return (struct entry){ unit, die->offset, die->abbrev->tag };
}

/* False at damage. */
bool entry__at(struct entry *entry, const struct unit *unit, u64 offset);

/* False if the entry itself lacks the attribute. */
bool entry__own_value(const struct entry *entry, u32 name, struct entry_value *found);

/* The same, but it also asks the declaration and the abstract instance that the entry completes. */
bool entry__value(const struct entry *entry, u32 name, struct entry_value *found);

/* These go by entry__value(). An expression counts as no number. */
u64 entry__number(const struct entry *entry, u32 name, u64 otherwise);
const char *entry__name(const struct entry *entry);
bool entry__follow(const struct entry *entry, u32 name, struct entry *target);

static inline bool entry__is_declaration(const struct entry *entry)
{
	struct entry_value found;

	return entry__own_value(entry, DW_AT_declaration, &found) &&
	       (found.value.number || found.value.form == DW_FORM_flag_present);
}

/* For a variable that lies at one address for the whole run. */
bool entry__fixed_address(const struct entry *entry, u64 *address);

/* One step of entry__for_each_child(). The walk starts zeroed. */
bool entry__next_child(const struct entry *parent, struct die_walk *walk, struct entry *child);

#define entry__for_each_child(child, parent)                                                  \
	for (struct entry child, *child##_once = &(child); child##_once; child##_once = NULL) \
		for (struct die_walk child##_walk = {}; entry__next_child(parent, &child##_walk, &(child));)
