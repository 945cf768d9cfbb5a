// SPDX-License-Identifier: GPL-2.0
/*
 * Many lookups at once. They are first divided by object, and each object's by the unit of DWARF that they
 * fall in. A thread then takes one unit at a time, or a share of an object's symbols, so threads seldom meet.
 */
#include "util/symbol/dwarf/debug-info.h"
#include "util/symbol/state.h"

/* To hand out less work than this costs more than it gains. */
#define SYMBOLS_PER_TASK 1024

struct keyed_lookup {
	u64 unit_key;
	struct lookup *lookup;
};

struct object_lookups {
	struct object_state *state;
	VEC(struct keyed_lookup) lookups;
};

struct lookup_task {
	struct object_state *state;
	const struct keyed_lookup *first, *end;
	bool is_for_source;
	size_t rank; /* among the tasks of its object and kind */
	size_t nth;  /* among all */
};

struct lookup_plan {
	VEC(struct object_lookups *) objects; /* in the order of first appearance */
	VEC(struct lookup_task) tasks;
	enum detail detail;
};

static void lookup_plan__group(struct lookup_plan *plan, struct lookup *lookups, size_t nr)
{
	struct intmap by_object __cleanup(intmap__exit) = {};

	for (struct lookup *lookup = lookups; lookup < lookups + nr; lookup++) {
		struct object_lookups *group = intmap__find(&by_object, (uintptr_t)lookup->object);

		lookup->symbol = NULL;
		lookup->source = NULL;
		if (!lookup->object)
			continue;
		if (!group) {
			object__follow_jit_map(lookup->object);
			group = xnew(struct object_lookups);
			group->state = object__state(lookup->object);
			intmap__set(&by_object, (uintptr_t)lookup->object, group);
			vec__push(&plan->objects, group);
		}
		vec__push(&group->lookups, (struct keyed_lookup){ .lookup = lookup });
	}
}

static int compare_lookups(const void *first, const void *second)
{
	const struct keyed_lookup *a = first, *b = second;

	return COMPARE(a->unit_key, b->unit_key) ?: COMPARE(a->lookup, b->lookup);
}

static void lookup_plan__sort_by_unit(void *context, size_t i)
{
	struct object_lookups *group = ((struct lookup_plan *)context)->objects.at[i];
	u64 address;

	object_state__drop_promises(group->state);
	if (!object_state__source(group->state))
		return;
	vec__for_each(keyed, &group->lookups) {
		struct debug_info *source =
			object_state__source_at(group->state, keyed->lookup->offset, &address);

		keyed->unit_key = source ? debug_info__unit_key(source, address) : 0;
	}
	vec__sort(&group->lookups, compare_lookups);
}

static void lookup_plan__add_tasks(struct lookup_plan *plan, const struct object_lookups *group,
				   bool is_for_source)
{
	const struct keyed_lookup *end = group->lookups.at + group->lookups.nr;
	struct lookup_task task = { .state = group->state,
				    .end = group->lookups.at,
				    .is_for_source = is_for_source };

	for (; task.end < end; task.rank++) {
		task.first = task.end;
		while (task.end < end && (is_for_source ? task.end->unit_key == task.first->unit_key :
							  task.end - task.first < SYMBOLS_PER_TASK))
			task.end++;
		task.nth = plan->tasks.nr;
		vec__push(&plan->tasks, task);
	}
}

/* The objects take turns, so that a thread has other work while another one loads an object. */
static int compare_tasks(const void *first, const void *second)
{
	const struct lookup_task *a = first, *b = second;

	return COMPARE(a->rank, b->rank) ?: COMPARE(a->nth, b->nth);
}

static void lookup_plan__run_task(void *context, size_t i)
{
	const struct lookup_plan *plan = context;
	const struct lookup_task *task = &plan->tasks.at[i];

	for (const struct keyed_lookup *keyed = task->first; keyed < task->end; keyed++) {
		struct lookup *lookup = keyed->lookup;

		if (task->is_for_source)
			lookup->source = object_state__find_source(task->state, lookup->offset, plan->detail);
		else
			lookup->symbol = object_state__find_symbol(task->state, lookup->offset);
	}
}

void lookups__resolve(struct lookup *lookups, size_t nr, enum detail detail)
{
	struct lookup_plan plan = { .detail = detail };

	if (nr)
		lookup_plan__group(&plan, lookups, nr);
	if (detail >= DETAIL_INLINES)
		parallel__for(plan.objects.nr, lookup_plan__sort_by_unit, &plan);
	vec__for_each(group, &plan.objects) {
		lookup_plan__add_tasks(&plan, *group, false);
		if (detail >= DETAIL_INLINES)
			lookup_plan__add_tasks(&plan, *group, true);
	}
	vec__sort(&plan.tasks, compare_tasks);
	parallel__for(plan.tasks.nr, lookup_plan__run_task, &plan);

	vec__for_each(group, &plan.objects) {
		object_state__warn((*group)->state);
		vec__exit(&(*group)->lookups);
		free(*group);
	}
	vec__exit(&plan.objects);
	vec__exit(&plan.tasks);
}
