// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/symbol-table.h"

#include "lib/bisect.h"
#include "lib/text.h"
#include "util/symbol/demangle.h"

#define MAX_ENTRIES (BIT(SYMBOL_INDEX_BITS) - 1)
#define DIGIT_BITS 11
#define DIGIT_MASK (BIT(DIGIT_BITS) - 1)

void symbol_table__add(struct symbol_table *table, u64 start, u64 size, const char *name, unsigned int flags)
{
	struct symbol_entry *entry;

	if (table->entries.nr == MAX_ENTRIES)
		return;

	/* In place: copying a struct whose bit fields have just been set stalls the processor. */
	vec__reserve(&table->entries, 1);
	entry = &table->entries.at[table->entries.nr];
	entry->start = start;
	entry->name = name;
	entry->size = min(min(size, UINT32_MAX), UINT64_MAX - start);
	entry->flags = flags;
	entry->arrival = table->entries.nr++;
}

static void sort_by_digit(const struct symbol_entry *from, struct symbol_entry *to, size_t nr, int shift)
{
	u32 next[DIGIT_MASK + 1] = {}, total = 0;

	for (size_t i = 0; i < nr; i++)
		next[from[i].start >> shift & DIGIT_MASK]++;
	array__for_each(slot, next) {
		total += *slot;
		*slot = total - *slot;
	}
	for (size_t i = 0; i < nr; i++)
		to[next[from[i].start >> shift & DIGIT_MASK]++] = from[i];
}

/* A radix sort over the bits that differ. It is stable, since the order of aliases breaks ties. */
static void symbol_table__sort(struct symbol_table *table)
{
	struct symbol_entry *spare __free = NULL;
	const struct symbol_entry *at = table->entries.at;
	size_t nr = table->entries.nr;
	bool sorted = true;
	u64 differing = 0;

	for (size_t i = 1; i < nr; i++) {
		sorted &= at[i - 1].start <= at[i].start;
		differing |= at[i - 1].start ^ at[i].start;
	}
	if (sorted)
		return;

	spare = xreallocarray(NULL, nr, sizeof(*spare));
	for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
		if (differing >> shift & DIGIT_MASK) {
			sort_by_digit(table->entries.at, spare, nr, shift);
			swap(table->entries.at, spare);
		}
	}
	table->entries.cap = nr;
}

static bool symbol_entry__covers(const struct symbol_entry *entry, u64 address)
{
	return address - entry->start < entry->size;
}

/* Of the entries that cover an address, that of the highest rank is found. The rank ends with the index. */
static u64 symbol_table__rank(const struct symbol_table *table, size_t index)
{
	return (table->newest_wins ? (u64)table->entries.at[index].arrival << SYMBOL_INDEX_BITS : 0) | index;
}

/* The size of the aliases from `first` up to `end`: the greatest that is stated, or else the gap. */
static u32 symbol_table__size_of_aliases(const struct symbol_table *table, size_t first, size_t end)
{
	const struct symbol_entry *at = table->entries.at;
	u32 stated = 0, limit = 0;

	if (table->newest_wins)
		first = end - 1;
	for (size_t i = first; i < end; i++) {
		if (at[i].flags & SYMBOL_SIZED)
			stated = max(stated, at[i].size);
		else
			limit = max(limit, at[i].size);
	}
	if (end < table->entries.nr)
		limit = min(limit, at[end].start - at[first].start);
	return stated ?: limit;
}

void symbol_table__finish(struct symbol_table *table)
{
	size_t nr = table->entries.nr;

	symbol_table__sort(table);
	for (size_t first = 0, end = 0; first < nr; first = end) {
		struct symbol_entry *at = table->entries.at;

		while (end < nr && at[end].start == at[first].start)
			end++;

		/* The last alias stands for all. Upstream stretches that one, and so prefers it. */
		at[end - 1].size = symbol_table__size_of_aliases(table, first, end);
		at[end - 1].flags |= SYMBOL_SIZED;
		if (end < nr && symbol_entry__covers(&at[end - 1], at[end].start))
			span_map__add(&table->overlaps, at[end - 1].start,
				      at[end - 1].start + at[end - 1].size,
				      symbol_table__rank(table, end - 1));
	}
	span_map__finish(&table->overlaps);
}

void symbol_table__exit(struct symbol_table *table)
{
	vec__exit(&table->entries);
	span_map__exit(&table->overlaps);
}

static size_t symbol_table__count_up_to(const struct symbol_table *table, u64 address)
{
	return bisect(i, table->entries.nr, table->entries.at[i].start <= address);
}

const struct symbol_entry *symbol_table__find(const struct symbol_table *table, u64 address)
{
	size_t nr_before = symbol_table__count_up_to(table, address);
	u64 rank = 0;
	bool is_found = span_map__find(&table->overlaps, address, &rank);

	if (nr_before && symbol_entry__covers(&table->entries.at[nr_before - 1], address)) {
		rank = max(rank, symbol_table__rank(table, nr_before - 1));
		is_found = true;
	}
	return is_found ? &table->entries.at[rank & MAX_ENTRIES] : NULL;
}

const struct symbol_entry *symbol_table__find_by_name(const struct symbol_table *table, const char *name)
{
	vec__for_each(entry, &table->entries) {
		if (text__equals(entry->name, name))
			return &table->entries.at[symbol_table__count_up_to(table, entry->start) - 1];
	}
	return NULL;
}

/* Greater for the name that a reader would rather see: few leading underscores, and then long. */
static s64 name_merit(const char *raw, bool demangle)
{
	char *demangled __free = demangle ? symbol_name__demangle(raw) : NULL;
	const char *name = demangled ?: raw;
	bool is_syscall_wrapper = text__starts_with(name, "SyS") || text__starts_with(name, "compat_SyS");

	return 2 * (s64)strlen(name) - is_syscall_wrapper - ((s64)strspn(name, "_") << 32);
}

const struct symbol_entry *symbol_table__best_alias(const struct symbol_table *table,
						    const struct symbol_entry *found, bool demangle)
{
	const struct symbol_entry *best = found;

	if (table->newest_wins)
		return found;

	for (const struct symbol_entry *alias = found;
	     alias > table->entries.at && alias[-1].start == found->start;) {
		alias--;
		if (alias->flags == best->flags ?
			    name_merit(alias->name, demangle) >= name_merit(best->name, demangle) :
			    alias->flags > best->flags)
			best = alias;
	}
	return best;
}
