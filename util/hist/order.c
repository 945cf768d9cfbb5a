// SPDX-License-Identifier: GPL-2.0
/*
 * The order of entries. They are sorted by one criterion at a time, and each run of ties by the next,
 * so that a value is fetched once and names are compared only where the numbers are equal.
 */
#include "util/hist/hists.h"

#define RADIX_BITS 8
#define MIN_RADIX_SORT 64

struct criterion {
	const struct column *column; /* NULL for the depth of the call tree */
	u32 member;
};

struct ranked {
	u64 value;
	const struct hist_entry *entry;
};

struct sorter {
	const struct hists *hists;
	VEC(struct criterion) criteria;
	struct ranked *spare;
	const struct column *key; /* that compare_cells() goes by */
};

static u64 value_of(const struct profile *profile, const struct hist_entry *entry, const struct column *key)
{
	if (key->kind == KEY_OF_SAMPLE)
		return tuples__value(&profile->contexts, entry->context, key->slot);
	if (key->kind == KEY_OF_SITE)
		return tuples__value(&profile->sites.places, profile__site(profile, entry->site)->place,
				     key->slot);
	return (uintptr_t)entry->parent;
}

static struct cell cell_of(const struct profile *profile, const struct hist_entry *entry, u64 value)
{
	return (struct cell){
		.profile = profile,
		.thread = profile->threads.at[entry->context],
		.site = profile__site(profile, entry->site),
		.value = value,
	};
}

struct cell hists__cell(const struct hists *hists, const struct hist_entry *entry, const struct column *key)
{
	return cell_of(hists->profile, entry, value_of(hists->profile, entry, key));
}

/* Lower ranks come first; but a key that has a comparison only tells by this which values are equal. */
static u64 rank_of(const struct hists *hists, struct criterion criterion, const struct hist_entry *entry)
{
	/* Of two that have the same samples below them, the caller comes first. */
	if (!criterion.column)
		return hists->profile->order == CALL_ORDER_CALLER ? ~entry->depth : entry->depth;
	if (column__is_measure(criterion.column))
		return ~criterion.column->measure(&hists__stats(hists, entry)[criterion.member]);
	return value_of(hists->profile, entry, criterion.column);
}

static void sort_by_insertion(struct ranked *items, size_t nr)
{
	for (size_t i = 1; i < nr; i++) {
		for (size_t j = i; j && items[j - 1].value > items[j].value; j--)
			swap(items[j - 1], items[j]);
	}
}

/* Takes a pass only for the bytes in which some values differ. */
static void sort_by_radix(struct ranked *items, size_t nr, struct ranked *spare, u64 differing)
{
	for (int shift = 0; shift < 64; shift += RADIX_BITS) {
		size_t next[BIT(RADIX_BITS) + 1] = {};

		if (!(u8)(differing >> shift))
			continue;
		for (size_t i = 0; i < nr; i++)
			next[(u8)(items[i].value >> shift) + 1]++;
		for (size_t digit = 1; digit < ARRAY_SIZE(next); digit++)
			next[digit] += next[digit - 1];
		for (size_t i = 0; i < nr; i++)
			spare[next[(u8)(items[i].value >> shift)]++] = items[i];
		memcpy(items, spare, nr * sizeof(*items));
	}
}

static int compare_cells(const struct sorter *sorter, const struct ranked *a, const struct ranked *b)
{
	struct cell first, second;

	if (a->value == b->value)
		return 0;
	if (!sorter->key)
		return COMPARE(a->value, b->value);
	first = cell_of(sorter->hists->profile, a->entry, a->value);
	second = cell_of(sorter->hists->profile, b->entry, b->value);
	return sorter->key->compare(&first, &second);
}

static int compare_stably(const void *first, const void *second, void *sorter)
{
	const struct ranked *a = first, *b = second;

	return compare_cells(sorter, a, b) ?: COMPARE(a->entry, b->entry);
}

static void sort_run(struct sorter *sorter, struct ranked *items, size_t nr, size_t level)
{
	const struct column *key;
	u64 differing = 0;

	for (; !differing; level++) {
		if (nr < 2 || level == sorter->criteria.nr)
			return;
		for (size_t i = 0; i < nr; i++) {
			items[i].value = rank_of(sorter->hists, sorter->criteria.at[level], items[i].entry);
			differing |= items[i].value ^ items[0].value;
		}
	}

	key = sorter->criteria.at[level - 1].column;
	key = sorter->key = key && key->compare ? key : NULL;
	if (key)
		qsort_r(items, nr, sizeof(*items), compare_stably, sorter);
	else if (nr < MIN_RADIX_SORT)
		sort_by_insertion(items, nr);
	else
		sort_by_radix(items, nr, sorter->spare, differing);

	for (size_t first = 0, end = 1; first < nr; first = end++) {
		sorter->key = key;
		while (end < nr && !compare_cells(sorter, &items[first], &items[end]))
			end++;
		sort_run(sorter, items + first, end - first, level);
	}
}

static void list_criteria(struct sorter *sorter, const struct column *only_key)
{
	const struct profile *profile = sorter->hists->profile;
	u32 nr_events = sorter->hists->nr_events,
	    leading = min(profile->config->group_sort_index, nr_events - 1);

	vec__for_each(column, &profile->layout.sorted) {
		bool is_measure = column__is_measure(*column);

		if (is_measure || (only_key ? *column == only_key : !(*column)->is_left_out))
			vec__push(&sorter->criteria, (struct criterion){ *column, leading });
		for (u32 member = 0; is_measure && member < nr_events; member++) {
			if (member != leading)
				vec__push(&sorter->criteria, (struct criterion){ *column, member });
		}
		if (*column == layout__find(&profile->layout, "overhead_children"))
			vec__add(&sorter->criteria);
	}
}

void hists__sort(const struct hists *hists, void *items, size_t nr, size_t size,
		 const struct column *only_key)
{
	struct sorter sorter = { .hists = hists };
	struct ranked *ranked __free = NULL;
	u8 *unsorted __free = NULL;

	if (nr < 2)
		return;

	unsorted = xmemdup(items, nr * size);
	ranked = xreallocarray(NULL, nr, 2 * sizeof(*ranked));
	sorter.spare = ranked + nr;
	for (size_t i = 0; i < nr; i++)
		ranked[i].entry = (void *)(unsorted + i * size);

	list_criteria(&sorter, only_key);
	sort_run(&sorter, ranked, nr, 0);
	vec__exit(&sorter.criteria);
	for (size_t i = 0; i < nr; i++)
		memcpy((u8 *)items + i * size, ranked[i].entry, size);
}
