// SPDX-License-Identifier: GPL-2.0
#include "util/hist/merge.h"

#include "util/data/marks.h"
#include "util/event/hybrid.h"
#include "util/sched/critical-path.h"
#include "util/sched/wakeups.h"

struct wait_causes {
	struct wakeups wakeups;
	bool has_path, shows_wakers;
	struct critical_path path;
	struct machine *machine;
	struct intmap waker_frames; /* by the address of a name */
};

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
	const char *wakeup_option = config->critical_path ? "--critical-path" : "--wakers";
	bool follows_wakeups = config->critical_path || config->shows_wakers;

	if (follows_wakeups) {
		merge->causes = xnew(struct wait_causes);
		TRY(wakeups__init(&merge->causes->wakeups, evlist, wakeup_option));
	}
	if (!config->wall && !follows_wakeups && !tristate__or(config->merge_hybrid, config->shows_one_event))
		return NULL;

	if (!merge__join_siblings(merge, evlist) && config->merge_hybrid == TRISTATE_ON)
		return error__new("--merge-hybrid cannot apply: no event was recorded on several PMUs");
	if (config->wall || follows_wakeups) {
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
	if (!merge->causes)
		return;
	wakeups__exit(&merge->causes->wakeups);
	critical_path__exit(&merge->causes->path);
	intmap__exit(&merge->causes->waker_frames);
	free(merge->causes);
}

struct error *merge__follow_wakeups(struct merge *merge, const struct hist_config *config,
				    struct session *session, struct tool *tool)
{
	if (!merge->causes)
		return NULL;
	merge->causes->machine = session->machine;
	merge->causes->shows_wakers = config->shows_wakers;
	merge->causes->has_path = config->critical_path;

	tool->keeps_exited_names = true;

	/* The frame of a waker's name is an object of the machine's. */
	tool->may_lag &= !config->shows_wakers;
	return config->critical_path ? critical_path__find(&merge->causes->path, session) : NULL;
}

void merge__print_chain(const struct merge *merge, struct outbuf *out)
{
	if (merge->causes && merge->causes->path.length)
		critical_path__print_chain(&merge->causes->path, out);
}

/* The waker's stack goes on top of the wait's, upside down, and its name on top of that. */
static void wait_causes__add_waker(struct wait_causes *causes, struct frames *frames,
				   struct resolved_sample *wait)
{
	struct wakeup wakeup;

	if (!wakeups__take(&causes->wakeups, wait->sample, &wakeup))
		return;
	wait->leaf = (uintptr_t)intmap__find(&causes->waker_frames, (uintptr_t)wakeup.comm);
	if (wait->leaf == NO_FRAME) {
		char *name __free = xasprintf("[woken by %s]", wakeup.comm);

		wait->leaf = intern_wait_frame(name, frames, causes->machine);
		intmap__set(&causes->waker_frames, (uintptr_t)wakeup.comm, (void *)(uintptr_t)wait->leaf);
	}
	stack__for_each_frame(frame, frames, wakeup.stack)
		wait->stack = frames__intern_node(frames, wait->stack, frame);
	wait->stack = frames__intern_node(frames, wait->stack, wait->leaf);
}

/*
 * Cuts the period to the sample's time on the path. What is left of a wait after its wakeup is one for a CPU.
 */
static bool wait_causes__keep_on_path(const struct wait_causes *causes, const struct sample *sample,
				      u64 *period, enum wait_kind *kind)
{
	u64 overlap = critical_path__overlap(&causes->path, sample->tid, sample->time, *kind ? *period : 1);

	if (*kind && overlap < *period) {
		*kind = WAIT_PREEMPTED;
		*period = overlap;
	}
	return overlap;
}

bool merge__counts_time(const struct merge *merge, const struct evsel *evsel)
{
	return evsel == merge->wall || evsel__is_clock(evsel) || evsel__is_off_cpu(evsel);
}

u32 merge__apply(struct merge *merge, struct frames *frames, struct resolved_sample *resolved, u64 *period)
{
	const struct sample *sample = resolved->sample;
	struct wait_causes *causes = merge->causes;
	const struct merged_event *event;
	enum wait_kind kind = WAIT_NONE;

	*period = sample->period;
	if (sample->evsel->index >= merge->events.nr)
		return sample->evsel->index;

	event = &merge->events.at[sample->evsel->index];
	if (event->is_timed)
		*period = running_time__of_sample(&merge->running, sample).running;
	if (event->is_wait) {
		running_time__note_wait(&merge->running, sample);
		kind = sample__was_preempted(sample) ? WAIT_PREEMPTED : WAIT_BLOCKED;
	}
	if (unlikely(causes) &&
	    (wakeups__note(&causes->wakeups, resolved) ||
	     (causes->has_path && !wait_causes__keep_on_path(causes, sample, period, &kind))))
		return MERGE_NOWHERE;
	if (kind) {
		resolved->leaf = merge->wait_frames[kind];
		resolved->stack = frames__intern_node(frames, resolved->stack, resolved->leaf);
		if (causes && causes->shows_wakers)
			wait_causes__add_waker(causes, frames, resolved);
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
