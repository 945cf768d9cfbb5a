// SPDX-License-Identifier: GPL-2.0
#include "tests/fake.h"

#include <sys/mman.h>

#include "tests/test.h"
#include "util/data/writer.h"

void fake__exit(struct fake *fake)
{
	evlist__exit(&fake->evlist);
	features__exit(&fake->features);
	outbuf__exit(&fake->records);
}

struct evsel *fake__add_event(struct fake *fake, const char *name, u64 more_fields)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.sample_period = 1,
		.sample_type = FAKE_SAMPLE_FIELDS | more_fields,
		.sample_id_all = true,
	};
	struct evsel *evsel = evsel__new(&attr, sizeof(attr));

	evsel__set_name(evsel, name);
	evlist__add(&fake->evlist, evsel);
	evlist__add_id(&fake->evlist, evsel, evsel->index + 1);
	return evsel;
}

struct sample fake__next_sample(struct fake *fake, s32 pid, s32 tid)
{
	return (struct sample){
		.evsel = evlist__at(&fake->evlist, 0),
		.id = 1,
		.cpumode = PERF_RECORD_MISC_USER,
		.pid = pid,
		.tid = tid,
		.time = fake->time += NSEC_PER_USEC,
		.period = 1,
	};
}

void fake__sample(struct fake *fake, s32 pid, s32 tid, u64 ip)
{
	struct sample sample = fake__next_sample(fake, pid, tid);

	sample.ip = ip;
	sample__put_record(&sample, &fake->records);
}

void fake__comm(struct fake *fake, s32 pid, s32 tid, const char *comm, bool exec)
{
	struct comm_record record = { .pid = pid, .tid = tid, .comm = comm, .exec = exec };
	struct sample id = fake__next_sample(fake, pid, tid);

	comm_record__put(&record, &id, &fake->records);
}

void fake__fork(struct fake *fake, s32 pid, s32 tid, s32 parent_pid, s32 parent_tid)
{
	struct sample id = fake__next_sample(fake, parent_pid, parent_tid);
	struct task_record task = {
		.pid = pid, .tid = tid, .ppid = parent_pid, .ptid = parent_tid, .time = id.time
	};

	task_record__put(&task, PERF_RECORD_FORK, &id, &fake->records);
}

void fake__exit_task(struct fake *fake, s32 pid, s32 tid)
{
	struct sample id = fake__next_sample(fake, pid, tid);
	struct task_record task = { .pid = pid, .tid = tid, .time = id.time };

	task_record__put(&task, PERF_RECORD_EXIT, &id, &fake->records);
}

void fake__mmap(struct fake *fake, s32 pid, u64 start, u64 len, u64 pgoff, const char *path)
{
	struct sample id = fake__next_sample(fake, pid, pid);
	struct mmap_record mmap = {
		.pid = pid,
		.tid = pid,
		.cpumode = PERF_RECORD_MISC_USER,
		.start = start,
		.len = len,
		.pgoff = pgoff,
		.prot = PROT_READ | PROT_EXEC,
		.flags = MAP_PRIVATE,
		.path = path,
	};

	mmap_record__put(&mmap, &id, &fake->records);
}

void fake__end_round(struct fake *fake)
{
	record__end(&fake->records, record__begin(&fake->records, USER_RECORD_FINISHED_ROUND, 0));
}

void fake__write(struct fake *fake, const char *path)
{
	struct writer writer __cleanup(writer__exit) = {};

	CHECK_OK(writer__open(&writer, &(struct writer_config){ .path = path }));
	CHECK_OK(writer__begin(&writer, &fake->evlist, &fake->features));
	CHECK_OK(writer__write(&writer, fake->records.data, fake->records.len));
	CHECK_OK(writer__finish(&writer, &fake->features));
}
