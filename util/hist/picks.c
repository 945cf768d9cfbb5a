// SPDX-License-Identifier: GPL-2.0
/* Each sample draws a lot, and the lowest lots win. So an entry's winners are among those of its groups. */
#include "util/hist/picks.h"

#include "util/hist/hists.h"

static u32 pick__lot(const struct pick *pick)
{
	return hash__pair(pick->time, (u32)pick->tid);
}

static void pick_vec__offer(pick_vec *winners, struct pick pick, u32 nr_wanted)
{
	struct pick *highest = &pick;

	if (winners->nr < nr_wanted) {
		vec__push(winners, pick);
		return;
	}
	vec__for_each(winner, winners) {
		if (pick__lot(winner) > pick__lot(highest))
			highest = winner;
	}
	*highest = pick;
}

void picks__offer(struct picks *picks, struct pick pick, u32 nr_wanted)
{
	u64 key = ((u64)pick.context << 32 | pick.leaf) ^ (u64)pick.event << 56;
	pick_vec *group = intmap__findnew(&picks->groups, key, sizeof(*group));

	pick_vec__offer(group, pick, nr_wanted);
}

void picks__exit(struct picks *picks)
{
	intmap__delete_items(&picks->groups, vec__exit);
}

static int pick__compare_times(const void *left, const void *right)
{
	const struct pick *a = left, *b = right;

	return (a->time > b->time) - (a->time < b->time);
}

void hists__list_picks(const struct hists *hists, const struct hist_entry *entry, pick_vec *list)
{
	struct profile *profile = hists->profile;
	struct hist_frames *table = &profile->state.hist_frames;

	intmap__for_each(group, &profile->picks.groups) {
		vec__for_each(pick, (pick_vec *)group->value) {
			u32 own = hist_frames__expand(table, pick->leaf).own;

			if (pick->event - hists->first_event < hists->nr_events &&
			    pick->context == entry->context &&
			    table->ids.at[own].key_values == entry->key_values)
				pick_vec__offer(list, *pick, profile->config->nr_picks);
		}
	}
	vec__sort(list, pick__compare_times);
}
