/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Puts records in time order. They come as runs that are already sorted, one for each time a ring was
 * drained, so ordering is merging. Ties keep the order of arrival. A zeroed queue is empty.
 */
#pragma once

#include "lib/intmap.h"
#include "lib/vec.h"
#include "util/data/record.h"

struct order_entry;
struct order_run;
struct order_hold;

struct order {
	VEC(struct order_entry) entries;
	VEC(struct order_run) runs; /* a heap while records are being released */
	u64 limit;		    /* of the release that is going on */

	u64 round_max, previous_round_max;
	u64 last_released;
	u64 nr_late;

	struct intmap holds; /* by chunk */
	struct order_hold *last_hold, *spent_hold;
	size_t bytes_held;

	struct chunk *copies; /* takes the records that come without a chunk */
	size_t copies_used;
};

/* The tag is the caller's, and comes back with the record. */
void order__push(struct order *order, const struct record *rec, u64 time, u32 tag);

/* At a FINISHED_ROUND: the time up to which no more records can come. */
u64 order__end_round(struct order *order);

/* The time that one in `parts` of the queued records lie before, for when too much is held. */
u64 order__time_at_share(const struct order *order, size_t parts);

/*
 * Yields the records up to `limit` one by one; each is valid until the next call. Push nothing until
 * order__pop() has returned false.
 */
void order__begin_release(struct order *order, u64 limit);
bool order__pop(struct order *order, struct record *rec, u32 *tag);

void order__exit(struct order *order);
