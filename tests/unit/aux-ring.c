// SPDX-License-Identifier: GPL-2.0
#include "util/event/aux-ring.h"

#include "tests/test.h"

#define AREA_SIZE 256

/* Stands in for the hardware. `history` is the naive twin: all that was ever written. */
struct fake_area {
	struct perf_event_mmap_page control;
	u8 data[AREA_SIZE];
	struct aux_ring ring;
	struct outbuf history;
};

static void fake_area__exit(struct fake_area *area)
{
	outbuf__exit(&area->history);
}

static void fake_area__fill(struct fake_area *area, size_t size)
{
	area->ring.control = &area->control;
	area->ring.data = area->data;
	area->ring.size = AREA_SIZE;
	while (size--) {
		u8 byte = 1 + test__random(255);

		area->data[area->history.len % AREA_SIZE] = byte;
		outbuf__putc(&area->history, (char)byte);
	}
	area->control.aux_head = area->history.len;
}

TEST(aux_ring_drain, "aux: draining an area yields every byte once, across its end and when it is full")
{
	struct fake_area area __cleanup(fake_area__exit) = {};
	struct outbuf got __outbuf = {};

	for (int round = 0; round < 2000; round++) {
		size_t before = got.len;

		fake_area__fill(&area, round % 10 ? test__random(AREA_SIZE) : AREA_SIZE);
		CHECK_EQ(aux_ring__drain(&area.ring, &got), before);
		CHECK_EQ(area.control.aux_tail, area.control.aux_head);
	}
	CHECK_STR(outbuf__str(&got), outbuf__str(&area.history));
}

TEST(aux_ring_snapshot,
     "aux: a snapshot is the latest bytes, whether the head counts on or is only an offset")
{
	for (int run = 0; run < 200; run++) {
		struct fake_area area __cleanup(fake_area__exit) = {};

		for (int round = 0; round < 8; round++) {
			size_t limit = round % 2 ? 1 + test__random(AREA_SIZE) : AREA_SIZE;
			struct outbuf got __outbuf = {};

			fake_area__fill(&area, test__random(AREA_SIZE / 2));
			area.control.aux_head %= run % 2 ? AREA_SIZE : UINT64_MAX;
			aux_ring__snapshot(&area.ring, limit, &got);
			CHECK_EQ(got.len, min(limit, area.history.len));
			CHECK_STR(outbuf__str(&got), outbuf__str(&area.history) + area.history.len - got.len);
		}
	}
}
