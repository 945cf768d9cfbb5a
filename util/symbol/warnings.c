// SPDX-License-Identifier: GPL-2.0
/* Loading only notes what is wrong with an object. The warning comes out when a lookup depends on it. */
#include "util/symbol/dwarf/debug-info.h"
#include "util/symbol/state.h"

/* Lookups are made from deep inside a worker's code, where nothing else needs to know the batch. */
static __thread struct object_warnings *held_by_this_thread;

/* A module that kallsyms lists needs no file, whatever a search for one came to. */
static const struct error *object_state__search_warning(const struct object_state *state)
{
	bool matters = state->diagnosis.trouble || state->facts.kind == OBJECT_KERNEL;

	return matters && state->main_sought.done ? state->search.warning : NULL;
}

static void log__copy_of(struct log *log, enum log_level level, const struct error *warning)
{
	if (warning && warning->message && log__shows(log, level))
		log->emit(log, level, warning->message, warning->hint);
}

/*
 * A session sums up the missing, rebuilt and hidden objects that matter, so each alone shows only under -v.
 */
static void object_state__log_warnings(struct object_state *state)
{
	struct log *log = state->context->log;

	if (atomic_exchange(&state->has_warned, true))
		return;
	log__copy_of(log, state->facts.kind == OBJECT_KERNEL ? LOG_LEVEL_WARNING : LOG_LEVEL_DEBUG,
		     object_state__search_warning(state));
	log__copy_of(log, state->diagnosis.trouble == OBJECT_HIDDEN ? LOG_LEVEL_DEBUG : LOG_LEVEL_WARNING,
		     state->diagnosis.warning);
}

static void object_warnings__add(struct object_warnings *held, struct object_state *state)
{
	vec__for_each(known, &held->states) {
		if (*known == state)
			return;
	}
	vec__push(&held->states, state);
}

void object_warnings__hold(struct object_warnings *held)
{
	held_by_this_thread = held;
}

void object_warnings__log(struct object_warnings *held)
{
	vec__for_each(state, &held->states)
		object_state__log_warnings(*state);
	vec__exit(&held->states);
}

void object_state__warn_of_damaged_source(struct object_state *state)
{
	bool is_damaged = state->source_loaded.done && state->source && debug_info__is_damaged(state->source);

	if (unlikely(is_damaged) && state->has_given_source &&
	    !atomic_exchange(&state->has_warned_of_source, true))
		log__warning(
			state->context->log,
			"the debug information of %s is damaged or incomplete, so inlined functions and lines may be missing",
			state->object->name);
}

void object_state__warn_of_overwriting(struct object_state *state)
{
	if ((state->main_sought.done && elf_file__was_overwritten(state->main)) ||
	    (state->debug_sought.done && elf_file__was_overwritten(state->debug)))
		log__warning(state->context->log,
			     "%s was overwritten while it was being read, so its names may be wrong",
			     state->object->name);
}

void object_state__warn(struct object_state *state)
{
	object_state__load_symbols(state);
	if (unlikely(state->diagnosis.warning || object_state__search_warning(state)) && !state->has_warned) {
		if (held_by_this_thread)
			object_warnings__add(held_by_this_thread, state);
		else
			object_state__log_warnings(state);
	}
	if (!state->context->is_shared)
		object_state__warn_of_damaged_source(state);
}
