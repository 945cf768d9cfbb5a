// SPDX-License-Identifier: GPL-2.0
/* Many lookups at once: each object's go to one thread, in the order of their offsets. */
#include "util/symbol/state.h"

struct batch {
	struct object *object;
	VEC(struct lookup *) lookups;
};

struct plan {
	VEC(struct batch *) batches; /* in the order of first appearance */
	struct batch **by_size;
	enum detail detail;
};

static int compare_offsets(const void *a, const void *b)
{
	return COMPARE((*(struct lookup *const *)a)->offset, (*(struct lookup *const *)b)->offset);
}

static int compare_sizes(const void *a, const void *b)
{
	return COMPARE((*(struct batch *const *)b)->lookups.nr, (*(struct batch *const *)a)->lookups.nr);
}

static void plan__group(struct plan *plan, struct lookup *lookups, size_t nr)
{
	struct intmap by_object __cleanup(intmap__exit) = {};

	for (struct lookup *lookup = lookups; lookup < lookups + nr; lookup++) {
		struct batch *batch = intmap__find(&by_object, (uintptr_t)lookup->object);

		lookup->symbol = NULL;
		lookup->source = NULL;
		if (!lookup->object)
			continue;
		if (!batch) {
			object__follow_jit_map(lookup->object);
			batch = xnew(struct batch);
			batch->object = lookup->object;
			intmap__set(&by_object, (uintptr_t)lookup->object, batch);
			vec__push(&plan->batches, batch);
		}
		vec__push(&batch->lookups, lookup);
	}
}

static void plan__resolve_batch(void *context, size_t i)
{
	const struct plan *plan = context;
	struct batch *batch = plan->by_size[i];
	struct object_state *state = object__state(batch->object);
	const struct lookup *previous = NULL;

	object_state__drop_promises(state);
	vec__sort(&batch->lookups, compare_offsets);
	vec__for_each(slot, &batch->lookups) {
		struct lookup *lookup = *slot;

		if (previous && previous->offset == lookup->offset) {
			*lookup = *previous;
			continue;
		}
		lookup->symbol = object_state__find_symbol(state, lookup->offset);
		lookup->source = object_state__find_source(state, lookup->offset, plan->detail);
		previous = lookup;
	}
}

void lookups__resolve(struct lookup *lookups, size_t nr, enum detail detail)
{
	struct plan plan = { .detail = detail };

	if (nr)
		plan__group(&plan, lookups, nr);
	if (!plan.batches.nr)
		return;

	plan.by_size = xmemdup(plan.batches.at, plan.batches.nr * sizeof(struct batch *));
	qsort(plan.by_size, plan.batches.nr, sizeof(struct batch *), compare_sizes);
	parallel__for(plan.batches.nr, plan__resolve_batch, &plan);

	vec__for_each(batch, &plan.batches) {
		object_state__warn(object__state((*batch)->object));
		vec__exit(&(*batch)->lookups);
		free(*batch);
	}
	free(plan.by_size);
	vec__exit(&plan.batches);
}
