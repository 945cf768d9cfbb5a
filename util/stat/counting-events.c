// SPDX-License-Identifier: GPL-2.0
#include "util/stat/counting-events.h"

#include <errno.h>

#include "lib/file.h"
#include "util/event/names.h"
#include "util/event/parse.h"

#define PRESENCE_EVENT "dummy:u"

static void counting__list_threads(struct counting *self)
{
	thread_map__for_each(thread, &self->scope.threads) {
		struct listed_thread *listed = vec__add(&self->counts.thread_list.threads);
		char *comm __free =
			self->config->by_thread ? file__read_text("/proc/%d/comm", thread->tid) : NULL;

		listed->tid = thread->tid;
		strncpy(listed->comm, comm ?: "", THREAD_COMM_SIZE);
	}
}

/*
 * An event that follows a task on one CPU stays enabled while the task runs on another, and would be scaled
 * up for that time. The presence is a dummy event on each such CPU, which measures that time: see
 * count__discount_absence().
 */
static struct error *counting__open_presence(struct counting *self)
{
	struct evsel *presence;

	if (thread_map__is_any(&self->scope.threads))
		return NULL;
	TRY(evlist__parse(&self->presence, PRESENCE_EVENT));
	presence = evlist__at(&self->presence, 0);
	presence->request.has_cpus = true;
	presence->attr.disabled = 1;
	evlist__for_each(evsel, &self->config->evlist) {
		if (evsel->leader->request.is_uncore)
			continue;
		if (evsel->request.has_cpus)
			cpu_map__add_all(&presence->cpus, &evsel->cpus);
		else if (!cpu_map__has(&self->scope.cpus, CPU_ANY))
			cpu_map__add_all(&presence->cpus, &self->scope.cpus);
		presence->attr.read_format = evsel->attr.read_format;
		presence->attr.inherit |= evsel->attr.inherit;
		presence->attr.enable_on_exec |= evsel->attr.enable_on_exec;
	}
	return evlist__open_one(&self->presence, presence, &self->scope, NULL);
}

static struct error *counting__open_event(struct counting *self, struct evsel *evsel)
{
	struct event_scope whole_cpus __cleanup(event_scope__exit) = {};
	struct evlist *evlist = &self->config->evlist;
	struct error *err = NULL;

	cpu_map__add_all(&whole_cpus.cpus, &self->scope.cpus);
	thread_map__add(&whole_cpus.threads, THREAD_ANY, THREAD_ANY);
	if (evsel->attr.type != EVENT_TYPE_TOOL)
		err = evlist__open_one(evlist, evsel,
				       evsel->leader->request.is_uncore ? &whole_cpus : &self->scope,
				       self->log);
	if (err && !errno__is_unsupported_event(err->errnum))
		return err;
	count_set__event(&self->counts, evsel)->is_supported = !err;
	count_set__event(&self->counts, evsel)->is_snapshot = evsel->request.is_snapshot;
	log__error(self->log, LOG_LEVEL_DEBUG, err);

	/* The members of a group can still count where its leader cannot. */
	if (!evsel->fds.nr && evsel->nr_members > 1) {
		size_t nr_members = evsel->nr_members;

		evlist__ungroup_from(evlist, evsel);
		evlist__group(evlist, evsel->index + 1, nr_members - 1);
		for (size_t i = 2; i < nr_members; i++) {
			struct perf_event_attr *member = &evlist__at(evlist, evsel->index + i)->attr;

			member->disabled = member->enable_on_exec = 0;
		}
	}
	return NULL;
}

struct error *counting__open_events(struct counting *self)
{
	self->counts.evlist = &self->config->evlist;
	counting__list_threads(self);
	TRY(evlist__check_cgroups(&self->config->evlist, &self->scope));
	TRY(counting__open_presence(self));
	evlist__for_each(evsel, &self->config->evlist)
		TRY(counting__open_event(self, evsel));
	return NULL;
}

void counting__set_enabled(const struct counting *self, bool enabled)
{
	const struct evlist *lists[] = { &self->presence, &self->config->evlist };
	bool awaits_exec = enabled && self->workload.state == WORKLOAD_HELD;

	/* The presence is on first, and off last. */
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		evlist__for_each(evsel, lists[enabled ? i : !i]) {
			if (evsel__is_leader(evsel) && !(awaits_exec && evsel->attr.enable_on_exec))
				evsel__set_enabled(evsel, enabled);
		}
	}
}

/* Fills `event` with a slot for each descriptor, under its CPU and its tid. */
static struct error *evsel__read(const struct evsel *evsel, struct event_counts *event)
{
	vec__for_each(each, &evsel->fds) {
		/* A pinned event that lost its counter reads as empty, and so as not counted. */
		if (read(each->fd, event_counts__at(event, each->cpu, each->tid), sizeof(struct count)) < 0)
			return error__from_errno(errno, "cannot read the event %s", evsel->name);
	}
	return NULL;
}

static void counting__measure_tool(struct counting *self, const struct evsel *evsel)
{
	struct count_set *counts = &self->counts;
	u64 tool = evsel->attr.config;
	u64 value = tool == TOOL_DURATION_TIME ? counts->elapsed :
		    tool == TOOL_USER_TIME     ? counts->user_time :
						 counts->system_time;
	u64 time = tool == TOOL_DURATION_TIME || counts->has_command_times ? counts->elapsed : 0;

	*event_counts__at(count_set__event(counts, evsel), self->scope.cpus.cpus.at[0], 0) =
		(struct count){ value, time, time };
}

/* CPUs that the user did not ask for are added up. */
static void counting__fold(struct counting *self, const struct evsel *evsel, const struct event_counts *read,
			   struct event_counts *presence)
{
	struct event_counts *event = count_set__event(&self->counts, evsel);
	bool sums_cpus = cpu_map__has(&self->scope.cpus, CPU_ANY);

	vec__for_each(slot, &event->slots)
		slot->count = (struct count){};
	vec__for_each(slot, &read->slots) {
		int thread = thread_map__index(&self->scope.threads, (pid_t)slot->thread);
		struct count count = slot->count;

		count__discount_absence(&count, event_counts__at(presence, slot->cpu, slot->thread));
		count__add(event_counts__at(event, sums_cpus ? CPU_ANY : slot->cpu, max(thread, 0)), &count);
	}
}

struct error *counting__read_events(struct counting *self)
{
	struct count_set read __cleanup(count_set__exit) = {};
	struct event_counts presence __cleanup(event_counts__exit) = {};

	evlist__for_each(evsel, &self->config->evlist)
		TRY(evsel__read(evsel, count_set__event(&read, evsel)));
	evlist__for_each(evsel, &self->presence)
		TRY(evsel__read(evsel, &presence));
	evlist__for_each(evsel, &self->config->evlist) {
		if (evsel->attr.type == EVENT_TYPE_TOOL)
			counting__measure_tool(self, evsel);
		else
			counting__fold(self, evsel, count_set__event(&read, evsel), &presence);
	}
	return NULL;
}

void counting__close_events(struct counting *self)
{
	evlist__for_each(evsel, &self->config->evlist)
		evsel__close(evsel);
	evlist__exit(&self->presence);
	self->presence = (struct evlist){};
}
