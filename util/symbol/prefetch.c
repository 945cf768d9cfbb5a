// SPDX-License-Identifier: GPL-2.0
/* Loading on other cores what lookups are going to need. */
#include "util/symbol/dwarf/debug-info.h"
#include "util/symbol/state.h"

/* Waking a thread costs more than most lookups. */
#define PROMISES_PER_TASK 64

static void object_state__prepare_source(struct object_state *state, enum detail detail)
{
	pthread_mutex_lock(&state->source_lock);
	if (object_state__source(state))
		debug_info__prepare(state->source, detail);
	pthread_mutex_unlock(&state->source_lock);
}

static void prepare_symbols(void *state)
{
	object_state__load_symbols(state);
}

static void prepare_inlines(void *state)
{
	object_state__prepare_source(state, DETAIL_INLINES);
}

static void prepare_lines(void *state)
{
	object_state__prepare_source(state, DETAIL_LINES);
}

void object__prefetch(struct object *object, enum detail detail)
{
	static void (*const prepare[])(void *state) = {
		[DETAIL_SYMBOL] = prepare_symbols,
		[DETAIL_INLINES] = prepare_inlines,
		[DETAIL_LINES] = prepare_lines,
	};
	struct object_state *state = object__state(object);

	for (int next; (next = state->nr_prefetched) <= (int)detail;) {
		if (atomic_compare_exchange_strong(&state->nr_prefetched, &next, next + 1))
			background__add(&state->context->background, prepare[next], state);
	}
}

static bool object_state__take_promise(struct object_state *state, u64 *offset)
{
	bool has_more;

	pthread_mutex_lock(&state->promises.lock);
	has_more = state->promises.has_task = state->promises.offsets.nr;
	if (has_more)
		*offset = state->promises.offsets.at[--state->promises.offsets.nr];
	pthread_mutex_unlock(&state->promises.lock);
	return has_more;
}

/* The results are dropped. What lasts is the index of each unit that is hit, and the names in it. */
static void prepare_promised(void *context)
{
	struct object_state *state = context;
	u64 offset, address;

	while (object_state__take_promise(state, &offset)) {
		if (!object_state__offset_to_address(state, offset, &address))
			continue;
		pthread_mutex_lock(&state->source_lock);
		if (object_state__source(state))
			debug_info__find(state->source, address, DETAIL_INLINES);
		pthread_mutex_unlock(&state->source_lock);
	}
}

void object__promise_lookup(struct object *object, u64 offset, enum detail detail)
{
	struct object_state *state = object__state(object);
	bool needs_task;

	if (detail == DETAIL_SYMBOL || object->kind != OBJECT_FILE || !state->context->background.max_threads)
		return;

	pthread_mutex_lock(&state->promises.lock);
	vec__push(&state->promises.offsets, offset);
	needs_task = !state->promises.has_task && state->promises.offsets.nr >= PROMISES_PER_TASK;
	state->promises.has_task |= needs_task;
	pthread_mutex_unlock(&state->promises.lock);
	if (needs_task)
		background__add(&state->context->background, prepare_promised, state);
}

void object_state__drop_promises(struct object_state *state)
{
	pthread_mutex_lock(&state->promises.lock);
	vec__exit(&state->promises.offsets);
	pthread_mutex_unlock(&state->promises.lock);
}
