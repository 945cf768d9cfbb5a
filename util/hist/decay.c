// SPDX-License-Identifier: GPL-2.0
#include "util/hist/decay.h"

#include "util/session/compact.h"

/* What rounding takes from one row, it gives to a later one. */
static void thin_out(struct counts *counts, u32 share_kept, u64 *carry)
{
	u64 scaled = counts->nr_samples * share_kept + *carry, nr_kept = scaled / DECAY_SCALE;

	*carry = scaled % DECAY_SCALE;
	if (nr_kept < counts->nr_samples)
		*counts = (struct counts){
			(u64)((double)counts->period * (double)nr_kept / (double)counts->nr_samples), nr_kept
		};
}

static void profile__index_rows(struct profile *profile, struct tally *tally)
{
	const struct tuples *contexts = &profile->contexts;

	hashidx__exit(&tally->index);
	tally->index = (struct hashidx){};
	vec__for_each(row, &tally->rows) {
		for (u32 slot = 0; slot < contexts->width; slot++)
			profile->values[slot] = tuples__value(contexts, row->context, slot);
		hashidx__add(&tally->index,
			     tuples__hash(contexts, (u64)row->leaf << 32 | row->stack, profile->values),
			     row - tally->rows.at);
	}
}

void profile__decay(struct profile *profile, u32 share_kept, u64 round)
{
	vec__for_each(tally, &profile->tallies) {
		u64 carry = hash__u64(round) % DECAY_SCALE;
		size_t nr_kept = 0;

		thin_out(&tally->hidden, share_kept, &carry);
		vec__for_each(row, &tally->rows) {
			thin_out(&row->counts, share_kept, &carry);
			if (row->counts.nr_samples)
				tally->rows.at[nr_kept++] = *row;
		}
		tally->rows.nr = nr_kept;
		profile__index_rows(profile, tally);
	}
}

/* The tables that profile__compact() has taken out of the profile. */
struct leftovers {
	struct tuples contexts;
	VEC(struct thread *) threads;
	struct sites sites;
};

static void leftovers__exit(struct leftovers *old)
{
	tuples__exit(&old->contexts);
	vec__for_each(thread, &old->threads)
		thread__put(*thread);
	vec__exit(&old->threads);
	sites__exit(&old->sites);
}

static u32 copy_context(struct profile *profile, const struct leftovers *old, u32 id)
{
	u32 context;

	vec__for_each(key, &profile->layout.sample_keys) {
		struct cell cell = { .value = tuples__value(&old->contexts, id, (*key)->slot) };

		if ((*key)->field || (*key)->interns_text)
			cell.value = (uintptr_t)strpool__intern(&profile->sites.names, cell__text(&cell));
		profile->values[(*key)->slot] = cell.value;
	}
	context = tuples__id(&profile->contexts, profile->values);
	if (context == profile->threads.nr)
		vec__push(&profile->threads, thread__get(old->threads.at[id]));
	return context;
}

void profile__compact(struct profile *profile, struct session *session)
{
	struct renumbering renumbering __cleanup(renumbering__exit) = {};
	struct leftovers old __cleanup(leftovers__exit) = {
		.contexts = profile->contexts,
		.threads = { profile->threads.at, profile->threads.nr, profile->threads.cap },
		.sites = profile->sites,
	};

	profile->contexts = (struct tuples){ .width = old.contexts.width };
	memset(&profile->threads, 0, sizeof(profile->threads));
	sites__init(&profile->sites, profile->layout.site_keys.nr);
	stack_pattern__forget(&profile->parents);
	stack_pattern__forget(&profile->cuts);

	vec__for_each(tally, &profile->tallies) {
		vec__for_each(row, &tally->rows)
			renumbering__keep(&renumbering, profile->frames, row->leaf, row->stack);
	}
	session__compact(session, &renumbering);

	vec__for_each(tally, &profile->tallies) {
		vec__for_each(row, &tally->rows) {
			row->context = copy_context(profile, &old, row->context);
			row->leaf = renumbering.frames.at[row->leaf];
			row->stack = renumbering.stacks.at[row->stack];
		}
		profile__index_rows(profile, tally);
	}
}
