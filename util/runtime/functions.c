// SPDX-License-Identifier: GPL-2.0
#include "util/runtime/functions.h"

#include <sys/mman.h>

#include "util/data/marks.h"

#define LAST_PATH "[runtime" RUNTIME_BEFORE_FILE RUNTIME_BEFORE_NAME "[too many functions]"

/* A mapping's path has to fit in PATH_MAX. */
#define MAX_PIECE_LENGTH 2000

u64 runtime_functions__intern(struct runtime_functions *functions, const char *runtime, const char *file,
			      const char *name)
{
	char *path __free = xasprintf("[%s" RUNTIME_BEFORE_FILE "%.*s" RUNTIME_BEFORE_NAME "%.*s", runtime,
				      MAX_PIECE_LENGTH, file, MAX_PIECE_LENGTH, name);
	const char *kept;
	u64 id;

	pthread_mutex_lock(&functions->lock);
	kept = functions->paths.strings.nr + 1 < RUNTIME_MAX_FUNCTIONS ? path : LAST_PATH;
	id = strpool__id(&functions->paths, kept, strlen(kept));
	pthread_mutex_unlock(&functions->lock);
	return RUNTIME_FIRST_ADDRESS + id * RUNTIME_MAX_LINES;
}

static const char *runtime_functions__path(struct runtime_functions *functions, u64 id)
{
	const char *path;

	pthread_mutex_lock(&functions->lock);
	path = id < functions->paths.strings.nr ? functions->paths.strings.at[id] : NULL;
	pthread_mutex_unlock(&functions->lock);
	return path;
}

static void runtime_functions__announce_for(struct runtime_functions *functions, const struct sample *sample,
					    struct outbuf *out)
{
	u64_vec *announced = intmap__findnew(&functions->announced, sample->pid, sizeof(*announced));

	for (u32 i = 0; i < sample->callchain.nr; i++) {
		u64 address = load_u64(sample->callchain.data, i);
		u64 id = (address - RUNTIME_FIRST_ADDRESS) / RUNTIME_MAX_LINES;
		struct mmap_record mmap;

		if (!address__is_runtime_line(address) || (*vec__slot(announced, id / 64) & BIT(id % 64)))
			continue;
		announced->at[id / 64] |= BIT(id % 64);
		mmap = (struct mmap_record){
			.pid = sample->pid,
			.tid = sample->tid,
			.cpumode = PERF_RECORD_MISC_USER,
			.start = address - address % RUNTIME_MAX_LINES,
			.len = RUNTIME_MAX_LINES,
			.prot = PROT_READ | PROT_EXEC,
			.flags = MAP_PRIVATE,
			.path = runtime_functions__path(functions, id),
		};
		if (mmap.path)
			mmap_record__put(&mmap, sample, out);
	}
}

s32 record__renewed_process(const struct record *rec)
{
	struct comm_record comm;
	struct task_record task;

	if (rec->type == PERF_RECORD_COMM && !error__discard(comm_record__parse(&comm, rec)))
		return comm.exec ? comm.pid : 0;
	if ((rec->type == PERF_RECORD_FORK || rec->type == PERF_RECORD_EXIT) &&
	    !error__discard(task_record__parse(&task, rec)))
		return task.pid == task.tid ? task.pid : 0;
	return 0;
}

static void bits__delete(u64_vec *bits)
{
	if (bits)
		vec__exit(bits);
	free(bits);
}

void runtime_functions__forget_process(struct runtime_functions *functions, s32 pid)
{
	bits__delete(intmap__remove(&functions->announced, pid));
}

void runtime_functions__announce(struct runtime_functions *functions, const struct evlist *evlist,
				 const void *records, size_t size, struct outbuf *out)
{
	struct record rec;

	for (size_t at = 0; at < size; at += rec.size) {
		struct sample sample;
		struct evsel *evsel;

		rec = record__at((const u8 *)records + at);
		evsel = rec.type == PERF_RECORD_SAMPLE && (rec.misc & MISC_HAS_RUNTIME) ?
				evlist__event_of(evlist, &rec) :
				NULL;
		if (evsel && !error__discard(sample__parse(&sample, &rec, evsel)))
			runtime_functions__announce_for(functions, &sample, out);
		else if (rec.type != PERF_RECORD_SAMPLE)
			runtime_functions__forget_process(functions, record__renewed_process(&rec));
		outbuf__write(out, rec.data, rec.size);
	}
}

void runtime_functions__forget_announced(struct runtime_functions *functions)
{
	intmap__for_each(entry, &functions->announced)
		bits__delete(entry->value);
	intmap__exit(&functions->announced);
}

void runtime_functions__exit(struct runtime_functions *functions)
{
	runtime_functions__forget_announced(functions);
	strpool__exit(&functions->paths);
}
