// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/die.h"

#include "util/symbol/dwarf/unit.h"

/* Bounds the length of a chain, and how often nested functions can make a walk pass the same bytes. */
#define MAX_DEPTH 4096

static bool die_walk__fail(struct die_walk *walk)
{
	walk->depth = 0;
	return debug_context__fail(walk->unit->context);
}

/* At the mark that ends a list of children, leaves die->abbrev NULL. */
static inline bool die_walk__read(struct die_walk *walk, struct die *die)
{
	const struct unit *unit = walk->unit;
	struct cursor *in = &walk->in;
	const struct abbrev *abbrev;
	u64 code;

	die->offset = in->next - unit->bytes.next;
	die->depth = walk->depth;
	code = leb128__unsigned(in);
	if (!code) {
		/* Some producers leave out the marks at the end of a unit, so running out is no damage. */
		die->abbrev = NULL;
		walk->depth--;
		return true;
	}
	die->abbrev = abbrev = abbrev_table__find(unit->abbrevs, code);
	if (unlikely(!abbrev))
		return die_walk__fail(walk);

	for (const struct abbrev_step *step = abbrev->steps; step < abbrev->steps + abbrev->nr_steps;
	     step++) {
		struct form_value value = { .form = step->form, .number = step->constant };

		cursor__skip(in, step->skip);
		if (step->size == FORM_SIZE_VARIES)
			value = form__read(step->form, &unit->encoding, in);
		else if (step->size)
			value.number = encoding__integer(in, (u8)step->size);
		die->values[step->attribute] = value;
	}
	cursor__skip(in, abbrev->skip);
	walk->depth += abbrev->has_children;
	return likely(!in->overrun && walk->depth < MAX_DEPTH) || die_walk__fail(walk);
}

bool die_walk__begin(struct die_walk *walk, const struct unit *unit, u64 offset, struct die *die)
{
	*walk = (struct die_walk){ .unit = unit, .in = unit->bytes };
	cursor__skip(&walk->in, offset);
	return (die_walk__read(walk, die) && die->abbrev) || die_walk__fail(walk);
}

/* The next entry, as long as it lies deeper than `depth`. */
static bool die_walk__next_below(struct die_walk *walk, u32 depth, struct die *die)
{
	while (walk->depth > depth && die_walk__read(walk, die)) {
		if (die->abbrev)
			return true;
	}
	return false;
}

bool die_walk__next(struct die_walk *walk, struct die *die)
{
	return die_walk__next_below(walk, 0, die);
}

bool die_walk__try_skip(struct die_walk *walk, const struct die *die)
{
	const struct form_value *sibling = die__value(die, ATTR_SIBLING);
	u64 distance;

	if (!sibling || !die->abbrev->has_children || !is_unit_reference(sibling->form))
		return false;

	/* A step back wraps around, and is refused too. */
	distance = sibling->number - (walk->in.next - walk->unit->bytes.next);
	if (distance > cursor__left(&walk->in))
		return debug_context__fail(walk->unit->context);
	cursor__skip(&walk->in, distance);
	walk->depth--;
	return true;
}

void die_walk__skip(struct die_walk *walk, const struct die *die)
{
	struct die below;

	die_walk__try_skip(walk, die);
	while (die_walk__next_below(walk, die->depth, &below))
		die_walk__try_skip(walk, &below);
}
