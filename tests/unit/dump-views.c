// SPDX-License-Identifier: GPL-2.0
/* -D, --stats and --tasks, on recordings that are built here. */
#include "tests/fake.h"
#include "tests/test.h"
#include "util/ui/dump/dump.h"

/* Starts zeroed. */
struct scene {
	struct fake fake;
	struct session_config config;
	struct session *session;
	struct outbuf text;
};

static void scene__exit(struct scene *scene)
{
	session__put(scene->session);
	fake__exit(&scene->fake);
	outbuf__exit(&scene->text);
}

static void scene__fork(struct scene *scene, s32 parent, s32 child, bool already_running)
{
	struct task_record task = { child, parent, child, parent, .already_running = already_running };
	struct sample id = fake__next_sample(&scene->fake, parent, parent);

	task_record__put(&task, PERF_RECORD_FORK, &id, &scene->fake.records);
}

static struct session *scene__open(struct scene *scene)
{
	scene->config.input = "scene.data";
	feature__put_string(features__set(&scene->fake.features, FEATURE_ARCH), "x86_64");
	fake__write(&scene->fake, scene->config.input);
	CHECK_OK(session__open(&scene->config, NULL, &scene->session));
	return scene->session;
}

static void scene__expect(struct scene *scene, const char *part)
{
	if (!strstr(outbuf__str(&scene->text), part))
		test__fail(__FILE__, __LINE__, "there is no\n%s\nin\n%s", part, outbuf__str(&scene->text));
}

TEST(dump_tasks, "dump: --tasks copes with a reused tid, a fork told twice and a loop of parents")
{
	struct scene scene __cleanup(scene__exit) = {};

	fake__add_event(&scene.fake, "event", 0);
	fake__comm(&scene.fake, 10, 10, "make", false);
	scene__fork(&scene, 10, 12, false);
	fake__comm(&scene.fake, 12, 12, "first\n", false);
	scene__fork(&scene, 12, 5, false);
	fake__exit_task(&scene.fake, 12, 12);
	scene__fork(&scene, 10, 11, true);
	scene__fork(&scene, 10, 11, false);
	scene__fork(&scene, 11, 12, false);
	scene__fork(&scene, 20, 21, true);
	scene__fork(&scene, 21, 20, true);

	CHECK_OK(session__print_tasks(scene__open(&scene), false, &scene.text));
	CHECK_STR(outbuf__str(&scene.text), "#      pid      tid     ppid  comm\n"
					    "         0        0       -1 |swapper\n"
					    "        10       10       -1 | make\n"
					    "        11       11       10 |  make\n"
					    "        12       12       11 |   make\n"
					    "        12       12       10 |  first\\n\n"
					    "         5        5       12 |   first\\n\n"
					    "        21       21       20 | :21\n"
					    "        20       20       21 |  :20\n");
}

TEST(dump_many_tasks, "dump: --tasks keeps the tasks that exited long ago")
{
	struct scene scene __cleanup(scene__exit) = {};
	size_t nr_lines = 0;

	fake__add_event(&scene.fake, "event", 0);
	for (s32 tid = 2; tid <= 5000; tid++) {
		scene__fork(&scene, tid - 1, tid, false);
		fake__exit_task(&scene.fake, tid - 1, tid - 1);
	}
	CHECK_OK(session__print_tasks(scene__open(&scene), false, &scene.text));
	for (size_t i = 0; i < scene.text.len; i++)
		nr_lines += scene.text.data[i] == '\n';
	CHECK_EQ(nr_lines, 5002);
	CHECK(scene.text.len < 400 * nr_lines);
}

TEST(dump_mmaps, "dump: --mmaps shows the parts of a mapping that a later one left, with their offsets")
{
	struct scene scene __cleanup(scene__exit) = {};

	fake__add_event(&scene.fake, "event", 0);
	fake__mmap(&scene.fake, 10, 0x1000, 0x4000, 0, "/old");
	fake__mmap(&scene.fake, 10, 0x2000, 0x1000, 0, "/new\r");
	CHECK_OK(session__print_tasks(scene__open(&scene), true, &scene.text));
	scene__expect(&scene, "        10       10       -1 | :10\n"
			      "                                 1000-2000 r-xp 00000000 0 /old\n"
			      "                                 2000-3000 r-xp 00000000 0 /new\\r\n"
			      "                                 3000-5000 r-xp 00002000 0 /old\n");
}

TEST(dump_sample_fields, "dump: -D shows the fields of a sample")
{
	const u64 chain[] = { PERF_CONTEXT_KERNEL, 5, PERF_CONTEXT_USER, 9 }, words[] = { 1, 2 };
	const struct perf_branch_entry call = { .from = 0x1100, .to = 0x1200 };
	struct scene scene __cleanup(scene__exit) = {};
	struct sample sample;
	struct evsel *evsel;

	evsel = fake__add_event(&scene.fake, "event",
				PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_REGS_USER |
					PERF_SAMPLE_STACK_USER | PERF_SAMPLE_WEIGHT |
					PERF_SAMPLE_TRANSACTION | PERF_SAMPLE_DATA_PAGE_SIZE);
	evsel->attr.branch_sample_type = PERF_SAMPLE_BRANCH_CALL_STACK;
	evsel->attr.sample_regs_user = BIT(0) | BIT(40);
	fake__mmap(&scene.fake, 10, 0x1000, 0x1000, 0, "/app");

	sample = fake__next_sample(&scene.fake, 10, 10);
	sample.ip = 0x1001;
	sample.weight = 77;
	sample.transaction = 0x55;
	sample.data_page_size = 2 * MB;
	sample.callchain = (struct sample_words){ (const u8 *)chain, ARRAY_SIZE(chain) };
	sample.branches = (struct sample_branches){ (const u8 *)&call, 1 };
	sample.user_regs =
		(struct sample_regs){ PERF_SAMPLE_REGS_ABI_64, BIT(0) | BIT(40), { (const u8 *)words, 2 } };
	sample.user_stack = (struct sample_bytes){ (const u8 *)words, sizeof(words) };
	sample.user_stack_room = sizeof(words);
	sample__put_record(&sample, &scene.fake.records);

	CHECK_OK(session__dump(scene__open(&scene), &scene.text));
	scene__expect(&scene, "PERF_RECORD_SAMPLE(IP, 0x2): 10/10: 0x1001 period: 1 addr: 0\n"
			      "... LBR call chain: nr:5\n.....  0: ffffffffffffff80\n");
	scene__expect(&scene, ".....  2: fffffffffffffe00 (PERF_CONTEXT_USER)\n"
			      ".....  3: 0000000000000009\n"
			      "... branch callstack: nr:2\n"
			      ".....  0: 0000000000001200\n"
			      ".....  1: 0000000000001100\n"
			      "... user regs: mask 0x10000000001 ABI 64-bit\n"
			      ".... AX    0x0000000000000001\n"
			      ".... #40   0x0000000000000002\n"
			      "... ustack: size 16, offset 0x98\n"
			      "... weight: 77\n"
			      " .. data page size: 2M\n"
			      "... transaction: 55\n"
			      " ... thread: :10:10\n"
			      " ...... dso: /app\n");
}

TEST(dump_skipped_records, "dump: -D shows, and --stats counts, the records that are damaged or unknown")
{
	struct scene scene __cleanup(scene__exit) = {};

	fake__add_event(&scene.fake, "event", 0);
	record__end(&scene.fake.records, record__begin(&scene.fake.records, PERF_RECORD_SAMPLE, 0));
	record__end(&scene.fake.records, record__begin(&scene.fake.records, 40, 0));
	fake__comm(&scene.fake, 10, 10, "after", false);

	CHECK_OK(session__dump(scene__open(&scene), &scene.text));
	scene__expect(&scene, "[0x8]: PERF_RECORD_SAMPLE: damaged\n");
	scene__expect(&scene, "[0x8]: PERF_RECORD_UNKNOWN type: 40\n");
	scene__expect(&scene, "PERF_RECORD_COMM: after:10/10\n"
			      "\nAggregated stats:\n"
			      "               TOTAL events:          3\n"
			      "                COMM events:          1  (33.3%)\n"
			      "              SAMPLE events:          1  (33.3%)\n"
			      "             UNKNOWN events:          1  (33.3%)\n");
	CHECK_FAILS(session__conclude(scene.session), "damaged record");
}
