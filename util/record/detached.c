// SPDX-License-Identifier: GPL-2.0
#include "util/record/detached.h"

#include <stdio.h>

#include "lib/escape.h"
#include "util/data/sideband.h"
#include "util/data/thread-map-read.h"

/* The latest time of each, for one pid. */
struct process_life {
	u64 exec_time, map_time, exit_time;
	char comm[THREAD_COMM_SIZE];
};

static struct process_life *detachments__life(struct detachments *self, s32 pid)
{
	struct process_life *life = intmap__find(&self->lives, (u32)pid);

	if (!life)
		intmap__set(&self->lives, (u32)pid, life = xnew(struct process_life));
	return life;
}

void detachments__note(struct detachments *self, const struct evlist *evlist, const struct record *rec)
{
	struct cursor body = record__body(rec);
	const struct evsel *evsel;
	struct process_life *life;
	struct comm_record comm;
	u64 time;

	if (rec->type != PERF_RECORD_COMM && rec->type != PERF_RECORD_MMAP2 && rec->type != PERF_RECORD_EXIT)
		return;
	evsel = evlist__event_of(evlist, rec);
	time = evsel ? record__time(rec, evsel) : 0;
	life = detachments__life(self, (s32)cursor__u32(&body)); /* all three start with the pid */
	if (rec->type == PERF_RECORD_MMAP2) {
		life->map_time = max(life->map_time, time);
	} else if (rec->type == PERF_RECORD_EXIT) {
		life->exit_time = max(life->exit_time, time);
	} else if (!error__discard(comm_record__parse(&comm, rec)) && comm.exec && time > life->exec_time) {
		life->exec_time = time;
		snprintf(life->comm, sizeof(life->comm), "%s", comm.comm);
	}
}

void detachments__report(const struct detachments *self, struct log *log)
{
	const struct process_life *first = NULL;
	char *name __free = NULL, *others __free = NULL;
	size_t nr = 0;

	intmap__for_each(entry, &self->lives) {
		const struct process_life *life = entry->value;

		if (life->map_time >= life->exec_time || life->exit_time < life->exec_time)
			continue;
		nr++;
		if (!first || life->exec_time < first->exec_time)
			first = life;
	}
	if (!first)
		return;
	name = escape__dup(first->comm);
	others = nr > 1 ? xasprintf(", nor of %zu more such process%s", nr - 1, nr > 2 ? "es" : "") : NULL;
	log__error(
		log, LOG_LEVEL_WARNING,
		error__hint(error__new("nothing was recorded of '%s' and its children%s", name, others ?: ""),
			    DETACHMENT_HINT "\nA process that dies within its exec looks the same."));
}

void detachments__exit(struct detachments *self)
{
	intmap__for_each(entry, &self->lives)
		free(entry->value);
	intmap__exit(&self->lives);
}
