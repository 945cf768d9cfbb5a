/* SPDX-License-Identifier: GPL-2.0 */
/* A unit is a tree of entries (DIEs), stored in preorder. */
#pragma once

#include "util/symbol/dwarf/abbrev.h"

struct unit;

struct die {
	const struct abbrev *abbrev;
	u64 offset; /* in the unit, as all offsets of entries are */
	u32 depth;  /* below the entry at which the walk began */
	struct form_value values[NR_ATTRIBUTES];
};

/* NULL if the entry lacks the attribute. */
static inline const struct form_value *die__value(const struct die *die, enum attribute attribute)
{
	return die->abbrev->attributes & BIT(attribute) ? &die->values[attribute] : NULL;
}

static inline u64 die__number(const struct die *die, enum attribute attribute, u64 otherwise)
{
	const struct form_value *value = die__value(die, attribute);

	return value ? value->number : otherwise;
}

/* Visits one entry and all below it. */
struct die_walk {
	const struct unit *unit;
	struct cursor in;
	u32 depth; /* of the next entry */
};

/* Reads the entry at which the walk begins. */
bool die_walk__begin(struct die_walk *walk, const struct unit *unit, u64 offset, struct die *die);

/* False at the end, and at damage. */
bool die_walk__next(struct die_walk *walk, struct die *die);

/* Jumps over what is below the entry that was just read, if that entry says how far; tells whether it did. */
bool die_walk__try_skip(struct die_walk *walk, const struct die *die);

/* Steps over what is below the entry that was just read, at any cost. */
void die_walk__skip(struct die_walk *walk, const struct die *die);
