// SPDX-License-Identifier: GPL-2.0
#include "util/session/lbr-stitch.h"

#include "util/unwind/unwind.h"

struct thread_calls {
	VEC(struct perf_branch_entry) calls; /* the innermost first */
	u32 nr_recorded;
	u64 top;
};

/* Where the callers of the sample's oldest call start among the last sample's; 0 if it did not have it. */
static size_t thread_calls__find_callers(const struct thread_calls *last, const struct sample_branches *now,
					 u32 ring_size)
{
	struct perf_branch_entry oldest = sample_branches__entry(now, now->nr - 1);
	size_t at = (last->top - (now->hw_index - (now->nr - 1))) & (ring_size - 1);

	if (at >= last->nr_recorded || last->calls.at[at].from != oldest.from ||
	    last->calls.at[at].to != oldest.to)
		return 0;
	return at + 1;
}

struct sample_branches lbr_stitcher__extend(struct lbr_stitcher *stitcher, const struct sample *sample)
{
	const struct sample_branches *now = &sample->branches;
	struct thread_calls *last = intmap__find(&stitcher->threads, (u32)sample->tid);
	struct thread_calls next = { .nr_recorded = now->nr, .top = now->hw_index };
	size_t callers;

	if (!last) {
		last = xnew(struct thread_calls);
		intmap__set(&stitcher->threads, (u32)sample->tid, last);
	}
	while (stitcher->ring_size < now->nr)
		stitcher->ring_size = stitcher->ring_size * 2 ?: 1;

	for (u32 i = 0; i < now->nr; i++)
		vec__push(&next.calls, sample_branches__entry(now, i));
	callers = thread_calls__find_callers(last, now, stitcher->ring_size);
	for (size_t i = callers; callers && i < last->calls.nr && next.calls.nr < UNWIND_MAX_FRAMES; i++)
		vec__push(&next.calls, last->calls.at[i]);
	vec__exit(&last->calls);
	*last = next;
	return (struct sample_branches){ .entries = (const u8 *)last->calls.at, .nr = last->calls.nr };
}

void lbr_stitcher__exit(struct lbr_stitcher *stitcher)
{
	intmap__for_each(entry, &stitcher->threads) {
		vec__exit(&((struct thread_calls *)entry->value)->calls);
		free(entry->value);
	}
	intmap__exit(&stitcher->threads);
}

struct error *evlist__check_lbr_stitching(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel__has_lbr_stack(evsel) &&
		    (evsel->attr.branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX))
			return NULL;
	}
	return error__hint(error__new("--stitch-lbr needs the call stacks of the LBR, with their index"),
			   "Record with --call-graph lbr, on Linux 5.7 or later.");
}
