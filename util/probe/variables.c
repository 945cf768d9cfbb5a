// SPDX-License-Identifier: GPL-2.0
#include "util/probe/variables.h"

#include "lib/text.h"
#include "util/probe/btf.h"
#include "util/symbol/dwarf/locations.h"

char *fetch__text(const struct fetch *fetch, bool is_user_memory)
{
	if (!fetch->is_in_memory)
		return fetch->offset ? NULL : xstrdup(fetch->base);
	if (text__equals(fetch->base, "@+"))
		return xasprintf("@+%#" PRIx64, fetch->offset);
	if (text__starts_with(fetch->base, "@&"))
		return xasprintf("@%s%+" PRId64, fetch->base + strlen("@&"), fetch->offset);
	return xasprintf("%c%s%" PRIu64 "(%s)", fetch->offset < 0 ? '-' : '+', is_user_memory ? "u" : "",
			 fetch->offset < 0 ? -(u64)fetch->offset : (u64)fetch->offset, fetch->base);
}

void fetch__follow(struct fetch *fetch, bool is_user_memory)
{
	if (fetch->is_in_memory)
		replace_string(&fetch->base, fetch__text(fetch, is_user_memory));
	fetch->offset = fetch->is_in_memory ? 0 : fetch->offset;
	fetch->is_in_memory = true;
}

/*
 * A uprobe's "@+N" is N bytes from where the start of the file would be, were all of it mapped as its code
 * is.
 */
bool probe_target__locate_address(const struct probe_target *target, u64 site_address, u64 address,
				  struct fetch *fetch)
{
	u64 site_offset;

	if (!target->is_kernel) {
		if (!elf_file__address_to_offset(target->elf, site_address, &site_offset))
			return false;
		*fetch = (struct fetch){ xstrdup("@+"), (s64)(address - site_address + site_offset), true };
		return true;
	}
	vec__for_each(symbol, &target->variables) {
		if (address - symbol->address < (symbol->size ?: 1)) {
			*fetch = (struct fetch){ xasprintf("@&%s", symbol->name),
						 (s64)(address - symbol->address), true };
			return true;
		}
	}
	return false;
}

static void site_variables__add_scope(struct site_variables *variables, const struct entry *scope)
{
	entry__for_each_child(child, scope) {
		struct variable variable = { .entry = child,
					     .is_parameter = child.tag == DW_TAG_formal_parameter };

		if ((!variable.is_parameter && child.tag != DW_TAG_variable) || entry__is_declaration(&child))
			continue;
		variable.name = entry__name(&child);
		variable.type = types__of(&variables->target->source->types, &child);
		if (variable.name && *variable.name != '~') /* Go's results without names */
			vec__push(&variables->all, variable);
	}
}

static void site_variables__add_from_dwarf(struct site_variables *variables)
{
	struct scope_chain chain __cleanup(scope_chain__exit) = {};
	const struct entry *scope = &variables->site->scope;
	bool is_within = false;

	probe_source__find_scopes(variables->target->source, variables->site->address, &chain);
	variables->function = chain.entries.nr ? chain.entries.at[0] : *scope;
	site_variables__add_scope(variables, scope);
	vec__for_each(entry, &chain.entries) {
		if (is_within && entry->tag != DW_TAG_lexical_block)
			break;
		if (is_within)
			site_variables__add_scope(variables, entry);
		is_within |= entry->offset == scope->offset;
	}
}

/*
 * A structure that is passed by value takes any number of registers, so the parameters after it are unknown.
 */
static void site_variables__add_from_btf(struct site_variables *variables, const struct type *function)
{
	int argument = 0;

	vec__for_each(parameter, &function->fields) {
		if (type__strip(parameter->type)->size > sizeof(u64))
			break;
		vec__push(&variables->all, (struct variable){ .name = parameter->name ?: "",
							      .type = parameter->type,
							      .is_parameter = true,
							      .argument = ++argument });
	}
}

static const struct type *site_variables__btf_function(const struct site_variables *variables)
{
	const char *symbol = variables->site->symbol;
	struct kernel_btf *btf = symbol ? probe_target__btf(variables->target) : NULL;

	return btf ? kernel_btf__find_function(btf, symbol) : NULL;
}

void site_variables__init(struct site_variables *variables, struct probe_target *target,
			  const struct probe_site *site)
{
	*variables = (struct site_variables){ .target = target, .site = site };
	if (site->is_return)
		return;
	if (site->scope.unit)
		site_variables__add_from_dwarf(variables);
	else if (site_variables__btf_function(variables))
		site_variables__add_from_btf(variables, site_variables__btf_function(variables));
}

void site_variables__exit(struct site_variables *variables)
{
	vec__exit(&variables->all);
}

void site_variables__add_globals(struct site_variables *variables)
{
	const struct unit *unit = variables->site->scope.unit;
	struct entry root;

	if (unit && entry__at(&root, unit, unit->root))
		site_variables__add_scope(variables, &root);
}

static bool site_variables__find_listed(const struct site_variables *variables, const char *name,
					struct variable *found)
{
	for (size_t i = variables->all.nr; i--;) {
		if (text__equals(variables->all.at[i].name, name)) {
			*found = variables->all.at[i];
			return true;
		}
	}
	return false;
}

bool site_variables__find(const struct site_variables *variables, const char *name, struct variable *found)
{
	struct site_variables of_file __cleanup(site_variables__exit) = { variables->target,
									  variables->site };
	struct probe_source *source = probe_target__source(variables->target);
	struct global global;

	if (site_variables__find_listed(variables, name, found))
		return true;
	site_variables__add_globals(&of_file);
	if (site_variables__find_listed(&of_file, name, found))
		return true;
	if (source && globals__find(source->globals, name, &global)) {
		*found = (struct variable){ .name = name, .type = global.type, .address = global.address };
		return true;
	}
	vec__for_each(symbol, &variables->target->variables) {
		if (text__equals(symbol->name, name)) {
			*found = (struct variable){ .name = name, .address = symbol->address };
			return true;
		}
	}
	return false;
}

const struct type *site_variables__return_type(const struct site_variables *variables)
{
	const struct type *function;

	if (variables->site->scope.unit)
		return types__of(&variables->target->source->types, &variables->site->scope);
	function = site_variables__btf_function(variables);
	return function ? function->target : NULL;
}

/* What an expression has left so far. The kernel cannot compute, so only the simple ones come to anything. */
struct evaluation_state {
	const struct site_variables *variables;
	const struct unit *unit;
	struct cursor in;
	struct fetch top;
	bool is_unknown;
};

static void evaluation__push(struct evaluation_state *state, char *base, s64 offset, bool is_in_memory)
{
	state->is_unknown |= !base || state->top.base;
	fetch__exit(&state->top);
	state->top = (struct fetch){ base, offset, is_in_memory };
}

static void evaluation__push_register(struct evaluation_state *state, u64 reg, bool has_offset)
{
	evaluation__push(state, probe_target__register(state->variables->target, reg),
			 has_offset ? (s64)leb128__signed(&state->in) : 0, has_offset);
}

static void evaluation__push_number(struct evaluation_state *state, u64 number)
{
	evaluation__push(state, xasprintf("\\%" PRId64, (s64)number), 0, true);
}

static void evaluation__push_address(struct evaluation_state *state, u64 address)
{
	struct fetch fetch = {};

	probe_target__locate_address(state->variables->target, state->variables->site->address, address,
				     &fetch);
	evaluation__push(state, fetch.base, fetch.offset, true);
}

static void evaluation__push_frame(struct evaluation_state *state, s64 offset)
{
	const struct site_variables *variables = state->variables;
	struct cursor base = {};
	u8 operation = 0;
	s64 bias = 0;
	u64 reg = UINT64_MAX;

	if (entry__expression_at(&variables->function, DW_AT_frame_base, variables->site->address, &base))
		operation = cursor__u8(&base);
	if (operation == DW_OP_call_frame_cfa) {
		probe_target__frame_at(variables->target, variables->site->address, &reg, &bias);
	} else if (operation >= DW_OP_reg0 && operation <= DW_OP_reg31) {
		reg = operation - DW_OP_reg0;
	} else if (operation >= DW_OP_breg0 && operation <= DW_OP_breg31) {
		reg = operation - DW_OP_breg0;
		bias = (s64)leb128__signed(&base);
	}
	evaluation__push(state, probe_target__register(variables->target, reg), (s64)((u64)bias + offset),
			 true);
}

static u64 read_constant(struct cursor *in, u8 operation)
{
	u32 size = 1U << (operation - DW_OP_const1u) / 2, unused_bits = 64 - 8 * size;
	u64 number = encoding__integer(in, size);

	return (operation - DW_OP_const1u) % 2 ? (u64)((s64)(number << unused_bits) >> unused_bits) : number;
}

/* False for an operation whose length is not known either. */
static bool evaluation__step(struct evaluation_state *state, u8 operation)
{
	struct cursor *in = &state->in;

	switch (operation) {
	case DW_OP_reg0 ... DW_OP_reg31:
		evaluation__push_register(state, operation - DW_OP_reg0, false);
		break;
	case DW_OP_breg0 ... DW_OP_breg31:
		evaluation__push_register(state, operation - DW_OP_breg0, true);
		break;
	case DW_OP_regx:
	case DW_OP_bregx:
		evaluation__push_register(state, leb128__unsigned(in), operation == DW_OP_bregx);
		break;
	case DW_OP_fbreg:
		evaluation__push_frame(state, (s64)leb128__signed(in));
		break;
	case DW_OP_call_frame_cfa:
		evaluation__push_frame(state, 0); /* Go, whose frame base this is too */
		break;
	case DW_OP_addr:
		evaluation__push_address(state, encoding__integer(in, state->unit->encoding.address_size));
		break;
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
		evaluation__push_address(state, unit__indexed_address(state->unit, leb128__unsigned(in)));
		break;
	case DW_OP_lit0 ... DW_OP_lit31:
		evaluation__push_number(state, operation - DW_OP_lit0);
		break;
	case DW_OP_const1u ... DW_OP_const8s:
		evaluation__push_number(state, read_constant(in, operation));
		break;
	case DW_OP_constu:
	case DW_OP_consts:
		evaluation__push_number(state, operation == DW_OP_constu ? leb128__unsigned(in) :
									   leb128__signed(in));
		break;
	case DW_OP_plus_uconst:
		state->top.offset = (s64)(state->top.offset + leb128__unsigned(in));
		break;
	case DW_OP_deref:
		if (state->top.base)
			fetch__follow(&state->top, false);
		break;
	case DW_OP_stack_value:
		state->top.is_in_memory = false;
		state->is_unknown |= state->top.base && (text__equals(state->top.base, "@+") ||
							 text__starts_with(state->top.base, "@&"));
		break;
	default:
		return false;
	}
	return true;
}

/* A variable may be in pieces, each in a place of its own. */
static bool evaluation__run(struct evaluation_state *state, u64 offset)
{
	while (cursor__left(&state->in)) {
		u8 operation = cursor__u8(&state->in);
		u64 size;

		if (operation != DW_OP_piece) {
			if (!evaluation__step(state, operation))
				return false;
			continue;
		}
		size = leb128__unsigned(&state->in);
		if (offset < size)
			break;
		offset -= size;
		replace_string(&state->top.base, NULL);
		state->is_unknown = false;
	}
	state->top.offset = (s64)(state->top.offset + offset);
	return state->top.base && !state->is_unknown && !state->in.overrun &&
	       (state->top.is_in_memory || !offset);
}

static bool site_variables__evaluate(const struct site_variables *variables, const struct entry *entry,
				     u64 offset, struct fetch *fetch)
{
	struct evaluation_state state = { variables, entry->unit };
	struct entry_value constant;

	if (entry__expression_at(entry, DW_AT_location, variables->site->address, &state.in)) {
		bool is_found = evaluation__run(&state, offset);

		*fetch = state.top;
		return is_found;
	}
	if (offset || !entry__value(entry, DW_AT_const_value, &constant) || constant.is_block ||
	    constant.value.form == DW_FORM_string || constant.value.form == DW_FORM_strp)
		return false;
	fetch->base = xasprintf("\\%" PRId64, (s64)constant.value.number);
	return true;
}

bool site_variables__locate(const struct site_variables *variables, const struct variable *variable,
			    u64 offset, struct fetch *fetch)
{
	static const u8 x86_arguments[] = { 5, 4, 1, 2, 8, 9 },
			arm64_arguments[] = { 0, 1, 2, 3, 4, 5, 6, 7 };
	const struct probe_target *target = variables->target;
	size_t index = variable->argument - 1;

	if (variable->entry.unit)
		return site_variables__evaluate(variables, &variable->entry, offset, fetch);
	if (!variable->argument)
		return probe_target__locate_address(target, variables->site->address,
						    variable->address + offset, fetch);
	if (target->arch == &arch_x86_64 && index < ARRAY_SIZE(x86_arguments))
		fetch->base = probe_target__register(target, x86_arguments[index]);
	else if (target->arch == &arch_arm64 && index < ARRAY_SIZE(arm64_arguments))
		fetch->base = probe_target__register(target, arm64_arguments[index]);
	return fetch->base && !offset;
}
