// SPDX-License-Identifier: GPL-2.0
#include "tests/test.h"
#include "util/event/parse.h"
#include "util/machine/synth.h"

TEST(event_syntax, "record: events, groups, modifiers and terms parse, and errors point at their column")
{
	struct evlist evlist __cleanup(evlist__exit) = {};

	CHECK_OK(evlist__parse(&evlist, "{cycles:pp,LLC-load-misses}:u,faults/period=3,name=x/k,r1c2"));
	CHECK_EQ(evlist__at(&evlist, 0)->nr_members, 2);
	CHECK_EQ(evlist__at(&evlist, 0)->attr.precise_ip, 2);
	CHECK_EQ(evlist__at(&evlist, 1)->attr.config, 0x10002);
	CHECK(evlist__at(&evlist, 1)->attr.exclude_kernel && evlist__at(&evlist, 2)->attr.exclude_user);
	CHECK_STR(evlist__at(&evlist, 2)->name, "x");
	CHECK_EQ(evlist__at(&evlist, 2)->request.period, 3);
	CHECK_EQ(evlist__at(&evlist, 3)->attr.config, 0x1c2);
	CHECK_FAILS(evlist__parse(&evlist, "cs:uz"), "cs:uz\n    ^");
	CHECK_FAILS(evlist__parse(&evlist, "{cs"), "expected ',' or '}'");
	CHECK_FAILS(evlist__parse(&evlist, "cs/perod=1/"), "Did you mean 'period'");
}

struct map_parts {
	struct record_sink sink;
	u64 nr_records, nr_continued, nr_threads;
};

static struct error *count_part(struct record_sink *sink, const void *records, size_t size)
{
	struct map_parts *parts = container_of(sink, struct map_parts, sink);
	struct record rec = record__at(records);

	CHECK_EQ(rec.size, size);
	parts->nr_records++;
	parts->nr_continued += rec.misc & PERF_RECORD_MISC_THREAD_MAP_MORE;
	parts->nr_threads += load_u64(records, 1);
	return NULL;
}

TEST(thread_map_split, "record: a long thread map is split")
{
	static const int sizes[] = { 0, 1, 2729, 2730, 5458 };

	array__for_each(size, sizes) {
		struct map_parts parts = { .sink.deliver = count_part };
		struct synth synth __cleanup(synth__exit) = { .sink = &parts.sink };
		struct thread_map threads __cleanup(thread_map__exit) = {};

		for (int i = 0; i < *size; i++)
			thread_map__add(&threads, 5000000, 5000000 + i);
		CHECK_OK(synth__thread_map(&synth, &threads));
		CHECK_EQ(parts.nr_records, *size > 2729 ? 2 : 1);
		CHECK_EQ(parts.nr_continued, parts.nr_records - 1);
		CHECK_EQ(parts.nr_threads, *size);
	}
}
