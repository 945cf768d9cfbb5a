// SPDX-License-Identifier: GPL-2.0
#include "util/hist/merge.h"

#include "util/data/marks.h"
#include "util/event/hybrid.h"

static bool merge__join_siblings(struct merge *merge, const struct evlist *evlist)
{
	bool joined = false;

	evlist__for_each(evsel, evlist) {
		vec__add(&merge->events)->target = evlist__first_sibling(evlist, evsel)->index;
		joined |= vec__last(&merge->events).target != evsel->index;
	}
	return joined;
}

static u32 intern_wait_frame(const char *name, struct frames *frames, struct machine *machine)
{
	struct ksymbol_record code = { .len = 1, .name = name };
	struct map *map __cleanup(map__putp) = map__new(&(struct mmap_record){ .len = code.len },
							objects__new_ksymbol(machine->objects, &code));

	return frames__intern_mapped(frames,
				     (struct frame){ .map = map, .cpumode = PERF_RECORD_MISC_KERNEL });
}

/* A clock is better than a counter, whose time has to be worked out. */
static const struct evsel *find_running_event(const struct evlist *evlist)
{
	const struct evsel *counter = NULL;

	evlist__for_each(evsel, evlist) {
		if (evsel__is_timed_counter(evsel))
			counter = counter ?: evsel;
		else if (evsel__tells_running_time(evsel))
			return evsel;
	}
	return counter;
}

static struct error *merge__join_waits(struct merge *merge, const struct evlist *evlist)
{
	const struct evsel *running = find_running_event(evlist);
	bool has_waits = false;

	evlist__for_each(evsel, evlist)
		has_waits |= evsel__is_off_cpu(evsel);
	if (!has_waits)
		return error__hint(
			error__new("--wall needs the time spent waiting, and the recording lacks it"),
			"Record with --off-cpu.");
	if (!running)
		return error__hint(error__new("--wall needs the time spent running, and no event tells it"),
				   "Record the default event, or a clock.");

	merge->wall = evlist__at(evlist, merge__target(merge, running));
	merge->running.knows_switches = true;
	evlist__for_each(evsel, evlist) {
		struct merged_event *event = &merge->events.at[evsel->index];

		event->is_wait = evsel__is_off_cpu(evsel);
		if (event->is_wait)
			event->target = merge->wall->index;
		event->is_timed = event->target == merge->wall->index && evsel__is_timed_counter(evsel);
	}
	return NULL;
}

static void merge__name_targets(struct merge *merge, const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		const struct evsel *target = evlist__at(evlist, merge__target(merge, evsel));

		if (target != evsel)
			replace_string(&merge->events.at[target->index].name,
				       xasprintf("%s + %s", merge__name(merge, target), evsel->name));
	}
}

struct error *merge__init(struct merge *merge, const struct hist_config *config, const struct evlist *evlist,
			  struct frames *frames, struct machine *machine)
{
	if (!config->wall && !tristate__or(config->merge_hybrid, config->shows_one_event))
		return NULL;

	if (!merge__join_siblings(merge, evlist) && config->merge_hybrid == TRISTATE_ON)
		return error__new("--merge-hybrid cannot apply: no event was recorded on several PMUs");
	if (config->wall) {
		TRY(merge__join_waits(merge, evlist));
		merge->wait_frames[WAIT_BLOCKED] = intern_wait_frame("[blocked]", frames, machine);
		merge->wait_frames[WAIT_PREEMPTED] = intern_wait_frame("[preempted]", frames, machine);
	}
	merge__name_targets(merge, evlist);
	return NULL;
}

void merge__exit(struct merge *merge)
{
	vec__for_each(event, &merge->events)
		free(event->name);
	vec__exit(&merge->events);
	running_time__exit(&merge->running);
}

bool merge__counts_time(const struct merge *merge, const struct evsel *evsel)
{
	return evsel == merge->wall || evsel__is_clock(evsel) || evsel__is_off_cpu(evsel);
}

u32 merge__apply(struct merge *merge, struct frames *frames, struct resolved_sample *resolved, u64 *period)
{
	const struct sample *sample = resolved->sample;
	const struct merged_event *event;

	*period = sample->period;
	if (sample->evsel->index >= merge->events.nr)
		return sample->evsel->index;

	event = &merge->events.at[sample->evsel->index];
	if (event->is_timed)
		*period = running_time__of_sample(&merge->running, sample).running;
	if (event->is_wait) {
		running_time__note_wait(&merge->running, sample);
		resolved->leaf =
			merge->wait_frames[sample__was_preempted(sample) ? WAIT_PREEMPTED : WAIT_BLOCKED];
		resolved->stack = frames__intern_node(frames, resolved->stack, resolved->leaf);
	}
	return event->target;
}

enum wait_kind merge__wait_kind(const struct merge *merge, u32 frame)
{
	enum wait_kind kind = NR_WAIT_KINDS - 1;

	while (kind != WAIT_NONE && (frame == NO_FRAME || frame != merge->wait_frames[kind]))
		kind--;
	return kind;
}
