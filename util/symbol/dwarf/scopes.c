// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/scopes.h"

#include "lib/file.h"
#include "lib/text.h"
#include "util/symbol/dwarf/entry.h"

/* A name is three references away at most in practice. Damage can make a cycle. */
#define MAX_REFERENCES 16

/* To sort a function's ranges costs about as much as to scan them this many times. */
#define SCANS_BEFORE_SORTING 32

struct function {
	struct scope *scopes; /* in the order of the entries: a callee comes after its caller */
	u32 nr_scopes;
	u32 nr_lookups;
	struct span_map scope_map; /* to indices of scopes, so the innermost wins; made by the first lookup */
};

/*
 * Types and the bodies of functions are nearly all of a unit, and seldom hold a function with code of its own
 * (gcc puts lambdas there). So they are entered only after a lookup has failed, and for a map of their own:
 * functions can share their code, and no answer may depend on the lookups before it.
 */
static void scope_index__map_functions(struct scope_index *index, bool is_thorough)
{
	struct span_map *map = is_thorough ? &index->thorough_map : &index->function_map;
	struct die_walk walk;
	struct die die;

	index->has_skipped = false;
	if (!unit__read_root(index->unit, &walk, &die))
		return;
	while (die_walk__next(&walk, &die)) {
		u32 tag = die.abbrev->tag;

		if (tag == DW_TAG_subprogram &&
		    die.abbrev->attributes & (BIT(ATTR_LOW_PC) | BIT(ATTR_RANGES)))
			code_ranges__add(code_ranges__of(index->unit, &die), index->unit, map, die.offset);
		if (!is_thorough && tag != DW_TAG_namespace && tag != DW_TAG_module &&
		    die_walk__try_skip(&walk, &die))
			index->has_skipped = true;
	}
	span_map__finish(map);
}

static struct scope scope__of(const struct unit *unit, const struct die *die, u32 distance_to_caller)
{
	return (struct scope){
		.ranges = code_ranges__of(unit, die),
		.die = die->offset,
		.call_file = die__number(die, ATTR_CALL_FILE, UINT32_MAX),
		.call_line = die__number(die, ATTR_CALL_LINE, 0),
		.distance_to_caller = distance_to_caller,
	};
}

static void scope_index__read_function(struct scope_index *index, struct function *function, u64 offset)
{
	VEC(struct scope) scopes __cleanup(vec__exit) = {};
	u32_vec depths __cleanup(vec__exit) = {};
	struct die_walk walk;
	size_t caller = 0;
	struct die die;

	if (!die_walk__begin(&walk, index->unit, offset, &die))
		return;
	vec__push(&scopes, scope__of(index->unit, &die, 0));
	vec__push(&depths, die.depth);
	while (die_walk__next(&walk, &die)) {
		while (caller && depths.at[caller] >= die.depth)
			caller -= scopes.at[caller].distance_to_caller;
		if (die.abbrev->tag == DW_TAG_inlined_subroutine) {
			struct scope scope = scope__of(index->unit, &die, scopes.nr - caller);

			caller = scopes.nr;
			vec__push(&scopes, scope);
			vec__push(&depths, die.depth);
		} else if (die.abbrev->tag == DW_TAG_subprogram) {
			die_walk__skip(&walk, &die);
		}
	}
	function->scopes = arena__memdup(&index->arena, scopes.at, scopes.nr * sizeof(*scopes.at));
	function->nr_scopes = scopes.nr;
}

static struct function *scope_index__findnew_function(struct scope_index *index, u64 offset)
{
	struct function *function = intmap__find(&index->functions, offset);

	if (!function) {
		function = arena__new(&index->arena, struct function);
		scope_index__read_function(index, function, offset);
		intmap__set(&index->functions, offset, function);
	}
	return function;
}

static struct scope *function__find(struct function *function, const struct unit *unit, u64 address)
{
	struct span_map *map = &function->scope_map;
	u64 nth;

	if (!function->nr_lookups) {
		for (u32 i = 0; i < function->nr_scopes; i++)
			code_ranges__add(function->scopes[i].ranges, unit, map, i);
	}
	if (function->nr_lookups <= SCANS_BEFORE_SORTING && function->nr_lookups++ == SCANS_BEFORE_SORTING)
		span_map__finish(map);
	if (function->nr_lookups <= SCANS_BEFORE_SORTING)
		return span_map__find_last_added(map, address, &nth) ? &function->scopes[nth] : NULL;
	return span_map__find(map, address, &nth) ? &function->scopes[nth] : NULL;
}

void scope_index__init(struct scope_index *index, const struct unit *unit, struct line_header *files)
{
	*index = (struct scope_index){ .unit = unit, .files = files };
	scope_index__map_functions(index, false);
}

void scope_index__exit(struct scope_index *index)
{
	intmap__for_each(entry, &index->functions)
		span_map__exit(&((struct function *)entry->value)->scope_map);
	intmap__exit(&index->functions);
	span_map__exit(&index->function_map);
	span_map__exit(&index->thorough_map);
	arena__exit(&index->arena);
}

struct scope *scope_index__find(struct scope_index *index, u64 address)
{
	u64 offset;

	if (!span_map__find(&index->function_map, address, &offset)) {
		if (index->has_skipped)
			scope_index__map_functions(index, true);
		if (!span_map__find(&index->thorough_map, address, &offset))
			return NULL;
	}
	return function__find(scope_index__findnew_function(index, offset), index->unit, address);
}

/* Follows the references from an entry to those that declare it. */
static const char *unit__find_name(const struct unit *unit, u64 offset, bool *is_plain)
{
	const char *plain_name = NULL;
	struct die_walk walk;
	struct die die;

	for (int i = 0; unit && i < MAX_REFERENCES && die_walk__begin(&walk, unit, offset, &die); i++) {
		const char *linkage_name = unit__string(unit, die__value(&die, ATTR_LINKAGE_NAME));
		const struct form_value *next =
			die__value(&die, ATTR_ABSTRACT_ORIGIN) ?: die__value(&die, ATTR_SPECIFICATION);

		*is_plain = !linkage_name;
		if (linkage_name)
			return linkage_name;
		plain_name = plain_name ?: unit__string(unit, die__value(&die, ATTR_NAME));
		unit = next ? unit__follow(unit, next, &offset) : NULL;
	}
	return plain_name;
}

/* A lambda's function has no place of its own. Its class has, which the type of its `this` leads to. */
static const char *scope_index__name_lambda(struct scope_index *index, struct entry entry, const char *name)
{
	char *placed __free = NULL;
	const char *file = NULL;

	if (!entry__follow(&entry, DW_AT_object_pointer, &entry))
		return name;
	for (int i = 0; entry.tag != DW_TAG_structure_type && entry.tag != DW_TAG_class_type; i++) {
		if (i == MAX_REFERENCES || !entry__follow(&entry, DW_AT_type, &entry))
			return name;
	}
	if (entry.unit == index->unit && line_header__read(index->files))
		file = line_header__path(index->files, entry__number(&entry, DW_AT_decl_file, UINT32_MAX));
	placed = xasprintf("%s@%s:%" PRIu64 ":%" PRIu64, name, path__basename(file ?: "??"),
			   entry__number(&entry, DW_AT_decl_line, 0),
			   entry__number(&entry, DW_AT_decl_column, 0));
	return arena__strdup(&index->arena, placed);
}

const char *scope_index__name(struct scope_index *index, struct scope *scope)
{
	bool is_plain = false;
	struct entry entry;
	const char *name;

	if (scope->is_named)
		return scope->name;
	name = unit__find_name(index->unit, scope->die, &is_plain);
	if (name && is_plain && scope__caller(scope) && entry__at(&entry, index->unit, scope->die)) {
		scope->declared_line = entry__number(&entry, DW_AT_decl_line, 0);
		if (!scope->declared_line && text__starts_with(name, "operator()"))
			name = scope_index__name_lambda(index, entry, name);
	}
	scope->name = unit__owns(index->unit, name) ? arena__strdup(&index->arena, name) : name;
	scope->is_named = true;
	return scope->name;
}

/*
 * Each unit that had a copy of an inline function describes the one that the linker kept. Only one is asked.
 */
static void scope_index__read_owned(struct scope_index *index, struct span_map *functions,
				    const struct span_map *owners, u64 owner)
{
	struct span_map owned = {};

	vec__for_each(span, &functions->spans) {
		struct function *function;

		if (!span_map__has_value_within(owners, span->start, span->end, owner))
			continue;
		span_map__add(&owned, span->start, span->end, span->value);
		function = scope_index__findnew_function(index, span->value);
		for (u32 i = 0; i < function->nr_scopes; i++)
			scope_index__name(index, &function->scopes[i]);
	}
	span_map__exit(functions);
	*functions = owned;
}

void scope_index__read_all(struct scope_index *index, const struct span_map *owners, u64 owner)
{
	if (index->has_skipped)
		scope_index__map_functions(index, true);
	scope_index__read_owned(index, &index->function_map, owners, owner);
	scope_index__read_owned(index, &index->thorough_map, owners, owner);
}
