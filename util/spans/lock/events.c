// SPDX-License-Identifier: GPL-2.0
/* Pairs the tracepoints of contention in a recording. */
#include "util/spans/lock/locks.h"

enum { FIELD_ADDRESS, FIELD_FLAGS };

struct open_wait {
	u64 address, start;
	u32 flags, stack;
};

/* An interrupt may wait within a thread's wait, and a sleeping lock has a spinlock within it. */
typedef VEC(struct open_wait) open_wait_vec;

struct lock_reader {
	struct span_tool tool;
	struct lock_table *tables;
	size_t nr_tables;
	struct intmap threads; /* to an open_wait_vec */
};

/* Every CPU's idle task has the id 0. */
static open_wait_vec *lock_reader__waits(struct lock_reader *reader, const struct sample *sample)
{
	return intmap__findnew(&reader->threads, sample->tid ? (u32)sample->tid : ~(u64)(u32)sample->cpu,
			       sizeof(open_wait_vec));
}

static struct open_wait *find_wait(const open_wait_vec *waits, u64 address)
{
	vec__for_each(wait, waits) {
		if (wait->address == address)
			return wait;
	}
	return NULL;
}

/* A mutex starts again when it goes from spinning to sleeping, and back. */
static void take_begin(struct span_tool *tool, const struct span_sample *sample)
{
	struct lock_reader *reader = container_of(tool, struct lock_reader, tool);
	struct open_wait fresh = { span_sample__number(sample, FIELD_ADDRESS), sample->sample->time,
				   span_sample__number(sample, FIELD_FLAGS), sample->resolved->stack };
	open_wait_vec *waits = lock_reader__waits(reader, sample->sample);
	struct open_wait *old = find_wait(waits, fresh.address);

	if (!old) {
		vec__push(waits, fresh);
	} else if (!(fresh.flags & LOCK_MUTEX)) {
		reader->tables->nr_unpaired++;
		*old = fresh;
	}
}

static void take_end(struct span_tool *tool, const struct span_sample *sample)
{
	struct lock_reader *reader = container_of(tool, struct lock_reader, tool);
	open_wait_vec *waits = lock_reader__waits(reader, sample->sample);
	struct open_wait *wait = find_wait(waits, span_sample__number(sample, FIELD_ADDRESS));
	struct lock_waits one = { .tid = sample->sample->tid, .comm = sample->resolved->task->comm };

	if (!wait)
		return;
	one.address = wait->address;
	one.flags = wait->flags;
	one.stack = wait->stack;
	span_sum__add(&one.sum, sample->sample->time - min(wait->start, sample->sample->time));
	for (size_t i = 0; i < reader->nr_tables; i++)
		lock_table__add(&reader->tables[i], &one);
	*wait = waits->at[--waits->nr];
}

/* After a loss, an end could be that of a later wait whose start is missing. */
static struct error *lock_reader__take_record(struct tool *tool, const struct record *rec,
					      const struct sample *id __maybe_unused)
{
	struct lock_reader *reader = container_of(tool, struct lock_reader, tool.tool);

	if (rec->type != PERF_RECORD_LOST)
		return NULL;
	intmap__for_each(entry, &reader->threads) {
		reader->tables->nr_unpaired += ((open_wait_vec *)entry->value)->nr;
		((open_wait_vec *)entry->value)->nr = 0;
	}
	return NULL;
}

static const struct span_handler handlers[] = {
	{ "lock:contention_begin", take_begin, { "lock_addr", "flags" } },
	{ "lock:contention_end", take_end, { "lock_addr" } },
	{},
};

struct error *lock_tables__read(struct lock_table *tables, size_t nr)
{
	struct lock_reader reader = { .tables = tables, .nr_tables = nr };
	const struct lock_config *config = tables->config;
	struct error *err;

	span_tool__init(&reader.tool, handlers);
	reader.tool.tool.record = lock_reader__take_record;
	reader.tool.tool.may_lag = true;
	reader.tool.tool.wants_stacks = config->grouping == BY_CALLER || config->functions.nr;
	reader.tool.tool.ignores_leaf = !reader.tool.tool.wants_stacks;
	err = span_tool__read(&reader.tool, tables->session, "perf lock record");
	intmap__delete_items(&reader.threads, vec__exit);
	span_tool__exit(&reader.tool);
	if (tables->nr_unpaired)
		log__warning(tables->session->log, "%" PRIu64 " waits are left out: their ends were lost",
			     tables->nr_unpaired);
	return err;
}
