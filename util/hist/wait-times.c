// SPDX-License-Identifier: GPL-2.0
#include "util/hist/wait-times.h"

#include "util/data/marks.h"

static struct error *take_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct wait_times *times = container_of(tool, struct wait_times, tool);
	const struct sample *sample = resolved->sample;
	u32 context;

	if (!evsel__is_off_cpu(sample->evsel) || toggle__drops(&times->profile.toggle, sample->evsel))
		return NULL;
	if (profile__context_of(&times->profile, resolved, &context))
		vec__push(&times->waits,
			  (struct timed_wait){ .context = context,
					       .leaf = resolved->leaf,
					       .stack = resolved->stack,
					       .nsec = sample->period,
					       .was_preempted = sample__was_preempted(sample) });
	return NULL;
}

static u32 frame_of(struct profile *profile, const struct timed_wait *wait)
{
	struct hist_frames *table = &profile->state.hist_frames;
	u32 frame = wait->leaf, stack = wait->stack;

	for (; stack != EMPTY_STACK && hist_frames__own(table, frame)->in_kernel;
	     stack = frames__callers(profile->frames, stack))
		frame = frames__innermost(profile->frames, stack);
	return hist_frames__charged(table, hist_frames__own(table, frame)->in_kernel ? wait->leaf : frame,
				    stack);
}

/* Drops the waits that the filters hide. */
static void wait_times__find_groups(struct wait_times *times)
{
	struct profile *profile = &times->profile;
	struct hist_frames *table = &profile->state.hist_frames;
	struct tuples keys __cleanup(tuples__exit) = { .width = 4 };
	size_t nr_kept = 0;

	frames__resolve_all(profile->frames, naming__detail(profile->naming));
	vec__for_each(wait, &times->waits) {
		struct frame_expansion place = hist_frames__expand(table, frame_of(profile, wait));
		struct hist_entry entry = {
			.context = wait->context,
			.hist_frame = place.own,
			.key_values = table->ids.at[place.own].key_values,
			.parent = profile->parents.is_set ? profile__parent(profile, wait->stack) : NULL,
		};

		if (place.is_hidden ||
		    !hist_frame__matches(hist_frames__at(table, place.own), &times->config) ||
		    (profile->parents.is_set && times->config.exclude_other && !entry.parent))
			continue;
		wait->group = entry.id =
			tuples__id(&keys, (u64[]){ entry.context, entry.key_values, (uintptr_t)entry.parent,
						   wait->was_preempted });
		if (wait->group == times->groups.nr)
			vec__push(&times->groups, (struct wait_group){ entry, wait->was_preempted });
		times->groups.at[wait->group].nr++;
		times->groups.at[wait->group].total += wait->nsec;
		times->waits.at[nr_kept++] = *wait;
	}
	times->waits.nr = nr_kept;
}

static int compare_waits(const void *first, const void *second)
{
	const struct timed_wait *a = first, *b = second;

	return COMPARE(a->group, b->group) ?: COMPARE(b->nsec, a->nsec);
}

static int compare_groups(const void *first, const void *second)
{
	const struct wait_group *a = first, *b = second;

	return COMPARE(b->total, a->total) ?: COMPARE(a->entry.id, b->entry.id);
}

static void wait_times__rank(struct wait_times *times)
{
	size_t longest = 0;

	vec__sort(&times->waits, compare_waits);
	vec__for_each(group, &times->groups) {
		group->longest = times->waits.at[longest].nsec;
		group->p99 = times->waits.at[longest + group->nr / 100].nsec;
		longest += group->nr;
	}
	vec__sort(&times->groups, compare_groups);
}

struct error *wait_times__collect(struct wait_times *times, const struct hist_config *config,
				  struct session *session)
{
	bool has_waits = false;

	evlist__for_each(evsel, session->evlist)
		has_waits |= evsel__is_off_cpu(evsel);
	if (!has_waits)
		return error__hint(error__new("the recording has no waits"), "Record with --off-cpu.");

	times->config = *config;
	times->config.default_keys = config->own_code.is_set ? "comm,symbol,srcline" : "comm,symbol";
	times->config.keys_setting = NULL;
	times->config.wall = times->config.hierarchy = false;
	times->config.children = times->config.branches = TRISTATE_OFF;
	times->config.call_graph.style = CALL_STYLE_NONE;
	TRY(profile__open(&times->profile, &times->config, session));
	times->tool = times->profile.tool;
	times->tool.sample = take_sample;
	times->tool.record = NULL;
	times->tool.wants_stacks = true;
	TRY(session__run(session, &times->tool));
	wait_times__find_groups(times);
	wait_times__rank(times);
	return NULL;
}

void wait_times__exit(struct wait_times *times)
{
	profile__exit(&times->profile);
	vec__exit(&times->waits);
	vec__exit(&times->groups);
}
