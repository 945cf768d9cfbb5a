// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/globals.h"

#include "lib/bisect.h"
#include "lib/strpool.h"
#include "util/symbol/dwarf/split.h"
#include "util/symbol/state.h"

/* Where something is described. */
struct place {
	u64 unit_start, offset;
	u64 address;	  /* of a variable */
	const char *name; /* interned */
	u32 tag;
	bool is_local;
};

typedef VEC(struct place) place_vec;

struct globals {
	struct debug_file *file;
	bool has_variables, has_types;
	place_vec variables; /* by address */
	place_vec named_types;
	struct strpool names;
	struct intmap split_units; /* by the start of their skeletons */
	struct types types;
};

struct globals *globals__new(struct debug_file *file)
{
	struct globals *globals = xnew(struct globals);

	globals->file = file;
	return globals;
}

struct globals *object__new_globals(struct object *object)
{
	struct debug_info *info = object_state__source(object__state(object));

	return info ? globals__new(debug_info__file(info)) : NULL;
}

void globals__delete(struct globals *globals)
{
	if (!globals)
		return;
	types__exit(&globals->types);
	intmap__for_each(entry, &globals->split_units)
		debug_file__delete(((struct unit *)entry->value)->file);
	intmap__exit(&globals->split_units);
	strpool__exit(&globals->names);
	vec__exit(&globals->variables);
	vec__exit(&globals->named_types);
	free(globals);
}

static bool is_named_type(u32 tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
	       tag == DW_TAG_enumeration_type || tag == DW_TAG_typedef;
}

static void globals__scan_unit(struct globals *globals, const struct unit *unit, u64 start, place_vec *places)
{
	bool wants_variables = places == &globals->variables;
	u32 function_depth = UINT32_MAX;
	struct die_walk walk;
	struct die die;

	if (!unit__read_root(unit, &walk, &die))
		return;
	while (die_walk__next(&walk, &die)) {
		struct entry entry = entry__of(unit, &die);
		struct place place = { start, die.offset, .tag = entry.tag };
		const char *name;

		place.is_local = die.depth > function_depth;
		if (!place.is_local)
			function_depth = entry.tag == DW_TAG_subprogram ? die.depth : UINT32_MAX;

		/* A linker that discards a variable gives it the address 0. */
		if (wants_variables ?
			    entry.tag != DW_TAG_variable || !entry__fixed_address(&entry, &place.address) ||
				    !place.address :
			    !is_named_type(entry.tag) || entry__is_declaration(&entry))
			continue;
		name = entry__name(&entry);
		if (name) {
			place.name = strpool__intern(&globals->names, name);
			vec__push(places, place);
		}
	}
}

/* Each unit is let go of again, since a large program's do not fit in memory together. */
static void globals__scan(struct globals *globals, place_vec *places)
{
	for (u64 start, end = 0; unit_list__find(&globals->file->unit_list, end, &start, &end);) {
		struct unit unit __cleanup(unit__exit) = {};
		struct unit *split;

		if (!unit__open(&unit, globals->file, start))
			continue;
		split = unit__open_split(&unit);
		globals__scan_unit(globals, split ?: &unit, start, places);
		if (split)
			debug_file__delete(split->file);
	}
}

static int compare_places(const void *first, const void *second)
{
	const struct place *a = first, *b = second;

	return COMPARE(a->address, b->address)		     ?:
		       COMPARE(a->unit_start, b->unit_start) ?:
							       COMPARE(a->offset, b->offset);
}

static const place_vec *globals__variables(struct globals *globals)
{
	if (!globals->has_variables) {
		globals->has_variables = true;
		globals__scan(globals, &globals->variables);
		vec__sort(&globals->variables, compare_places);
	}
	return &globals->variables;
}

static bool globals__open(struct globals *globals, const struct place *place, struct entry *entry)
{
	struct unit *unit = intmap__find(&globals->split_units, place->unit_start), *split;

	if (unit)
		return entry__at(entry, unit, place->offset);
	unit = unit__findnew(globals->file, place->unit_start);
	if (!unit)
		return false;
	split = unit__open_split(unit);
	if (split)
		intmap__set(&globals->split_units, place->unit_start, split);
	return entry__at(entry, split ?: unit, place->offset);
}

static bool globals__describe(struct globals *globals, const struct place *place, struct global *found)
{
	struct entry entry;

	if (!place || !globals__open(globals, place, &entry))
		return false;
	*found = (struct global){ place->name, place->address, types__of(&globals->types, &entry) };
	return true;
}

bool globals__find_at(struct globals *globals, u64 address, struct global *found)
{
	const place_vec *variables = globals__variables(globals);
	size_t nr = bisect(i, variables->nr, variables->at[i].address <= address);

	return nr && globals__describe(globals, &variables->at[nr - 1], found) &&
	       address - found->address < found->type->size;
}

bool globals__find(struct globals *globals, const char *name, struct global *found)
{
	const place_vec *variables = globals__variables(globals);
	const struct place *best = NULL;

	name = strpool__intern(&globals->names, name);
	vec__for_each(place, variables) {
		if (place->name == name && (!best || (best->is_local && !place->is_local)))
			best = place;
	}
	return globals__describe(globals, best, found);
}

const struct type *globals__find_type(struct globals *globals, enum type_kind kind, const char *name)
{
	struct entry entry;

	if (!globals->has_types) {
		globals->has_types = true;
		globals__scan(globals, &globals->named_types);
	}
	name = strpool__intern(&globals->names, name);
	vec__for_each(place, &globals->named_types) {
		if (place->name == name && globals__open(globals, place, &entry) &&
		    types__at(&globals->types, &entry)->kind == kind)
			return types__at(&globals->types, &entry);
	}
	return NULL;
}

const struct type *globals__complete(struct globals *globals, const struct type *type)
{
	type = type__strip(type);
	if (!type->is_incomplete || !type->name)
		return type;
	return globals__find_type(globals, type->kind, type->name) ?: type;
}
