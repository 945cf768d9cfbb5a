// SPDX-License-Identifier: GPL-2.0
#include "util/session/order.h"

#include "lib/heap.h"

#define COPIES_SIZE (256 * KB)
#define ENTRIES_AHEAD 4

/* One reference to a chunk, for all the queued records that lie in it. */
struct order_hold {
	struct chunk *chunk;
	size_t nr_records;
};

struct order_entry {
	u64 time;
	u64 offset;
	struct order_hold *hold;
	u32 position; /* in the chunk */
	u32 tag;
};

struct order_run {
	size_t next, end; /* indices of entries */
};

static struct order_hold *order__hold(struct order *order, struct chunk *chunk)
{
	struct order_hold *hold = order->last_hold;

	if (unlikely(!hold || hold->chunk != chunk))
		hold = intmap__find(&order->holds, (uintptr_t)chunk);
	if (unlikely(!hold)) {
		hold = xnew(struct order_hold);
		hold->chunk = chunk__get(chunk);
		intmap__set(&order->holds, (uintptr_t)chunk, hold);
		order->bytes_held += chunk->size;
	}
	hold->nr_records++;
	order->bytes_held += sizeof(struct order_entry);
	return order->last_hold = hold;
}

static void order__let_go(struct order *order, struct order_hold *hold)
{
	if (!hold)
		return;
	order->bytes_held -= sizeof(struct order_entry);
	if (--hold->nr_records)
		return;
	intmap__remove(&order->holds, (uintptr_t)hold->chunk);
	order->bytes_held -= hold->chunk->size;
	order->last_hold = NULL;
	chunk__put(hold->chunk);
	free(hold);
}

static const u8 *order__copy(struct order *order, const struct record *rec)
{
	if (!order->copies || order->copies->size - order->copies_used < rec->size) {
		chunk__put(order->copies);
		order->copies = chunk__new(COPIES_SIZE);
		order->copies_used = 0;
	}
	order->copies_used += rec->size;
	return memcpy(order->copies->data + order->copies_used - rec->size, rec->data, rec->size);
}

/* Adds an entry of which only the time is set. */
static inline struct order_entry *order__append(struct order *order, u64 time)
{
	size_t index = order->entries.nr;

	if (!index || time < order->entries.at[index - 1].time)
		vec__push(&order->runs, (struct order_run){ .next = index });
	vec__last(&order->runs).end = index + 1;
	vec__reserve(&order->entries, 1);
	order->entries.at[index].time = time;
	return &order->entries.at[order->entries.nr++];
}

void order__push(struct order *order, const struct record *rec, u64 time, u32 tag)
{
	const u8 *data = rec->chunk ? rec->data : order__copy(order, rec);
	struct order_hold *hold = order__hold(order, rec->chunk ?: order->copies);
	struct order_entry *entry = order__append(order, time);

	entry->offset = rec->offset;
	entry->hold = hold;
	entry->position = data - hold->chunk->data;
	entry->tag = tag;
	order->round_max = max(order->round_max, time);
}

u64 order__end_round(struct order *order)
{
	u64 limit = order->previous_round_max;

	/* Only the round's own records count, so that one wild time does not spoil all later rounds. */
	order->previous_round_max = order->round_max ?: limit;
	order->round_max = 0;
	return limit;
}

u64 order__time_at_share(const struct order *order, size_t parts)
{
	u64_vec times __cleanup(vec__exit) = {};

	vec__for_each(entry, &order->entries)
		vec__push(&times, entry->time);
	vec__sort(&times, u64__compare);
	return times.nr ? times.at[times.nr / parts] : 0;
}

static bool order__precedes(const struct order *order, const struct order_run *a, const struct order_run *b)
{
	u64 a_time = order->entries.at[a->next].time, b_time = order->entries.at[b->next].time;

	return a_time < b_time || (a_time == b_time && a->next < b->next);
}

static void order__sink(struct order *order, size_t index)
{
	heap__sink(&order->runs, index, order__precedes, order);
}

void order__begin_release(struct order *order, u64 limit)
{
	order->limit = limit;
	for (size_t parent = order->runs.nr / 2; parent--;)
		order__sink(order, parent);
}

/* Moves the entries that are left to the front, in their order of arrival. */
static void order__compact(struct order *order)
{
	size_t nr_before = order->entries.nr;

	order->entries.nr = order->runs.nr = 0;
	for (size_t i = 0; i < nr_before; i++) {
		const struct order_entry *kept = &order->entries.at[i];

		if (kept->hold)
			*order__append(order, kept->time) = *kept;
	}
}

static const u8 *order_entry__data(const struct order_entry *entry)
{
	return entry->hold->chunk->data + entry->position;
}

bool order__pop(struct order *order, struct record *rec, u32 *tag)
{
	struct order_run *first = order->runs.at;
	struct order_entry *entry;

	order__let_go(order, take(order->spent_hold));
	if (!order->runs.nr || order->entries.at[first->next].time > order->limit) {
		order__compact(order);
		return false;
	}

	entry = &order->entries.at[first->next++];
	if (first->next == first->end)
		*first = order->runs.at[--order->runs.nr];
	if (order->runs.nr > 1)
		order__sink(order, 0);

	order->nr_late += entry->time < order->last_released;
	order->last_released = entry->time;

	record__point_at(rec, order_entry__data(entry));
	*tag = entry->tag;
	rec->offset = entry->offset;
	if (order->runs.nr && first->end - first->next > ENTRIES_AHEAD)
		record__prefetch_like(rec,
				      order_entry__data(&order->entries.at[first->next + ENTRIES_AHEAD]));
	rec->chunk = entry->hold->chunk;
	order->spent_hold = take(entry->hold);
	return true;
}

void order__exit(struct order *order)
{
	intmap__for_each(entry, &order->holds) {
		struct order_hold *hold = entry->value;

		chunk__put(hold->chunk);
		free(hold);
	}
	intmap__exit(&order->holds);
	chunk__put(order->copies);
	vec__exit(&order->entries);
	vec__exit(&order->runs);
}
