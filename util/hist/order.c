// SPDX-License-Identifier: GPL-2.0
/* The order of entries. */
#include "util/hist/hists.h"

struct cell hists__cell(const struct hists *hists, const struct hist_entry *entry, const struct column *key)
{
	const struct profile *profile = hists->profile;
	struct cell cell = {
		.profile = profile,
		.thread = profile->threads.at[entry->context],
		.site = profile__site(profile, entry->site),
		.value = (uintptr_t)entry->parent,
	};

	if (key->kind == KEY_OF_SAMPLE)
		cell.value = tuples__value(&profile->contexts, entry->context, key->slot);
	else if (key->kind == KEY_OF_SITE)
		cell.value = tuples__value(&profile->sites.places, cell.site->place, key->slot);
	return cell;
}

static int compare_measures(const struct hists *hists, const struct column *column, const struct hist_stats *a,
			    const struct hist_stats *b)
{
	u32 first = min(hists->profile->config->group_sort_index, hists->nr_events - 1);
	int order = COMPARE(column->measure(&b[first]), column->measure(&a[first]));

	for (u32 member = 0; !order && hists->nr_events > 1 && member < hists->nr_events; member++)
		order = COMPARE(column->measure(&b[member]), column->measure(&a[member]));
	return order;
}

int hists__compare(const struct hists *hists, const struct column *column, const struct hist_entry *a,
		   const struct hist_entry *b)
{
	struct cell first, second;

	if (column__is_measure(column))
		return compare_measures(hists, column, hists__stats(hists, a), hists__stats(hists, b));

	first = hists__cell(hists, a, column);
	second = hists__cell(hists, b, column);
	if (first.value == second.value)
		return 0;
	return column->compare ? column->compare(&first, &second) : COMPARE(first.value, second.value);
}

struct ordering {
	const struct hists *hists;
	const struct column *children;
};

static int compare_entries(const void *first, const void *second, void *context)
{
	const struct ordering *ordering = context;
	const struct profile *profile = ordering->hists->profile;
	const struct hist_entry *a = first, *b = second;

	vec__for_each(column, &profile->layout.sorted) {
		int order = hists__compare(ordering->hists, *column, a, b);

		/* Of two that have the same samples below them, the caller comes first. */
		if (!order && *column == ordering->children)
			order = profile->order == CALL_ORDER_CALLER ? COMPARE(b->depth, a->depth) :
								      COMPARE(a->depth, b->depth);
		if (order)
			return order;
	}
	return COMPARE(a->id, b->id);
}

void hists__sort(struct hists *hists)
{
	struct ordering ordering = { hists, layout__find(&hists->profile->layout, "overhead_children") };

	if (hists->entries.nr)
		qsort_r(hists->entries.at, hists->entries.nr, sizeof(*hists->entries.at), compare_entries, &ordering);
}
