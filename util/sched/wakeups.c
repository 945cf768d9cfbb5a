// SPDX-License-Identifier: GPL-2.0
#include "util/sched/wakeups.h"

#include "util/data/marks.h"

/* A wakeup can come while its task is still on the way off its CPU. */
#define EARLY_WAKEUP_NSEC (200 * NSEC_PER_USEC)

struct error *wakeups__init(struct wakeups *wakeups, const struct evlist *evlist, const char *option)
{
	bool has_waits = false;

	wakeups->decoder.keeps_copies = true;
	sched_decoder__learn(&wakeups->decoder, evlist);
	evlist__for_each(evsel, evlist)
		has_waits |= evsel__is_off_cpu(evsel);
	if (has_waits && wakeups->decoder.has[SCHED_EVENT_WAKING])
		return NULL;
	return error__hint(error__new("%s needs waits and wakeups, and the recording lacks the %s", option,
				      has_waits ? "wakeups" : "waits"),
			   "Record with --critical-path.");
}

void wakeups__exit(struct wakeups *wakeups)
{
	intmap__delete_items(&wakeups->pending, NULL);
	intmap__exit(&wakeups->local_tids);
	vec__exit(&wakeups->packets);
	sched_decoder__exit(&wakeups->decoder);
}

static s32 wakeups__local_tid(const struct wakeups *wakeups, s32 tid)
{
	return (s32)(intptr_t)intmap__find(&wakeups->local_tids, (u32)tid) ?: tid;
}

/* A recorded task's wakeup comes twice, once without its stack. */
static void wakeups__add(struct wakeups *wakeups, s32 tid, struct wakeup wakeup)
{
	const struct wakeup *known = intmap__find(&wakeups->pending, (u32)tid);

	if (known && known->waker == wakeup.waker && wakeup.stack == EMPTY_STACK &&
	    wakeup.time - known->time < EARLY_WAKEUP_NSEC)
		return;
	free(intmap__set(&wakeups->pending, (u32)tid, xmemdup(&wakeup, sizeof(wakeup))));
}

bool wakeups__note(struct wakeups *wakeups, const struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;
	struct sched_packet *packet;
	struct sched_event event;
	struct wakeup wakeup;

	if (sample->evsel->index >= wakeups->decoder.formats.nr ||
	    !sched_decoder__decode(&wakeups->decoder, sample, &event))
		return false;
	if (sample->tid > 0 && sample->tid != event.current)
		intmap__set(&wakeups->local_tids, (u32)event.current, (void *)(intptr_t)sample->tid);

	packet = vec__slot(&wakeups->packets, (u16)sample->cpu);
	if (event.kind == SCHED_EVENT_PACKET)
		sched_packet__note(packet, &event, sample->time);
	if (event.kind != SCHED_EVENT_WAKING)
		return true;

	wakeup = (struct wakeup){ sample->time,
				  sched_event__waker(&event, resolved->task->comm, packet, sample->time),
				  resolved->task->comm, resolved->stack };
	if (wakeup.waker && wakeup.waker != event.task.tid) {
		wakeup.waker = wakeups__local_tid(wakeups, wakeup.waker);
		wakeups__add(wakeups, wakeups__local_tid(wakeups, event.task.tid), wakeup);
	}
	return true;
}

bool wakeups__take(struct wakeups *wakeups, const struct sample *wait, struct wakeup *found)
{
	struct wakeup *wakeup __free = intmap__remove(&wakeups->pending, (u32)wait->tid);

	if (!wakeup || sample__was_preempted(wait) || wakeup->time > wait->time ||
	    wait->time - wakeup->time > wait->period + EARLY_WAKEUP_NSEC)
		return false;
	*found = *wakeup;
	return true;
}
