// SPDX-License-Identifier: GPL-2.0
/* -D, --stats and --tasks, on recordings that are built here. */
#include <sys/mman.h>

#include "tests/test.h"
#include "util/data/writer.h"
#include "util/ui/dump/dump.h"

struct scene {
	struct evlist evlist;
	struct sample id; /* each record is one nanosecond after the last */
	struct outbuf records, text;
	struct session_config config;
	struct session *session;
};

static void scene__init(struct scene *scene, struct perf_event_attr attr)
{
	attr.type = PERF_TYPE_SOFTWARE;
	attr.sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
	attr.sample_id_all = 1;
	attr.sample_period = 1;
	*scene = (struct scene){ .id.evsel = evsel__new(&attr, sizeof(attr)), .config.input = "scene.data" };
	evlist__add(&scene->evlist, scene->id.evsel);
	evlist__add_id(&scene->evlist, scene->id.evsel, 1);
}

static void scene__exit(struct scene *scene)
{
	session__put(scene->session);
	evlist__exit(&scene->evlist);
	outbuf__exit(&scene->records);
	outbuf__exit(&scene->text);
}

static const struct sample *scene__tick(struct scene *scene)
{
	scene->id.time++;
	return &scene->id;
}

static void scene__fork(struct scene *scene, s32 parent, s32 child, bool already_running)
{
	struct task_record task = { child, parent, child, parent, .already_running = already_running };

	task_record__put(&task, PERF_RECORD_FORK, scene__tick(scene), &scene->records);
}

static void scene__end_task(struct scene *scene, s32 tid)
{
	task_record__put(&(struct task_record){ .pid = tid, .tid = tid }, PERF_RECORD_EXIT,
			 scene__tick(scene), &scene->records);
}

static void scene__name(struct scene *scene, s32 tid, const char *comm)
{
	comm_record__put(&(struct comm_record){ tid, tid, false, comm }, scene__tick(scene), &scene->records);
}

static void scene__map(struct scene *scene, s32 tid, u64 start, u64 len, const char *path)
{
	struct mmap_record mmap = {
		tid,
		tid,
		PERF_RECORD_MISC_USER,
		start,
		len,
		.inode.inode = 7,
		.prot = PROT_READ | PROT_EXEC,
		.flags = MAP_PRIVATE,
		.path = path,
	};

	mmap_record__put(&mmap, scene__tick(scene), &scene->records);
}

static struct session *scene__open(struct scene *scene)
{
	struct features features __cleanup(features__exit) = {};
	struct writer writer __cleanup(writer__exit) = {};

	feature__put_string(features__set(&features, FEATURE_ARCH), "x86_64");
	CHECK_OK(writer__open(&writer, &(struct writer_config){ .path = scene->config.input }));
	CHECK_OK(writer__begin(&writer, &scene->evlist, &features));
	CHECK_OK(writer__write(&writer, scene->records.data, scene->records.len));
	CHECK_OK(writer__finish(&writer, &features));
	CHECK_OK(session__open(&scene->config, NULL, &scene->session));
	return scene->session;
}

static void scene__expect(struct scene *scene, const char *part)
{
	if (!strstr(outbuf__str(&scene->text), part))
		test__fail(__FILE__, __LINE__, "there is no\n%s\nin\n%s", part, outbuf__str(&scene->text));
}

TEST(dump_tasks,
     "dump: --tasks shows both holders of a reused tid, and tasks that claim each other as parent")
{
	struct scene scene __cleanup(scene__exit);

	scene__init(&scene, (struct perf_event_attr){});
	scene__name(&scene, 10, "make");
	scene__fork(&scene, 10, 12, false);
	scene__name(&scene, 12, "first\n");
	scene__fork(&scene, 12, 5, false);
	scene__end_task(&scene, 12);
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
					    "        20       20       21 | :20\n"
					    "        21       21       20 |  :21\n");
}

TEST(dump_many_tasks, "dump: --tasks keeps the tasks that exited long ago")
{
	struct scene scene __cleanup(scene__exit);
	size_t nr_lines = 0;

	scene__init(&scene, (struct perf_event_attr){});
	for (s32 tid = 2; tid <= 5000; tid++) {
		scene__fork(&scene, tid - 1, tid, false);
		scene__end_task(&scene, tid - 1);
	}
	CHECK_OK(session__print_tasks(scene__open(&scene), false, &scene.text));
	for (size_t i = 0; i < scene.text.len; i++)
		nr_lines += scene.text.data[i] == '\n';
	CHECK_EQ(nr_lines, 5002);
	CHECK(scene.text.len < 400 * nr_lines);
}

TEST(dump_mmaps, "dump: --mmaps shows the parts of a mapping that a later one left, with their offsets")
{
	struct scene scene __cleanup(scene__exit);

	scene__init(&scene, (struct perf_event_attr){});
	scene__map(&scene, 10, 0x1000, 0x4000, "/old");
	scene__map(&scene, 10, 0x2000, 0x1000, "/new\r");
	CHECK_OK(session__print_tasks(scene__open(&scene), true, &scene.text));
	scene__expect(&scene, "        10       10       -1 | :10\n"
			      "                                 1000-2000 r-xp 00000000 7 /old\n"
			      "                                 2000-3000 r-xp 00000000 7 /new\\r\n"
			      "                                 3000-5000 r-xp 00002000 7 /old\n");
}

TEST(dump_sample_fields, "dump: -D shows the fields of a sample")
{
	const u64 chain[] = { PERF_CONTEXT_KERNEL, 5, PERF_CONTEXT_USER, 9 }, words[] = { 1, 2 };
	const struct perf_branch_entry call = { .from = 0x1100, .to = 0x1200 };
	struct scene scene __cleanup(scene__exit);
	struct sample sample;

	scene__init(&scene, (struct perf_event_attr){
				    .sample_type = PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK |
						   PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER |
						   PERF_SAMPLE_WEIGHT | PERF_SAMPLE_TRANSACTION |
						   PERF_SAMPLE_DATA_PAGE_SIZE,
				    .branch_sample_type = PERF_SAMPLE_BRANCH_CALL_STACK,
				    .sample_regs_user = BIT(0) | BIT(40),
			    });
	scene__map(&scene, 10, 0x1000, 0x1000, "/app");
	sample = (struct sample){
		scene.id.evsel,
		PERF_RECORD_MISC_USER,
		PERF_RECORD_MISC_USER,
		10,
		10,
		.time = 9,
		.ip = 0x1001,
		.weight = 77,
		.transaction = 0x55,
		.data_page_size = 2 * MB,
		.callchain = { (const u8 *)chain, ARRAY_SIZE(chain) },
		.branches = { (const u8 *)&call, 1 },
		.user_regs = { PERF_SAMPLE_REGS_ABI_64, BIT(0) | BIT(40), { (const u8 *)words, 2 } },
		.user_stack = { (const u8 *)words, sizeof(words) },
		.user_stack_room = sizeof(words),
	};
	sample__put_record(&sample, &scene.records);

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
			      "... ustack: size 16, offset 0x80\n"
			      "... weight: 77\n"
			      " .. data page size: 2M\n"
			      "... transaction: 55\n"
			      " ... thread: :10:10\n"
			      " ...... dso: /app\n");
}

TEST(dump_skipped_records, "dump: -D shows, and --stats counts, the records that are damaged or unknown")
{
	struct scene scene __cleanup(scene__exit);

	scene__init(&scene, (struct perf_event_attr){});
	record__end(&scene.records, record__begin(&scene.records, PERF_RECORD_SAMPLE, 0));
	record__end(&scene.records, record__begin(&scene.records, 40, 0));
	scene__name(&scene, 10, "after");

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
