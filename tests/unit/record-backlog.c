// SPDX-License-Identifier: GPL-2.0
/* The backlog, and the layouts of drainers. */
#include "tests/test.h"
#include "util/record/backlog.h"
#include "util/record/drainer-layout.h"

#define NR_RECORDS 3000

struct collector {
	struct record_sink sink;
	struct outbuf records;
	size_t limit; /* of bytes, past which it fails; 0 for none */
};

static struct error *collector__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct collector *collector = container_of(sink, struct collector, sink);

	outbuf__write(&collector->records, records, size);
	return collector->limit && collector->records.len > collector->limit ? error__new("full") : NULL;
}

static void collector__exit(struct collector *collector)
{
	outbuf__exit(&collector->records);
}

/* Delivers a record of a random size and filling, which is also appended to `all`. */
static void deliver_random(struct backlog *backlog, u32 type, struct outbuf *all)
{
	size_t start = record__begin(all, type, 0);

	outbuf__repeat(all, (char)test__random(256), (s64)test__random(4 * KB));
	record__end(all, start);
	CHECK_OK(backlog->sink.deliver(&backlog->sink, all->data + start, all->len - start));
}

TEST(backlog_order, "threads: records pass through two backlogs whole and in order")
{
	struct collector collector __cleanup(collector__exit) = { .sink.deliver = collector__deliver };
	struct backlog first __cleanup(backlog__exit), second __cleanup(backlog__exit);
	struct evlist evlist = {};
	struct outbuf all __outbuf = {};

	backlog__init(&first, &(struct backlog_config){ .evlist = &evlist });
	backlog__init(&second, &(struct backlog_config){ .evlist = &evlist });
	CHECK_OK(backlog__start(&second, &collector.sink));
	for (int i = 0; i < NR_RECORDS; i++) {
		deliver_random(&first, PERF_RECORD_SAMPLE, &all);
		if (test__random(100) && i < NR_RECORDS - 1)
			continue;
		backlog__post(&first);
		CHECK_OK(backlog__consume(&first, &second.sink));
		deliver_random(&second, PERF_RECORD_COMM, &all);
	}
	CHECK_OK(backlog__shrink_to(&second, 0));
	CHECK_EQ(collector.records.len, all.len);
	CHECK(!memcmp(collector.records.data, all.data, all.len));
}

TEST(backlog_failure, "threads: a backlog tells its consumer's error once, and delivers nothing after it")
{
	struct collector collector __cleanup(collector__exit) = { .sink.deliver = collector__deliver,
								  .limit = 1 };
	struct backlog backlog __cleanup(backlog__exit);
	struct evlist evlist = {};
	struct outbuf all __outbuf = {};
	size_t first_size;

	backlog__init(&backlog, &(struct backlog_config){ .evlist = &evlist });
	CHECK_OK(backlog__start(&backlog, &collector.sink));
	deliver_random(&backlog, PERF_RECORD_SAMPLE, &all);
	first_size = all.len;
	CHECK(error__discard(backlog__shrink_to(&backlog, 0)));
	deliver_random(&backlog, PERF_RECORD_SAMPLE, &all);
	CHECK_OK(backlog__shrink_to(&backlog, 0));
	CHECK_EQ(collector.records.len, first_size);
}

TEST(backlog_drops, "top: a full backlog drops and counts samples, and keeps the other records")
{
	struct collector collector __cleanup(collector__exit) = { .sink.deliver = collector__deliver };
	struct backlog backlog __cleanup(backlog__exit);
	struct evlist evlist = {};
	struct outbuf kept __outbuf = {}, dropped __outbuf = {};

	backlog__init(&backlog, &(struct backlog_config){ .evlist = &evlist, .drop_limit = 1 });
	deliver_random(&backlog, PERF_RECORD_SAMPLE, &kept);
	backlog__post(&backlog);
	for (int i = 0; i < 10; i++) {
		deliver_random(&backlog, PERF_RECORD_SAMPLE, &dropped);
		deliver_random(&backlog, PERF_RECORD_MMAP2, &kept);
	}
	backlog__post(&backlog);
	CHECK_OK(backlog__consume(&backlog, &collector.sink));
	deliver_random(&backlog, PERF_RECORD_SAMPLE, &kept);
	backlog__post(&backlog);
	CHECK_OK(backlog__consume(&backlog, &collector.sink));

	CHECK_EQ(backlog.nr_dropped, 10);
	CHECK_EQ(collector.records.len, kept.len);
	CHECK(!memcmp(collector.records.data, kept.data, kept.len));
}

TEST(drainers_for_dumps, "record: stack dumps get a drainer for every 16 CPUs, and each CPU has exactly one")
{
	struct cpu_map cpus __cleanup(cpu_map__exit) = {};

	for (size_t nr_cpus = 1; nr_cpus <= 200; nr_cpus++) {
		struct drainer_layout layout __cleanup(drainer_layout__exit) = {};
		struct cpu_map drained __cleanup(cpu_map__exit) = {};
		size_t nr_given = 0;

		cpu_map__add(&cpus, 3 * (int)nr_cpus);
		drainer_layout__for_dumps(&layout, &cpus);
		CHECK_EQ(layout.all.nr, nr_cpus > 16 ? (nr_cpus + 15) / 16 : 0);
		vec__for_each(drainer, &layout.all) {
			CHECK(cpu_map__nr(&drainer->drained) >= 8 && cpu_map__nr(&drainer->drained) <= 16);
			nr_given += cpu_map__nr(&drainer->drained);
			cpu_map__add_all(&drained, &drainer->drained);
		}
		cpu_map__intersect(&drained, &cpus);
		CHECK_EQ(nr_given, layout.all.nr ? nr_cpus : 0);
		CHECK_EQ(cpu_map__nr(&drained), nr_given);
	}
}
