// SPDX-License-Identifier: GPL-2.0
#include <sched.h>

#include "lib/file.h"
#include "tests/test.h"
#include "util/event/cpu-map.h"
#include "util/event/parse.h"
#include "util/machine/synth.h"
#include "util/record/sampling.h"
#include "util/record/workload.h"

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

#define FIRST_TID 5000000
#define WORDS_PER_THREAD 3

struct map_parts {
	struct record_sink sink;
	u64 nr_records, nr_continued, nr_threads;
};

static struct error *count_part(struct record_sink *sink, const void *records, size_t size)
{
	struct map_parts *parts = container_of(sink, struct map_parts, sink);
	struct record rec = record__at(records);

	CHECK_EQ(rec.size, size);
	CHECK_EQ(size, (2 + WORDS_PER_THREAD * load_u64(records, 1)) * sizeof(u64));
	CHECK_EQ(parts->nr_continued, parts->nr_records);
	for (u64 i = 0; i < load_u64(records, 1); i++)
		CHECK_EQ(load_u64(records, 2 + WORDS_PER_THREAD * i), FIRST_TID + parts->nr_threads + i);
	parts->nr_records++;
	parts->nr_continued += rec.misc & PERF_RECORD_MISC_THREAD_MAP_MORE;
	parts->nr_threads += load_u64(records, 1);
	return NULL;
}

static struct error *refuse_part(struct record_sink *sink, const void *records, size_t size)
{
	CHECK_OK(count_part(sink, records, size));
	return error__new("the sink is full");
}

static void make_up_threads(struct thread_map *threads, int nr)
{
	for (int i = 0; i < nr; i++)
		thread_map__add(threads, FIRST_TID, FIRST_TID + i);
}

TEST(thread_map_stops, "record: a thread map ends at the first part that its sink refuses")
{
	struct map_parts parts = { .sink.deliver = refuse_part };
	struct synth synth __cleanup(synth__exit) = { .sink = &parts.sink };
	struct thread_map threads __cleanup(thread_map__exit) = {};

	make_up_threads(&threads, 3 * THREAD_MAP_MAX_ENTRIES);
	CHECK_FAILS(synth__thread_map(&synth, &threads), "the sink is full");
	CHECK_EQ(parts.nr_records, 1);
}

TEST(thread_map_split, "record: a long thread map is split")
{
	static const int sizes[] = { 0, 1, 2729, 2730, 5458 };

	array__for_each(size, sizes) {
		struct map_parts parts = { .sink.deliver = count_part };
		struct synth synth __cleanup(synth__exit) = { .sink = &parts.sink };
		struct thread_map threads __cleanup(thread_map__exit) = {};

		make_up_threads(&threads, *size);
		CHECK_OK(synth__thread_map(&synth, &threads));
		CHECK_EQ(parts.nr_records, *size > 2729 ? 2 : 1);
		CHECK_EQ(parts.nr_continued, parts.nr_records - 1);
		CHECK_EQ(parts.nr_threads, *size);
	}
}

/* Few test machines have branch records, so this stops short of the kernel. */
TEST(branch_attrs, "record: -j and --call-graph lbr ask for the right branch records")
{
	struct evlist filtered __cleanup(evlist__exit) = {}, calls __cleanup(evlist__exit) = {};
	struct evlist both __cleanup(evlist__exit) = {};
	struct sampling sampling = {};
	const struct target target = {};

	CHECK_FAILS(branch_types__parse(&sampling.branch_types, "any_cal"), "Did you mean 'any_call'");
	CHECK_OK(branch_types__parse(&sampling.branch_types, "k"));
	CHECK_EQ(sampling.branch_types, PERF_SAMPLE_BRANCH_KERNEL | PERF_SAMPLE_BRANCH_ANY);
	CHECK_OK(branch_types__parse(&sampling.branch_types, "cond,u,save_type,counter"));
	CHECK_OK(sampling__configure(&sampling, &target, &filtered, NULL));
	CHECK(evsel__samples(evlist__at(&filtered, 0), PERF_SAMPLE_BRANCH_STACK));
	CHECK_EQ(evlist__at(&filtered, 0)->attr.branch_sample_type,
		 PERF_SAMPLE_BRANCH_COND | PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_TYPE_SAVE |
			 KERNEL_SAMPLE_BRANCH_COUNTERS);

	CHECK_OK(call_graph__parse(&sampling.call_graph, "lbr"));
	CHECK_FAILS(sampling__configure(&sampling, &target, &both, NULL), "excludes -b and -j");
	sampling.branch_types = 0;
	CHECK_OK(sampling__configure(&sampling, &target, &calls, NULL));
	CHECK(evsel__has_lbr_stack(evlist__at(&calls, 0)) && evsel__has_callers(evlist__at(&calls, 0)));
}

TEST(kernel_reference, "record: the kernel's mapping starts at _text, or else at _stext")
{
	struct mmap_record mmap = {};

	test__write_text("all", "ffff1000 T _stext\nffff0000 T _text\nffff9000 T _etext\n");
	test__write_text("functions", "ffff1000 T _stext\nffff2000 T no_text\nffff9000 T _etext\n");
	test__write_text("hidden", "00000000 T _text\n00000000 T _stext\n");

	CHECK(kallsyms__find_code("all", &mmap) && mmap.start == 0xffff0000);
	CHECK_STR(mmap.path, "[kernel.kallsyms]_text");
	CHECK(kallsyms__find_code("functions", &mmap) && mmap.pgoff == 0xffff1000);
	CHECK_STR(mmap.path, "[kernel.kallsyms]_stext");
	CHECK(!kallsyms__find_code("hidden", &mmap));
}

TEST(held_command, "record: a held command no longer looks like perf, even if it had to wait for a CPU")
{
	struct cpu_map one_cpu __cleanup(cpu_map__exit) = {};
	char program[] = "true", *argv[] = { program, NULL };
	struct signals signals = {};

	cpu_map__add(&one_cpu, sched_getcpu());
	CHECK_EQ(cpu_map__bind(&one_cpu, pthread_self()), 0);
	for (int round = 0; round < 20; round++) {
		struct workload workload __cleanup(workload__exit) = {};
		char *comm __free = NULL;

		CHECK_OK(workload__fork(&workload, argv, &signals, false));
		comm = file__read_text("/proc/%d/comm", workload.pid);
		CHECK_STR(comm, WORKLOAD_COMM);
	}
}
