// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel can put off walking a user stack until the task returns to user space. Its samples then
 * end with a cookie, and wait here for the record that has the same one.
 */
#include "util/session/state.h"

/* A task that stays in the kernel for this many samples has them delivered without their user part. */
#define MAX_WAITING 65536

struct deferred_sample {
	struct record rec; /* owns a copy of its bytes */
	struct evsel *evsel;
	struct sample_context context; /* owns its thread and maps */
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

static struct error *deferred_sample__deliver(struct deferred_sample *waiting, struct session *session,
					      struct tool *tool, struct sample_words user_callchain)
{
	struct sample sample;

	TRY(sample__parse(&sample, &waiting->rec, waiting->evsel));
	waiting->context.user_callchain = user_callchain;
	session->stats.nr_never_completed += !user_callchain.data;
	return session__resolve_sample(session, tool, &waiting->rec, &sample, &waiting->context);
}

/* Frees the task. Its samples are delivered first, if there is a tool. */
static struct error *waiting_task__release(struct waiting_task *task, struct session *session,
					   struct tool *tool, struct sample_words user_callchain)
{
	struct error *err = NULL;

	vec__for_each(waiting, &task->samples) {
		if (tool && !err)
			err = deferred_sample__deliver(waiting, session, tool, user_callchain);
		free((u8 *)waiting->rec.data);
		thread__put(waiting->context.thread);
		maps__put(waiting->context.maps);
	}
	vec__exit(&task->samples);
	free(task);
	return err;
}

struct error *session__defer_sample(struct session *session, struct tool *tool, const struct record *rec,
				    const struct sample *sample, const struct sample_context *context)
{
	u64 cookie = load_u64(sample->callchain.data, sample->callchain.nr - 1);
	struct intmap *tasks = &session->state->deferred;
	struct waiting_task *task = intmap__find(tasks, (u32)sample->tid);
	struct deferred_sample waiting = { .rec = *rec, .evsel = sample->evsel, .context = *context };

	/* A new cookie means that the record for the last one was lost. */
	if (task && (task->cookie != cookie || task->samples.nr == MAX_WAITING)) {
		intmap__remove(tasks, (u32)sample->tid);
		TRY(waiting_task__release(take(task), session, tool, (struct sample_words){}));
	}
	if (!task) {
		task = xnew(struct waiting_task);
		task->cookie = cookie;
		intmap__set(tasks, (u32)sample->tid, task);
	}

	/* The user stack is walked on the way out of the kernel, with the mappings of that moment. */
	waiting.rec.data = xmemdup(rec->data, rec->size);
	waiting.rec.chunk = NULL;
	thread__get(context->thread);
	maps__get(context->maps);
	vec__push(&task->samples, waiting);
	return NULL;
}

struct error *session__complete_deferred(struct session *session, struct tool *tool, const struct record *rec,
					 s32 tid)
{
	struct waiting_task *task = intmap__find(&session->state->deferred, (u32)tid);
	struct deferred_record deferred;
	struct error *damage = deferred_record__parse(&deferred, rec);

	if (damage)
		session__skip_damaged(session, damage);
	if (damage || !task || task->cookie != deferred.cookie)
		return NULL;

	intmap__remove(&session->state->deferred, (u32)tid);
	vec__for_each(waiting, &task->samples) {
		maps__put(waiting->context.maps);
		waiting->context.maps = maps__get(waiting->context.thread->maps);
	}
	return waiting_task__release(task, session, tool, deferred.callchain);
}

static int waiting_task__compare(const void *left, const void *right)
{
	const struct waiting_task *const *a = left, *const *b = right;

	return COMPARE((*a)->samples.at[0].context.thread->serial,
		       (*b)->samples.at[0].context.thread->serial);
}

struct error *session__flush_deferred(struct session *session, struct tool *tool)
{
	VEC(struct waiting_task *) tasks __cleanup(vec__exit) = {};
	struct error *err = NULL;

	intmap__for_each(entry, &session->state->deferred)
		vec__push(&tasks, entry->value);
	intmap__exit(&session->state->deferred);

	vec__sort(&tasks, waiting_task__compare);
	vec__for_each(task, &tasks)
		err = error__first(err, waiting_task__release(*task, session, err ? NULL : tool,
							      (struct sample_words){}));
	return err;
}
