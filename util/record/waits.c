// SPDX-License-Identifier: GPL-2.0
#include "util/record/waits.h"

#include "util/data/marks.h"

#define BITS_PER_WORD 64

struct waiter {
	enum {
		WAITER_UNSEEN,
		WAITER_RUNNING,
		WAITER_LEAVING, /* the sample has come, and the switch is next */
		WAITER_BLOCKED,
		WAITER_PREEMPTED,
	} state;
	u64 since;
	bool has_stack;
	struct outbuf sample; /* a whole record */
};

static struct waiter *waits__findnew(struct waits *waits, s32 tid)
{
	struct waiter *waiter = intmap__find(&waits->threads, tid);

	if (!waiter) {
		waiter = xnew(struct waiter);
		intmap__set(&waits->threads, tid, waiter);
	}
	return waiter;
}

static void waiter__delete(struct waiter *waiter)
{
	if (waiter)
		outbuf__exit(&waiter->sample);
	free(waiter);
}

static void waits__keep(const struct waits *waits, struct waiter *waiter, struct sample sample)
{
	sample.evsel = waits->evsel;
	waiter->has_stack = sample.ip;
	waiter->sample.len = 0;
	sample__put_record(&sample, &waiter->sample);
}

static void waits__emit(const struct waits *waits, const struct waiter *waiter, u64 end)
{
	struct sample sample;
	struct record rec;

	if ((waiter->state != WAITER_BLOCKED && waiter->state != WAITER_PREEMPTED) || end <= waiter->since)
		return;
	rec = record__at(waiter->sample.data);
	if (error__discard(sample__parse(&sample, &rec, waits->evsel)))
		return;
	sample.time = end;
	sample.period = end - waiter->since;
	sample.misc |= waiter->state == WAITER_PREEMPTED ? MISC_WAIT_PREEMPTED : 0;
	sample__put_record(&sample, waits->out);
}

/* It counts only if the thread stayed in one wait for all the time that /proc was being read. */
static void waits__note_proc_sample(struct waits *waits, struct waiter *waiter, const struct sample *sample)
{
	u64 start = sample->time - sample->period;

	if (waiter->state == WAITER_UNSEEN) {
		waiter->state = WAITER_BLOCKED;
		waiter->since = start;
	}
	if (waiter->state == WAITER_BLOCKED && waiter->since <= start && !waiter->has_stack)
		waits__keep(waits, waiter, *sample);
}

/*
 * The idle task does not wait, and one that has been reaped has the tid -1. Where events are per CPU, a
 * task's last switches come after its EXIT record.
 */
static bool waits__is_alive(const struct waits *waits, s32 tid)
{
	size_t word = (u32)tid / BITS_PER_WORD;

	return tid > 0 && !(word < waits->exited.nr && (waits->exited.at[word] & BIT(tid % BITS_PER_WORD)));
}

static void waits__set_alive(struct waits *waits, s32 tid, bool is_alive)
{
	if (tid > 0 && waits__is_alive(waits, tid) != is_alive)
		*vec__slot(&waits->exited, tid / BITS_PER_WORD) ^= BIT(tid % BITS_PER_WORD);
}

void waits__note_sample(struct waits *waits, const struct sample *sample)
{
	struct waiter *waiter;

	if (!waits__is_alive(waits, sample->tid))
		return;
	waiter = waits__findnew(waits, sample->tid);
	if (sample__is_from_proc(sample)) {
		waits__note_proc_sample(waits, waiter, sample);
	} else {
		waiter->state = WAITER_LEAVING;
		waits__keep(waits, waiter, *sample);
	}
}

void waits__note_switch(struct waits *waits, const struct switch_record *change, const struct sample *id)
{
	struct waiter *waiter;

	if (!waits__is_alive(waits, id->tid))
		return;
	waiter = waits__findnew(waits, id->tid);
	if (!change->out) {
		waits__emit(waits, waiter, id->time);
		waiter->state = WAITER_RUNNING;
		return;
	}
	if (waiter->state != WAITER_LEAVING)
		waits__keep(waits, waiter,
			    (struct sample){ .cpumode = PERF_RECORD_MISC_USER,
					     .pid = id->pid,
					     .tid = id->tid,
					     .cpu = id->cpu,
					     .id = id->id });
	waiter->state = change->preempted ? WAITER_PREEMPTED : WAITER_BLOCKED;
	waiter->since = id->time;
}

/* A tid lives again when it is reused, and when an exec goes on after an EXIT record, as a set-uid one does.
 */
void waits__note_record(struct waits *waits, const struct record *rec, const struct sample *id)
{
	bool is_exit = rec->type == PERF_RECORD_EXIT;
	struct task_record task;

	if (rec->type == PERF_RECORD_COMM || rec->type == PERF_RECORD_MMAP || rec->type == PERF_RECORD_MMAP2)
		waits__set_alive(waits, id->tid, true);
	if ((!is_exit && rec->type != PERF_RECORD_FORK) || error__discard(task_record__parse(&task, rec)))
		return;
	waits__set_alive(waits, task.tid, !is_exit);
	if (is_exit)
		waiter__delete(intmap__remove(&waits->threads, task.tid));
	else if (waits->counts_from_fork && !task.already_running && waits->evsel->ids.nr)
		waits__note_switch(waits, &(struct switch_record){ .out = true, .preempted = true },
				   &(struct sample){ .pid = task.pid,
						     .tid = task.tid,
						     .cpu = id->cpu,
						     .time = task.time,
						     .id = waits->evsel->ids.at[0] });
}

static void waits__forget(struct waits *waits)
{
	intmap__for_each(entry, &waits->threads)
		waiter__delete(entry->value);
	intmap__exit(&waits->threads);
}

void waits__cut(struct waits *waits, u64 time, bool go_on)
{
	intmap__for_each(entry, &waits->threads) {
		struct waiter *waiter = entry->value;

		waits__emit(waits, waiter, time);
		waiter->since = time;
	}
	if (!go_on)
		waits__forget(waits);
}

void waits__exit(struct waits *waits)
{
	waits__forget(waits);
	vec__exit(&waits->exited);
}
