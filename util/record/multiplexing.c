// SPDX-License-Identifier: GPL-2.0
#include "util/record/multiplexing.h"

#include <unistd.h>

#include "lib/clock.h"
#include "util/event/hybrid.h"
#include "util/event/open.h"
#include "util/event/system.h"

#define NOTABLE_SHARE 0.9

/* A shorter run may end before an event's first turn. */
#define SHORTEST_RUN (20 * NSEC_PER_MSEC)

struct event_times {
	u64 enabled, running;
	size_t nr_cpus;
};

/* Of the events that one name stands for on several kinds of core, only the first counts. */
static bool evlist__needs_counter(const struct evlist *evlist, const struct evsel *evsel)
{
	return evsel->request.is_of_core && evlist__first_sibling(evlist, evsel) == evsel;
}

bool evlist__may_multiplex(const struct evlist *evlist)
{
	size_t nr = 0;

	evlist__for_each(evsel, evlist)
		nr += evlist__needs_counter(evlist, evsel);
	return nr > 1;
}

/*
 * A thread's event for one CPU is enabled wherever the thread runs. But some kernels leave out the time of a
 * child that never came to that CPU, so the longest enabled time is the best, and may still be too short.
 */
static void event_times__add(struct event_times *times, const struct evsel *evsel)
{
	size_t size = evsel__read_size(evsel);
	u64 *words __free = xmalloc(size); /* a value or the number of members, and then the two times */
	u64 enabled_on_cpu = 0;

	vec__for_each(each, &evsel->fds) {
		if (each == evsel->fds.at || each->cpu != each[-1].cpu) {
			enabled_on_cpu = 0;
			times->nr_cpus++;
		}
		if (read(each->fd, words, size) < 3 * (ssize_t)sizeof(u64))
			continue;
		enabled_on_cpu += words[1];
		times->enabled = each->tid == THREAD_ANY ? times->enabled + words[1] :
							   max(times->enabled, enabled_on_cpu);
		times->running += words[2];
	}
}

/* Returns 1 if that cannot be known, as for threads that may have run where the event does not watch them. */
static double evlist__running_share(const struct evlist *evlist, const struct evsel *first, size_t nr_online)
{
	struct event_times times = {};
	bool watches_all;

	evlist__for_each(evsel, evlist) {
		if (evlist__first_sibling(evlist, evsel) == first)
			event_times__add(&times, evsel);
	}
	if (!first->fds.nr || times.enabled < SHORTEST_RUN)
		return 1;
	watches_all =
		first->fds.at[0].cpu == CPU_ANY ? !evsel__pmu_prefix(first) : times.nr_cpus >= nr_online;
	return watches_all || first->fds.at[0].tid == THREAD_ANY ?
		       (double)times.running / (double)times.enabled :
		       1;
}

void multiplexing__report(const struct evlist *evlist, struct log *log)
{
	struct cpu_map online __cleanup(cpu_map__exit) = {};
	double least = NOTABLE_SHARE;
	char *name __free = NULL;
	struct error *warning;

	if (!evlist__may_multiplex(evlist) || error__discard(sysfs__online_cpus(&online)))
		return;
	evlist__for_each(evsel, evlist) {
		double share = evlist__needs_counter(evlist, evsel) ?
				       evlist__running_share(evlist, evsel, cpu_map__nr(&online)) :
				       1;

		if (share < least) {
			least = share;
			replace_string(&name, evsel__name_without_pmu(evsel));
		}
	}
	if (!name)
		return;
	if (least > 0)
		warning = error__new(
			"the events took turns on the counters: %s has the samples of at most %.0f%% of the run",
			name, least * 100);
	else
		warning = error__new("%s never got a counter, and so has no samples", name);
	log__error(log, LOG_LEVEL_WARNING,
		   error__hint(warning, "Record fewer events at once%s.",
			       sysctl__kernel("nmi_watchdog", 0) ?
				       ", or have root free a counter with: sysctl kernel.nmi_watchdog=0" :
				       ""));
}
