// SPDX-License-Identifier: GPL-2.0
#include "util/hist/decay.h"

#include "util/session/compact.h"

/*
 * Scales a row and its measures, of which it may have none, down to the samples that it keeps. What rounding
 * takes from one row, it gives to a later one.
 */
static void thin_out(struct counts *counts, u64_vec *measures, size_t first, size_t end, u32 share_kept,
		     u64 *carry)
{
	u64 scaled = counts->nr_samples * share_kept + *carry, nr_kept = scaled / DECAY_SCALE;
	double nr_before = (double)counts->nr_samples;

	*carry = scaled % DECAY_SCALE;
	if (nr_kept >= counts->nr_samples)
		return;
	*counts = (struct counts){ (u64)((double)counts->period * (double)nr_kept / nr_before), nr_kept };
	for (size_t i = first; i < end; i++)
		measures->at[i] = (u64)((double)measures->at[i] * (double)nr_kept / nr_before);
}

static void event_rows__decay(struct event_rows *event, size_t nr_measures, u32 share_kept, u64 carry)
{
	size_t nr_kept = 0;

	thin_out(&event->hidden, &event->hidden_measures, 0, nr_measures, share_kept, &carry);
	for (size_t id = 0; id < event->rows.nr; id++) {
		struct profile_row row = event->rows.at[id];

		thin_out(&row.counts, &event->measures, id * nr_measures, (id + 1) * nr_measures, share_kept,
			 &carry);
		if (!row.counts.nr_samples)
			continue;
		for (size_t slot = 0; slot < nr_measures; slot++)
			event->measures.at[nr_kept * nr_measures + slot] =
				event->measures.at[id * nr_measures + slot];
		event->rows.at[nr_kept++] = row;
	}
	event->rows.nr = nr_kept;
	event->measures.nr = nr_kept * nr_measures;
	event_rows__reindex(event);
}

void profile__decay(struct profile *profile, u32 share_kept, u64 round)
{
	profile__flush(profile);
	vec__for_each(event, &profile->events)
		event_rows__decay(event, profile->layout.measures.nr, share_kept,
				  hash__u64(round) % DECAY_SCALE);
}

/* The tables that profile__compact() has taken out of the profile. */
struct old_tables {
	struct tuples contexts;
	VEC(struct thread *) threads;
	struct hist_frames hist_frames;
	struct strpool names; /* the machine's, if it has started anew */
};

static void old_tables__exit(struct old_tables *old)
{
	tuples__exit(&old->contexts);
	vec__for_each(thread, &old->threads)
		thread__put(*thread);
	vec__exit(&old->threads);
	hist_frames__exit(&old->hist_frames);
	strpool__exit(&old->names);
}

static u32 copy_context(struct profile *profile, struct machine *machine, struct old_tables *old, u32 id)
{
	vec__for_each(key, &profile->layout.sample_keys) {
		struct cell cell = { .value = tuples__value(&old->contexts, id, (*key)->slot) };

		if ((*key)->field || (*key)->interns_text)
			cell.value = (uintptr_t)strpool__intern(&profile->state.hist_frames.names,
								cell__text(&cell));
		else if ((*key)->is_machines_name &&
			 strpool__intern(&old->names, cell__text(&cell)) == cell__text(&cell))
			cell.value = (uintptr_t)machine__keep_name(machine, cell__text(&cell));
		profile->values[(*key)->slot] = cell.value;
	}
	machine__keep_thread_names(machine, old->threads.at[id]);
	return profile__intern_context(profile, old->threads.at[id]);
}

void profile__compact(struct profile *profile, struct session *session, bool forgets)
{
	struct renumbering renumbering __cleanup(renumbering__exit) = {};
	struct old_tables old __cleanup(old_tables__exit) = {
		.contexts = profile->contexts,
		.threads = { profile->threads.at, profile->threads.nr, profile->threads.cap },
		.hist_frames = profile->state.hist_frames,
	};

	profile__flush(profile);
	profile->contexts = (struct tuples){ .width = old.contexts.width };
	memset(&profile->threads, 0, sizeof(profile->threads));
	memset(profile->cached_threads, 0, sizeof(profile->cached_threads));
	hist_frames__init(&profile->state.hist_frames, &old.hist_frames.setup);
	stack_pattern__forget(&profile->parents);
	stack_pattern__forget(&profile->cuts);
	stack_pattern__forget(&profile->stack_search);

	vec__for_each(event, &profile->events) {
		vec__for_each(row, &event->rows)
			renumbering__keep(&renumbering, profile->frames, row->leaf, row->stack);
	}
	for (int kind = WAIT_BLOCKED; profile->merge.wall && kind < NR_WAIT_KINDS; kind++)
		renumbering__keep(&renumbering, profile->frames, profile->merge.wait_frames[kind],
				  EMPTY_STACK);
	if (forgets)
		session__forget_unused(session, &renumbering, &old.names);
	else
		session__compact(session, &renumbering);

	for (int kind = WAIT_BLOCKED; profile->merge.wall && kind < NR_WAIT_KINDS; kind++)
		profile->merge.wait_frames[kind] = renumbering.frames.at[profile->merge.wait_frames[kind]];
	vec__for_each(event, &profile->events) {
		vec__for_each(row, &event->rows) {
			row->context = copy_context(profile, session->machine, &old, row->context);
			row->leaf = renumbering.frames.at[row->leaf];
			row->stack = renumbering.stacks.at[row->stack];
		}
		event_rows__reindex(event);
	}
}
