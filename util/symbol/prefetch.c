// SPDX-License-Identifier: GPL-2.0
/* Loading on other cores what lookups are going to need. */
#include "util/symbol/dwarf/debug-info.h"
#include "util/symbol/state.h"

/* Waking a thread costs more than most lookups. */
#define PROMISES_PER_TASK 64

static void prepare_symbols(void *state)
{
	object_state__load_symbols(state);
}

static void prepare_source(void *state)
{
	struct debug_info *source = object_state__source(state);

	if (source)
		debug_info__prepare(source);
}

/* True the first time. It only reads after that, so that threads do not fight over the flag. */
static bool is_first_time(atomic_bool *flag)
{
	return !atomic_load_explicit(flag, memory_order_relaxed) && !atomic_exchange(flag, true);
}

void object__prefetch(struct object *object, enum detail detail)
{
	struct object_state *state = object__state(object);

	if (object->kind == OBJECT_RUNTIME)
		return;
	if (is_first_time(&state->has_prefetched_symbols))
		background__add(&state->context->background, prepare_symbols, state);
	if (detail >= DETAIL_INLINES && is_first_time(&state->has_prefetched_source))
		background__add(&state->context->background, prepare_source, state);
}

static bool object_state__take_promise(struct object_state *state, u64 *offset)
{
	bool has_more;

	mutex__lock_briefly(&state->promises.lock);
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
		struct debug_info *source = object_state__source_at(state, offset, &address);

		/* Streamed units are better left until all the lookups are known, and can be put in order. */
		if (source && !debug_info__is_streamed(source))
			debug_info__find(source, address, DETAIL_INLINES);
	}
}

void object__promise_lookup(struct object *object, u64 offset, enum detail detail)
{
	struct object_state *state = object__state(object);
	bool needs_task;

	if (detail == DETAIL_SYMBOL || object->kind != OBJECT_FILE || !state->context->background.max_threads)
		return;

	mutex__lock_briefly(&state->promises.lock);
	vec__push(&state->promises.offsets, offset);
	needs_task = !state->promises.has_task && state->promises.offsets.nr >= PROMISES_PER_TASK;
	state->promises.has_task |= needs_task;
	pthread_mutex_unlock(&state->promises.lock);
	if (needs_task)
		background__add(&state->context->background, prepare_promised, state);
}

void object_state__drop_promises(struct object_state *state)
{
	mutex__lock_briefly(&state->promises.lock);
	vec__exit(&state->promises.offsets);
	pthread_mutex_unlock(&state->promises.lock);
}
