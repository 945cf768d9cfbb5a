// SPDX-License-Identifier: GPL-2.0
/* The symbols and lines of JIT code. */
#include "util/symbol/demangle.h"
#include "util/symbol/state.h"

static void object_state__load_jit_map(struct object_state *state)
{
	struct jit_file_id id = { JIT_FILE_MAP, state->facts.pid, state->facts.jit_map };

	jit_files__read(&state->context->jit_files, &id, &state->text);
	jit_map__parse(&state->text, &state->own_symbols);
	if (!state->own_symbols.entries.nr)
		state->diagnosis.trouble = state->text.len ? OBJECT_DAMAGED : OBJECT_MISSING;
}

void object_state__load_jit(struct object_state *state)
{
	const struct jit_dump *dump = state->facts.jit_dump;

	if (dump) {
		vec__for_each(function, &dump->functions)
			symbol_table__add(&state->own_symbols, function->offset, function->size, function->name,
					  SYMBOL_SIZED);
		symbol_table__finish(&state->own_symbols);
	} else if (state->facts.jit_map) {
		object_state__load_jit_map(state);
	}
}

const struct source_chain *object_state__find_jit_source(struct object_state *state, u64 offset)
{
	const struct jit_function *function = jit_dump__function_at(state->facts.jit_dump, offset);
	struct source_chain *chain;
	struct jit_line line;

	if (!function || !jit_function__find_line(function, offset - function->offset, &line))
		return NULL;

	chain = arena__alloc(&state->arena, sizeof(*chain) + sizeof(*chain->at));
	chain->nr = 1;
	chain->at[0] = (struct source_frame){
		.function = object_state__find_symbol(state, offset)->name,
		.file = symbol_name__display(line.file, false, &state->arena),
		.line = line.line,
	};
	return chain;
}
