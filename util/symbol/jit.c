// SPDX-License-Identifier: GPL-2.0
/* The symbols and lines of JIT code, and of the functions of runtimes. */
#include "util/symbol/demangle.h"
#include "util/symbol/runtime-function.h"
#include "util/symbol/state.h"

/* The line that a live JIT is in the middle of is left for later. */
static bool object_state__read_new_lines(const struct object_state *state, u64 start, struct outbuf *text)
{
	struct jit_file_id id = { JIT_FILE_MAP, state->facts.pid, state->facts.jit_map };

	jit_files__read_from(&state->context->jit_files, &id, start, text);
	while (text->len && text->data[text->len - 1] != '\n')
		text->len--;
	return text->len;
}

static void object_state__load_jit_map(struct object_state *state)
{
	const struct object_facts *facts = &state->facts;
	const struct jit_files *files = &state->context->jit_files;

	if (!files->is_live)
		jit_files__read(files, &(struct jit_file_id){ JIT_FILE_MAP, facts->pid, facts->jit_map },
				&state->text);
	else if (!state->text.len)
		object_state__read_new_lines(state, 0, &state->text);

	state->jit_map_end = facts->jit_map_start + state->text.len;
	jit_map__parse(&state->text, &state->own_symbols);
	if (!state->own_symbols.entries.nr && !facts->jit_map_start)
		state->diagnosis.trouble = state->text.len ? OBJECT_DAMAGED : OBJECT_MISSING;
}

/* Does nothing if another thread has gone past this state already. */
static void object__follow_jit_map_from(struct object *object, struct object_state *state)
{
	struct object_facts facts = state->facts;
	struct outbuf text __outbuf = {};

	facts.jit_map_start = state->jit_map_end;
	if (!object_state__read_new_lines(state, facts.jit_map_start, &text))
		return;

	pthread_mutex_lock(&state->lock);
	if (object__state(object) == state) {
		struct object_state *newer = object__new_state(object, state->context, &facts);

		swap(newer->text, text);
		object__set_state(object, newer);
	}
	pthread_mutex_unlock(&state->lock);
}

void object__follow_jit_map(struct object *object)
{
	struct object_state *state = object__state(object);

	if (likely(!state->facts.jit_map || !state->context->jit_files.is_live))
		return;
	object_state__load_symbols(state);
	object__follow_jit_map_from(object, state);
}

void object_state__load_jit(struct object_state *state)
{
	const struct jit_dump *dump = state->facts.jit_dump;
	struct runtime_function_path pieces;

	if (state->facts.kind == OBJECT_RUNTIME && runtime_function_path__parse(&pieces, state->facts.path)) {
		symbol_table__add(&state->own_symbols, 0, RUNTIME_MAX_LINES, pieces.name, SYMBOL_SIZED);
		symbol_table__finish(&state->own_symbols);
	} else if (dump) {
		vec__for_each(function, &dump->functions)
			symbol_table__add(&state->own_symbols, function->offset, function->size,
					  function->name, SYMBOL_SIZED);
		symbol_table__finish(&state->own_symbols);
	} else if (state->facts.jit_map) {
		object_state__load_jit_map(state);
	}
}

static bool object_state__find_jit_line(const struct object_state *state, u64 offset, struct jit_line *line)
{
	const struct jit_function *function;
	struct runtime_function_path pieces;

	if (state->facts.kind == OBJECT_RUNTIME) {
		*line = (struct jit_line){ .file = state->object->name, .line = offset };
		return offset < RUNTIME_MAX_LINES &&
		       runtime_function_path__parse(&pieces, state->facts.path) && pieces.has_file;
	}
	function = jit_dump__function_at(state->facts.jit_dump, offset);
	return function && jit_function__find_line(function, offset - function->offset, line);
}

const struct source_chain *object_state__find_jit_source(struct object_state *state, u64 offset)
{
	struct source_chain *chain;
	struct jit_line line;
	const char *name;

	if (!object_state__find_jit_line(state, offset, &line))
		return NULL;

	name = object_state__find_symbol(state, offset)->name;
	pthread_mutex_lock(&state->lock);
	chain = intmap__find(&state->jit_chains, offset);
	if (!chain) {
		chain = arena__alloc(&state->arena, sizeof(*chain) + sizeof(*chain->at));
		chain->nr = 1;
		chain->at[0] = (struct source_frame){
			.function = name,
			.file = symbol_name__display(line.file, false, &state->arena),
			.line = line.line,
		};
		intmap__set(&state->jit_chains, offset, chain);
	}
	pthread_mutex_unlock(&state->lock);
	return chain;
}
