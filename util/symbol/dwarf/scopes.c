// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/scopes.h"

#include "util/symbol/dwarf/ranges.h"

/* A name is three references away at most in practice. Damage can make a cycle. */
#define MAX_REFERENCES 16

struct function {
	struct span_map scope_map; /* to indices of scopes; a callee comes after its caller, and so wins */
	VEC(struct scope *) scopes;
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

		if (tag == DW_TAG_subprogram)
			ranges__add(index->unit, &die, map, die.offset);
		if (!is_thorough && tag != DW_TAG_namespace && tag != DW_TAG_module &&
		    die_walk__try_skip(&walk, &die))
			index->has_skipped = true;
	}
	span_map__finish(map);
}

static struct scope *function__add_scope(struct function *function, const struct unit *unit,
					 const struct die *die, struct scope *caller)
{
	struct scope *scope = arena__new(&unit->context->arena, struct scope);

	*scope = (struct scope){
		.caller = caller,
		.die = die->offset,
		.die_depth = die->depth,
		.call_file = die__number(die, ATTR_CALL_FILE, UINT32_MAX),
		.call_line = die__number(die, ATTR_CALL_LINE, 0),
	};
	ranges__add(unit, die, &function->scope_map, function->scopes.nr);
	vec__push(&function->scopes, scope);
	return scope;
}

static void function__read(struct function *function, const struct unit *unit, u64 offset)
{
	struct die_walk walk;
	struct scope *scope;
	struct die die;

	if (!die_walk__begin(&walk, unit, offset, &die))
		return;
	scope = function__add_scope(function, unit, &die, NULL);
	while (die_walk__next(&walk, &die)) {
		while (scope->caller && scope->die_depth >= die.depth)
			scope = scope->caller;
		if (die.abbrev->tag == DW_TAG_inlined_subroutine)
			scope = function__add_scope(function, unit, &die, scope);
		else if (die.abbrev->tag == DW_TAG_subprogram)
			die_walk__skip(&walk, &die);
	}
	span_map__finish(&function->scope_map);
}

void scope_index__init(struct scope_index *index, const struct unit *unit)
{
	*index = (struct scope_index){ .unit = unit };
	scope_index__map_functions(index, false);
}

void scope_index__exit(struct scope_index *index)
{
	intmap__for_each(entry, &index->functions) {
		struct function *function = entry->value;

		span_map__exit(&function->scope_map);
		vec__exit(&function->scopes);
	}
	intmap__exit(&index->functions);
	span_map__exit(&index->function_map);
	span_map__exit(&index->thorough_map);
}

struct scope *scope_index__find(struct scope_index *index, u64 address)
{
	struct function *function;
	u64 offset, nth;

	if (!span_map__find(&index->function_map, address, &offset)) {
		if (index->has_skipped)
			scope_index__map_functions(index, true);
		if (!span_map__find(&index->thorough_map, address, &offset))
			return NULL;
	}
	function = intmap__find(&index->functions, offset);
	if (!function) {
		function = arena__new(&index->unit->context->arena, struct function);
		function__read(function, index->unit, offset);
		intmap__set(&index->functions, offset, function);
	}
	return span_map__find(&function->scope_map, address, &nth) ? function->scopes.at[nth] : NULL;
}

const char *scope_index__name(const struct scope_index *index, const struct scope *scope)
{
	const struct unit *unit = index->unit;
	const char *plain_name = NULL;
	u64 offset = scope->die;
	struct die_walk walk;
	struct die die;

	for (int i = 0; unit && i < MAX_REFERENCES && die_walk__begin(&walk, unit, offset, &die); i++) {
		const char *linkage_name = unit__string(unit, die__value(&die, ATTR_LINKAGE_NAME));
		const struct form_value *next =
			die__value(&die, ATTR_ABSTRACT_ORIGIN) ?: die__value(&die, ATTR_SPECIFICATION);

		if (linkage_name)
			return linkage_name;
		plain_name = plain_name ?: unit__string(unit, die__value(&die, ATTR_NAME));
		unit = next ? unit__follow(unit, next, &offset) : NULL;
	}
	return plain_name;
}
