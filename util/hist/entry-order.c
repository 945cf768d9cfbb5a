// SPDX-License-Identifier: GPL-2.0
/*
 * The order of entries. They are sorted by one criterion at a time, and each run of ties by the next,
 * so that a value is fetched once and names are compared only where the numbers are equal.
 */
#include "lib/parallel.h"
#include "util/hist/hists.h"

#define RADIX_BITS 8
#define MIN_RADIX_SORT 64
#define MIN_TO_ABBREVIATE 4

/* In a table of so many entries, the runs of ties that are short enough are sorted on all the cores. */
#define MIN_ENTRIES_FOR_THREADS 4096
#define MIN_NR_SHARED_RUNS 8

struct criterion {
	const struct column *column; /* NULL for the depth of the call tree */
	u32 member;
};

struct ranked {
	u64 value;
	const struct hist_entry *entry;
};

/* Entries that are tied in all the criteria before `level`. */
struct tied_run {
	struct ranked *items;
	size_t nr, level;
};

typedef VEC(struct tied_run) tied_run_vec;

struct sorter {
	const struct hists *hists;
	VEC(struct criterion) criteria;
	struct ranked *items, *spare; /* two arrays of one length */

	/* Runs of up to so many entries are left for later. */
	size_t longest_deferred;
	tied_run_vec *deferred;
};

/* Lower ranks come first; but a key that has a comparison only tells by this which values are equal. */
static u64 rank_of(const struct hists *hists, struct criterion criterion, const struct hist_entry *entry)
{
	/* Of two that have the same samples below them, the caller comes first. */
	if (!criterion.column)
		return hists->profile->order == CALL_ORDER_CALLER ? ~entry->depth : entry->depth;
	if (column__is_measure(criterion.column))
		return ~hists__number(hists, entry, criterion.column, criterion.member);
	return hists__key_value(hists, entry, criterion.column);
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

static void sort_by_value(const struct sorter *sorter, struct ranked *items, size_t nr)
{
	u64 differing = 0;

	if (nr < MIN_RADIX_SORT) {
		sort_by_insertion(items, nr);
		return;
	}
	for (size_t i = 0; i < nr; i++)
		differing |= items[i].value ^ items[0].value;
	sort_by_radix(items, nr, sorter->spare + (items - sorter->items), differing);
}

/* Where the run of equal values ends that starts at `first`. */
static size_t end_of_equals(const struct ranked *items, size_t first, size_t nr)
{
	size_t end = first + 1;

	while (end < nr && items[end].value == items[first].value)
		end++;
	return end;
}

/* Gives each item its rank by one criterion, and returns whether any two differ. */
static bool rank_items(const struct sorter *sorter, struct ranked *items, size_t nr, size_t level)
{
	u64 differing = 0;

	for (size_t i = 0; i < nr; i++) {
		if (i + HISTS_PREFETCH_DISTANCE < nr)
			prefetch(items[i + HISTS_PREFETCH_DISTANCE].entry, 0, 1);
		items[i].value = rank_of(sorter->hists, sorter->criteria.at[level], items[i].entry);
		differing |= items[i].value ^ items[0].value;
	}
	return differing;
}

struct cell_comparison {
	const struct hists *hists;
	const struct column *key;
};

static int compare_cells(const struct cell_comparison *by, const struct ranked *a, const struct ranked *b)
{
	struct cell first, second;

	if (a->value == b->value)
		return 0;
	first = hists__cell(by->hists, a->entry, by->key);
	second = hists__cell(by->hists, b->entry, by->key);
	return by->key->compare(&first, &second);
}

static int compare_stably(const void *first, const void *second, void *by)
{
	const struct ranked *a = first, *b = second;

	return compare_cells(by, a, b) ?: COMPARE(a->entry, b->entry);
}

static void sort_run(const struct sorter *sorter, struct ranked *items, size_t nr, size_t level);

static void sort_by_comparison(const struct sorter *sorter, struct ranked *items, size_t nr, size_t level)
{
	struct cell_comparison by = { sorter->hists, sorter->criteria.at[level].column };

	if (rank_items(sorter, items, nr, level))
		qsort_r(items, nr, sizeof(*items), compare_stably, &by);
	for (size_t first = 0, end = 1; first < nr; first = end++) {
		while (end < nr && !compare_cells(&by, &items[first], &items[end]))
			end++;
		sort_run(sorter, items + first, end - first, level + 1);
	}
}

/* Comparisons are slow, and reach all over memory. Most of them are spared by sorting abbreviations first. */
static void sort_by_key(const struct sorter *sorter, struct ranked *items, size_t nr, size_t level)
{
	const struct column *key = sorter->criteria.at[level].column;

	if (!key->abbreviate || nr < MIN_TO_ABBREVIATE) {
		sort_by_comparison(sorter, items, nr, level);
		return;
	}
	for (size_t i = 0; i < nr; i++) {
		struct cell cell = hists__cell(sorter->hists, items[i].entry, key);

		if (i + HISTS_PREFETCH_DISTANCE < nr)
			hists__prefetch(sorter->hists, items[i + HISTS_PREFETCH_DISTANCE].entry);
		items[i].value = key->abbreviate(&cell);
	}
	sort_by_value(sorter, items, nr);
	for (size_t first = 0, end; first < nr; first = end) {
		end = end_of_equals(items, first, nr);
		if (end - first > 1)
			sort_by_comparison(sorter, items + first, end - first, level);
	}
}

/* Sorts items that are tied in all the criteria before `level`. */
static void sort_run(const struct sorter *sorter, struct ranked *items, size_t nr, size_t level)
{
	const struct column *column;

	if (nr > 1 && nr <= sorter->longest_deferred) {
		vec__push(sorter->deferred, (struct tied_run){ items, nr, level });
		return;
	}
	for (;; level++) {
		if (nr < 2 || level == sorter->criteria.nr)
			return;
		if (rank_items(sorter, items, nr, level))
			break;
	}

	column = sorter->criteria.at[level].column;
	if (column && column->compare) {
		sort_by_key(sorter, items, nr, level);
		return;
	}
	sort_by_value(sorter, items, nr);
	for (size_t first = 0, end; first < nr; first = end) {
		end = end_of_equals(items, first, nr);
		sort_run(sorter, items + first, end - first, level + 1);
	}
}

static void sort_deferred_run(void *context, size_t index)
{
	const struct sorter *sorter = context;
	const struct tied_run *run = &sorter->deferred->at[index];

	sort_run(sorter, run->items, run->nr, run->level);
}

static void sort_all(struct sorter sorter, size_t nr)
{
	tied_run_vec deferred __cleanup(vec__exit) = {};

	sorter.deferred = &deferred;
	sorter.longest_deferred = nr >= MIN_ENTRIES_FOR_THREADS ? nr / MIN_NR_SHARED_RUNS : 0;
	sort_run(&sorter, sorter.items, nr, 0);
	sorter.longest_deferred = 0;
	if (deferred.nr)
		parallel__for(deferred.nr, sort_deferred_run, &sorter);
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
	sorter.items = ranked;
	sorter.spare = ranked + nr;
	for (size_t i = 0; i < nr; i++)
		ranked[i].entry = (void *)(unsorted + i * size);

	list_criteria(&sorter, only_key);
	sort_all(sorter, nr);
	vec__exit(&sorter.criteria);
	for (size_t i = 0; i < nr; i++)
		memcpy((u8 *)items + i * size, ranked[i].entry, size);
}
