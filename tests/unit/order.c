// SPDX-License-Identifier: GPL-2.0
/* The merging queue, against a stable sort. */
#include "util/session/order.h"
#include "tests/test.h"

#define NR_RINGS 5

struct arrival {
	u64 time, serial;
};

typedef VEC(struct arrival) arrivals;

static int arrival__compare(const void *left, const void *right)
{
	const struct arrival *a = left, *b = right;

	return COMPARE(a->time, b->time) ?: COMPARE(a->serial, b->serial);
}

static void push(struct order *order, struct arrival arrival)
{
	struct outbuf bytes __outbuf = {};
	size_t start = record__begin(&bytes, PERF_RECORD_SAMPLE, 0);
	struct record rec;

	outbuf__write(&bytes, &arrival, sizeof(arrival));
	outbuf__repeat(&bytes, 0, 1000);
	record__end(&bytes, start);
	rec = record__at(bytes.data);
	order__push(order, &rec, arrival.time, arrival.serial);
}

static void release(struct order *order, u64 limit, arrivals *released)
{
	struct record rec;
	u32 tag;

	order__begin_release(order, limit);
	while (order__pop(order, &rec, &tag)) {
		struct cursor in = record__body(&rec);

		cursor__copy(&in, vec__add(released), sizeof(struct arrival));
		CHECK_EQ(tag, vec__last(released).serial);
	}
}

TEST(order_twin, "order: rounds give a stable sort by time, and hold only two rounds")
{
	arrivals pushed __cleanup(vec__exit) = {}, released __cleanup(vec__exit) = {};
	struct order order __cleanup(order__exit) = {};

	for (u64 round = 1; round <= 300; round++) {
		/* Each ring's records overlap those of the others, and reach into the next round. */
		for (int ring = 0; ring < NR_RINGS; ring++) {
			for (u64 time = round * 100; (time += test__random(20)) < round * 100 + 150;) {
				vec__push(&pushed, (struct arrival){ time, pushed.nr });
				push(&order, vec__last(&pushed));
			}
		}
		release(&order, order__end_round(&order), &released);
		CHECK(order.bytes_held <= 1 * MB);
	}
	release(&order, UINT64_MAX, &released);

	vec__sort(&pushed, arrival__compare);
	CHECK_EQ(released.nr, pushed.nr);
	CHECK(!memcmp(released.at, pushed.at, pushed.nr * sizeof(*pushed.at)));
	CHECK_EQ(order.nr_late, 0);
	CHECK_EQ(order.bytes_held, 0);
}

TEST(order_late, "order: a record that comes after its turn is delivered, and counted")
{
	struct order order __cleanup(order__exit) = {};
	arrivals released __cleanup(vec__exit) = {};

	push(&order, (struct arrival){ .time = 50 });
	release(&order, order__end_round(&order), &released);
	CHECK_EQ(released.nr, 0);
	release(&order, order__end_round(&order), &released);
	CHECK_EQ(released.nr, 1);

	push(&order, (struct arrival){ .time = 60 });
	push(&order, (struct arrival){ .time = 40 });
	push(&order, (struct arrival){ .time = 70 });
	CHECK_EQ(order__time_at_share(&order, 2), 60);
	release(&order, UINT64_MAX, &released);
	CHECK_EQ(released.nr, 4);
	CHECK_EQ(released.at[1].time, 40);
	CHECK_EQ(order.nr_late, 1);
}
