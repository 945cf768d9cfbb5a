// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/demangle.h"
#include "util/symbol/dwarf/debug-info.h"
#include "util/symbol/state.h"

static bool object_state__has_file_offsets(const struct object_state *state)
{
	return state->facts.kind == OBJECT_FILE || state->facts.kind == OBJECT_VDSO;
}

struct object_state *object__new_state(struct object *object, struct symbol_context *context,
				       const struct object_facts *facts)
{
	struct object_state *state = xnew(struct object_state);

	*state = (struct object_state){
		.object = object,
		.context = symbol_context__get(context),
		.facts = *facts,
		.older = object__state(object),
	};
	return state;
}

static void object_state__delete(struct object_state *state)
{
	if (state->source)
		debug_info__delete(state->source);
	vec__exit(&state->promises.offsets);
	intmap__exit(&state->shown);
	intmap__exit(&state->jit_chains);
	arena__exit(&state->arena);
	arena__exit(&state->stub_names);
	outbuf__exit(&state->text);
	symbol_table__exit(&state->own_symbols);
	symbol_table__exit(&state->stubs);
	jit_dump__delete(state->facts.jit_dump);
	elf_file__delete(state->mini_debug);
	elf_file__delete(state->debug);
	elf_file__delete(state->main);
	error__delete(state->search.doubt);
	error__delete(state->search.warning);
	error__delete(state->diagnosis.warning);
	symbol_context__put(state->context);
	free(state);
}

struct object *object__new(struct symbol_context *context, const struct object_facts *facts, u32 id)
{
	struct object *object = xnew(struct object);

	*object = (struct object){
		.id = id, .kind = facts->kind, .path = facts->path, .build_id = facts->build_id
	};
	refcnt__init(&object->refcnt, "object");
	object->state = object__new_state(object, context, facts);
	object->has_file_offsets = object_state__has_file_offsets(object->state) || facts->jit_dump ||
				   facts->kind == OBJECT_RUNTIME;
	return object;
}

void object__revise(struct object *object, const struct object_facts *facts)
{
	object__set_state(object, object__new_state(object, object__state(object)->context, facts));
}

static void object_state__delete_all(struct object_state *newest)
{
	while (newest) {
		struct object_state *state = newest;

		newest = state->older;
		object_state__delete(state);
	}
}

void object__restart(struct object *object)
{
	struct object_facts facts = object__state(object)->facts;

	facts.jit_map_start = 0;
	object__revise(object, &facts);
	object_state__delete_all(take(object__state(object)->older));
}

void object__put(struct object *self)
{
	if (!self || !refcnt__put(&self->refcnt))
		return;
	object_state__delete_all(self->state);
	free(self);
}

enum object_trouble object__trouble(struct object *object)
{
	struct object_state *state = object__state(object);

	object_state__warn(state);
	return state->diagnosis.trouble;
}

bool object_state__offset_to_address(struct object_state *state, u64 offset, u64 *address)
{
	if (object_state__has_file_offsets(state))
		return object_state__layout(state) &&
		       elf_file__offset_to_address(object_state__layout(state), offset, address);

	object_state__load_symbols(state);
	*address = offset - state->bias;
	return true;
}

static bool object_state__address_to_offset(struct object_state *state, u64 address, u64 *offset)
{
	if (object_state__has_file_offsets(state))
		return object_state__layout(state) &&
		       elf_file__address_to_offset(object_state__layout(state), address, offset);

	object_state__load_symbols(state);
	*offset = address + state->bias;
	return true;
}

bool object__offset_to_address(struct object *object, u64 offset, u64 *address)
{
	return object_state__main_file(object__state(object)) &&
	       object_state__offset_to_address(object__state(object), offset, address);
}

bool object__address_to_offset(struct object *object, u64 address, u64 *offset)
{
	return object_state__main_file(object__state(object)) &&
	       object_state__address_to_offset(object__state(object), address, offset);
}

bool object_state__demangles(const struct object_state *state)
{
	const struct symbol_config *config = state->context->config;

	return !config->no_demangle && !(config->no_kernel_demangle && state->facts.kind >= OBJECT_KERNEL);
}

/* The symbol that is known for an entry, or else a copy of `made`, unless that is NULL. */
static const struct symbol *object_state__intern_symbol(struct object_state *state,
							const struct symbol_entry *entry,
							const struct symbol *made)
{
	struct symbol *symbol;

	mutex__lock_briefly(&state->lock);
	symbol = intmap__find(&state->shown, (uintptr_t)entry);
	if (!symbol && made) {
		symbol = arena__memdup(&state->arena, made, sizeof(*made));
		symbol->name = made->name ? arena__strdup(&state->arena, made->name) : made->raw_name;
		intmap__set(&state->shown, (uintptr_t)entry, symbol);
	}
	pthread_mutex_unlock(&state->lock);
	return symbol;
}

/* An entry's symbol is made when it is first asked for, and outside the lock, since demangling takes long. */
static const struct symbol *object_state__find_in(struct object_state *state,
						  const struct symbol_table *table, u64 address)
{
	const struct symbol_entry *entry = symbol_table__find(table, address);
	const struct symbol *known = entry ? object_state__intern_symbol(state, entry, NULL) : NULL;
	bool demangle = object_state__demangles(state);
	const struct symbol_entry *alias;
	struct symbol symbol = {};
	char *name __free = NULL;

	if (known || !entry || !object_state__address_to_offset(state, entry->start, &symbol.start))
		return known;

	symbol.end = symbol.start + entry->size;
	alias = symbol_table__best_alias(table, entry, demangle);
	symbol.raw_name = alias->name;
	symbol.binding = !(alias->flags & SYMBOL_STRONG) ? STB_WEAK :
			 alias->flags & SYMBOL_GLOBAL	 ? STB_GLOBAL :
							   STB_LOCAL;
	symbol.name = name = symbol_name__rewrite(symbol.raw_name, demangle);
	return object_state__intern_symbol(state, entry, &symbol);
}

static const struct symbol *object_state__find_own_symbol(struct object_state *state, u64 offset)
{
	u64 address;

	object_state__load_symbols(state);
	if (!object_state__offset_to_address(state, offset, &address))
		return NULL;
	return object_state__find_in(state, &state->stubs, address) ?:
								      object_state__find_in(state,
						    state->kallsyms ?
												    kallsyms_index__core_at(state->kallsyms, address) :
												    state->symbols,
											    address);
}

const struct symbol *object_state__find_symbol(struct object_state *state, u64 offset)
{
	const struct symbol *symbol;

	while (!(symbol = object_state__find_own_symbol(state, offset)) && state->facts.jit_map_start)
		state = state->older;
	return symbol;
}

const struct symbol *object__find_symbol(struct object *object, u64 offset)
{
	object__follow_jit_map(object);
	object_state__warn(object__state(object));
	return object_state__find_symbol(object__state(object), offset);
}

struct debug_info *object_state__source_at(struct object_state *state, u64 offset, u64 *address)
{
	*address = offset; /* a module's DWARF is relocated to where the module was loaded */
	if (state->facts.kind != OBJECT_MODULE && !object_state__offset_to_address(state, offset, address))
		return NULL;
	return object_state__source(state);
}

const struct source_chain *object_state__find_source(struct object_state *state, u64 offset,
						     enum detail detail)
{
	struct debug_info *source;
	u64 address;

	if (detail == DETAIL_SYMBOL)
		return NULL;
	if (state->facts.jit_dump || state->facts.kind == OBJECT_RUNTIME)
		return object_state__find_jit_source(state, offset);

	source = object_state__source_at(state, offset, &address);
	if (!source)
		return NULL;
	if (!state->has_given_source)
		state->has_given_source = true;
	return debug_info__find(source, address, detail);
}

const struct source_chain *object__find_source(struct object *object, u64 offset, enum detail detail)
{
	const struct source_chain *chain = object_state__find_source(object__state(object), offset, detail);

	object_state__warn(object__state(object));
	return chain;
}

const struct jit_dump *object__jit_dump(const struct object *object)
{
	return object__state(object)->facts.jit_dump;
}

bool object__is_one_segment(struct object *object, u64 first, u64 last)
{
	const struct elf_file *file = object_state__layout(object__state(object));

	if (!file)
		return false;
	vec__for_each(segment, &file->segments) {
		if (first - segment->p_offset < segment->p_filesz)
			return last - segment->p_offset < segment->p_filesz;
	}
	return false;
}

const u8 *object__bytes(struct object *object, u64 offset, size_t *available)
{
	const struct elf_file *kcore = object__state(object)->context->recorded_kcore, *file;
	const struct jit_dump *dump = object__jit_dump(object);
	const struct jit_function *function = dump ? jit_dump__function_at(dump, offset) : NULL;
	u64 address;

	*available = function ? function->offset + function->size - offset : 0;
	if (function)
		return (const u8 *)dump->bytes.data + offset;
	if (kcore && object__is_in_kernel(object))
		return elf_file__bytes_at(kcore, offset, available);

	file = object_state__main_file(object__state(object));
	if (!file)
		return NULL;
	if (!object_state__has_file_offsets(object__state(object)) &&
	    !(object__offset_to_address(object, offset, &address) &&
	      elf_file__address_to_offset(file, address, &offset)))
		return NULL;
	if (offset >= file->size)
		return NULL;
	*available = file->size - offset;
	return file->image + offset;
}

Elf *object__begin_elf(struct object *object, enum object_file which)
{
	struct object_state *state = object__state(object);

	return elf_file__begin(which == OBJECT_MAIN_FILE ? object_state__main_file(state) :
							   object_state__debug_file(state));
}
