// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel can put off walking a user stack until the task returns to user space. Its samples then
 * end with a cookie, and wait here for the record that has the same one.
 */
#include "util/session/state.h"

/* A task that stays in the kernel for this many samples has them delivered without their user part. */
#define MAX_WAITING 65536

struct deferred_sample {
	struct record rec; /* a copy */
	struct evsel *evsel;
	struct task_view task; /* owns its thread, and maps that still follow the process */
};

struct waiting_task {
	u64 cookie;
	VEC(struct deferred_sample) samples;
};

bool sample__awaits_callchain(const struct sample *sample)
{
	const struct sample_words *chain = &sample->callchain;

	return chain->nr >= 2 && load_u64(chain->data, chain->nr - 2) == KERNEL_CONTEXT_USER_DEFERRED;
}

static struct error *deferred_sample__pass(const struct deferred_sample *waiting, struct session *session,
					   struct deferred_callchain user_callchain)
{
	struct batch_item item = { .task = &waiting->task,
				   .user_callchain = user_callchain,
				   .sampled = waiting->evsel,
				   .rec = waiting->rec };

	TRY(sample__parse(&item.sample, &item.rec, waiting->evsel));
	session->stats.nr_never_completed += !user_callchain.words.data;
	return session__pass_sample(session, &item);
}

/* Frees the task. Its samples are passed on first, if `passes` is set. */
static struct error *waiting_task__release(struct waiting_task *task, struct session *session, bool passes,
					   struct deferred_callchain user_callchain)
{
	struct error *err = NULL;

	vec__for_each(waiting, &task->samples) {
		if (passes && !err)
			err = deferred_sample__pass(waiting, session, user_callchain);
		chunk__put(waiting->rec.chunk);
		task_view__exit(&waiting->task);
	}
	vec__exit(&task->samples);
	free(task);
	return err;
}

struct error *session__defer_sample(struct session *session, const struct batch_item *item)
{
	const struct sample *sample = &item->sample;
	struct deferred_sample waiting = { record__copy(&item->rec), sample->evsel, *item->task };
	u64 cookie = load_u64(sample->callchain.data, sample->callchain.nr - 1);
	struct intmap *tasks = &session->state->deferred;
	u32 tid = sample->tid;
	struct waiting_task *task = intmap__find(tasks, tid), *earlier = NULL;

	/* A new cookie means that the record for the last one was lost. */
	if (task && (task->cookie != cookie || task->samples.nr == MAX_WAITING))
		earlier = take(task);
	if (!task) {
		task = xnew(struct waiting_task);
		task->cookie = cookie;
		intmap__set(tasks, tid, task);
	}

	thread__get(waiting.task.thread);
	maps__get(waiting.task.maps);
	vec__push(&task->samples, waiting);
	return earlier ? waiting_task__release(earlier, session, true, (struct deferred_callchain){}) : NULL;
}

struct error *session__complete_deferred(struct session *session, const struct record *rec, s32 tid)
{
	struct waiting_task *task = intmap__find(&session->state->deferred, (u32)tid);
	struct deferred_record deferred;
	struct error *damage = deferred_record__parse(&deferred, rec);

	if (damage)
		session__skip_damaged(session, damage);
	if (damage || !task || task->cookie != deferred.cookie)
		return NULL;

	/* The user stack is walked on the way out of the kernel, with the mappings of that moment. */
	intmap__remove(&session->state->deferred, (u32)tid);
	vec__for_each(waiting, &task->samples) {
		maps__put(waiting->task.maps);
		waiting->task.maps = maps__get(waiting->task.thread->maps);
	}
	return waiting_task__release(task, session, true,
				     (struct deferred_callchain){ deferred.callchain, rec->chunk });
}

static int waiting_task__compare(const void *left, const void *right)
{
	const struct waiting_task *const *a = left, *const *b = right;

	return COMPARE((*a)->samples.at[0].task.serial, (*b)->samples.at[0].task.serial);
}

struct error *session__flush_deferred(struct session *session)
{
	VEC(struct waiting_task *) tasks __cleanup(vec__exit) = {};
	struct error *err = NULL;

	intmap__for_each(entry, &session->state->deferred)
		vec__push(&tasks, entry->value);
	intmap__exit(&session->state->deferred);

	vec__sort(&tasks, waiting_task__compare);
	vec__for_each(task, &tasks)
		err = error__first(err, waiting_task__release(*task, session, session->state->tool && !err,
							      (struct deferred_callchain){}));
	return err;
}
