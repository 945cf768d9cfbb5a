// SPDX-License-Identifier: GPL-2.0
#include "tests/test.h"
#include "util/data/marks.h"
#include "util/record/waits.h"

#define TID 7
#define KERNEL_IP UINT64_C(0xffffffff81000000)
#define USER_IP 0x401000

struct waits_scene {
	struct waits waits;
	struct outbuf out;
	size_t nr_checked; /* bytes */
};

static void scene__init(struct waits_scene *scene)
{
	const struct perf_event_attr attr = {
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD,
	};

	*scene = (struct waits_scene){ .waits = { .evsel = evsel__new(&attr, sizeof(attr)),
						  .out = &scene->out } };
}

static void scene__exit(struct waits_scene *scene)
{
	CHECK_EQ(scene->out.len, scene->nr_checked);
	waits__exit(&scene->waits);
	evsel__delete(scene->waits.evsel);
	outbuf__exit(&scene->out);
}

static void scene__switch(struct waits_scene *scene, u64 time, bool out, bool preempted)
{
	waits__note_switch(&scene->waits, &(struct switch_record){ .out = out, .preempted = preempted },
			   &(struct sample){ .tid = TID, .time = time });
}

static void scene__leave(struct waits_scene *scene, u64 time, bool preempted)
{
	waits__note_sample(&scene->waits, &(struct sample){ .tid = TID,
							    .time = time,
							    .ip = KERNEL_IP,
							    .cpumode = PERF_RECORD_MISC_KERNEL });
	scene__switch(scene, time, true, preempted);
}

static void scene__sample_proc(struct waits_scene *scene, u64 start, u64 end)
{
	waits__note_sample(&scene->waits, &(struct sample){ .tid = TID,
							    .time = end,
							    .period = end - start,
							    .ip = USER_IP,
							    .cpumode = PERF_RECORD_MISC_USER });
}

static void scene__task(struct waits_scene *scene, u32 type)
{
	const struct sample id = { .evsel = scene->waits.evsel };
	struct outbuf bytes __outbuf = {};
	struct record rec;

	task_record__put(&(struct task_record){ .pid = TID, .tid = TID }, type, &id, &bytes);
	rec = record__at(bytes.data);
	waits__note_record(&scene->waits, &rec, &id);
}

static void scene__expect(struct waits_scene *scene, u64 start, u64 end, u64 ip, bool preempted)
{
	struct sample sample;
	struct record rec;

	CHECK(scene->nr_checked < scene->out.len);
	rec = record__at(scene->out.data + scene->nr_checked);
	scene->nr_checked += rec.size;
	CHECK_OK(sample__parse(&sample, &rec, scene->waits.evsel));
	CHECK_EQ(sample.tid, TID);
	CHECK_EQ(sample.time, end);
	CHECK_EQ(sample.period, end - start);
	CHECK_EQ(sample.ip, ip);
	CHECK_EQ(sample__was_preempted(&sample), preempted);
}

TEST(waits_pairs, "record: switches pair up into blocked and preempted waits, which can be cut")
{
	struct waits_scene scene __cleanup(scene__exit);

	scene__init(&scene);
	scene__switch(&scene, 5, false, false);
	scene__leave(&scene, 10, false);
	scene__switch(&scene, 30, false, false);
	scene__expect(&scene, 10, 30, KERNEL_IP, false);

	scene__leave(&scene, 40, false); /* its end is lost */
	scene__leave(&scene, 50, true);
	waits__cut(&scene.waits, 55, true);
	scene__switch(&scene, 70, false, false);
	scene__expect(&scene, 50, 55, KERNEL_IP, true);
	scene__expect(&scene, 55, 70, KERNEL_IP, true);

	scene__leave(&scene, 80, false);
	waits__cut(&scene.waits, 90, false);
	scene__switch(&scene, 100, false, false);
	scene__expect(&scene, 80, 90, KERNEL_IP, false);

	scene__leave(&scene, 110, false);
	scene__task(&scene, PERF_RECORD_EXIT);
	waits__cut(&scene.waits, 120, false);
}

TEST(waits_after_exit, "record: a thread has no waits after its exit, until its tid is used again")
{
	struct waits_scene scene __cleanup(scene__exit);

	scene__init(&scene);
	scene__task(&scene, PERF_RECORD_EXIT);
	scene__leave(&scene, 10, false);
	scene__switch(&scene, 20, false, false);
	waits__cut(&scene.waits, 25, false);
	scene__leave(&scene, 30, false);
	waits__cut(&scene.waits, 35, true);

	scene__task(&scene, PERF_RECORD_FORK);
	scene__leave(&scene, 40, false);
	scene__switch(&scene, 50, false, false);
	scene__expect(&scene, 40, 50, KERNEL_IP, false);
}

TEST(waits_proc_samples, "record: a wait takes a stack from /proc only if it lasted while that was read")
{
	struct waits_scene scene __cleanup(scene__exit);

	scene__init(&scene);
	scene__sample_proc(&scene, 1, 2);
	scene__switch(&scene, 10, false, false);
	scene__expect(&scene, 1, 10, USER_IP, false);

	scene__sample_proc(&scene, 9, 11);
	scene__switch(&scene, 20, true, false);
	scene__sample_proc(&scene, 19, 21);
	scene__switch(&scene, 30, false, false);
	scene__expect(&scene, 20, 30, 0, false);

	scene__switch(&scene, 40, true, false);
	scene__sample_proc(&scene, 41, 42);
	scene__switch(&scene, 50, false, false);
	scene__expect(&scene, 40, 50, USER_IP, false);
}
