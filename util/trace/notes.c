// SPDX-License-Identifier: GPL-2.0
#include "util/trace/notes.h"

#include <fcntl.h>
#include <limits.h>

#include "lib/file.h"
#include "util/event/cgroup.h"
#include "util/event/system.h"
#include "util/trace/descriptors.h"
#include "util/trace/socket-names.h"

/* The kernel counts its ids up from 1. */
#define FIRST_ID (UINT64_C(1) << 62)

struct evsel *evlist__add_unopened(struct evlist *evlist, const char *name)
{
	const struct evsel *model = evlist__at(evlist, 0) ?: &(const struct evsel){};
	const struct perf_event_attr *first = &model->attr;
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_CPU | PERF_SAMPLE_RAW,
		.read_format = first->read_format,
		.sample_id_all = 1,
		.use_clockid = first->use_clockid,
		.clockid = first->clockid,
	};
	struct evsel *evsel = evsel__new(&attr, sizeof(attr));

	evsel__set_name(evsel, name);
	cpu_map__add_all(&evsel->cpus, &model->cpus);
	evlist__add(evlist, evsel);
	evlist__add_id(evlist, evsel, FIRST_ID + evsel->index);
	return evsel;
}

/* With its size field, raw data is a multiple of 8 bytes. */
void evsel__put_raw_sample(struct evsel *evsel, struct sample *sample, const void *raw, size_t size,
			   struct outbuf *out)
{
	struct outbuf padded __outbuf = {};

	outbuf__write(&padded, raw, size);
	outbuf__repeat(&padded, 0, (s64)(ALIGN_UP(size + sizeof(u32), sizeof(u64)) - sizeof(u32) - size));
	sample->evsel = evsel;
	sample->id = evsel->ids.at[0];
	sample->raw = (struct sample_bytes){ (const u8 *)padded.data, padded.len };
	sample__put_record(sample, out);
}

void note__put(const struct note *note, struct evsel *evsel, pid_t pid, struct outbuf *out)
{
	struct outbuf raw __outbuf = {};

	outbuf__put_u32(&raw, note->kind);
	outbuf__put_u32(&raw, note->value);
	record__put_string(&raw, note->text ?: "", sizeof(u64));
	evsel__put_raw_sample(evsel, &(struct sample){ .pid = pid, .tid = pid }, raw.data, raw.len, out);
}

bool note__parse(struct note *note, const struct sample *sample)
{
	struct cursor in = cursor__over(sample->raw.data, sample->raw.size);

	note->kind = cursor__u32(&in);
	note->value = (s32)cursor__u32(&in);
	note->text = cursor__cstr(&in);
	return !in.overrun;
}

static bool closes_on_exec(pid_t pid, s32 fd)
{
	char *info __free = file__read_text("/proc/%d/fdinfo/%d", pid, fd);
	const char *flags = info ? strstr(info, "flags:") : NULL;

	return flags && (strtoul(flags + strlen("flags:"), NULL, 8) & O_CLOEXEC);
}

char *process__descriptor(pid_t pid, s32 fd)
{
	char *link __free =
		fd == CWD_FD ? xasprintf("/proc/%d/cwd", pid) : xasprintf("/proc/%d/fd/%d", pid, fd);
	char name[PATH_MAX];
	ssize_t len = readlink(link, name, sizeof(name));

	return len > 0 ? xstrndup(name, len) : NULL;
}

/* Once a process's first thread has ended, /proc shows the descriptors only under the others. */
static pid_t process__live_thread(pid_t pid)
{
	char *cwd __free = process__descriptor(pid, CWD_FD);
	u32_vec tids __cleanup(vec__exit) = {};

	if (!cwd)
		directory__list_numbers(&tids, "", "/proc/%d/task", pid);
	vec__for_each(tid, &tids) {
		if ((pid_t)*tid != pid)
			return (pid_t)*tid;
	}
	return pid;
}

static void put_descriptor(struct evsel *evsel, struct socket_names *sockets, struct thread_id thread, s32 fd,
			   struct outbuf *out)
{
	char *name __free = process__descriptor(thread.tid, fd);
	struct note note = { NOTE_DESCRIPTOR, fd };

	if (!name)
		return;
	note.text = socket_names__find(sockets, thread.tid, fd, name);
	if (fd != CWD_FD && closes_on_exec(thread.tid, fd))
		note.kind = NOTE_DESCRIPTOR_CLOEXEC;
	note__put(&note, evsel, thread.pid, out);
}

static struct error *deliver_process(struct evsel *evsel, struct socket_names *sockets, pid_t pid,
				     struct record_sink *sink)
{
	const struct thread_id thread = { .pid = pid, .tid = process__live_thread(pid) };
	u32_vec fds __cleanup(vec__exit) = {};
	struct outbuf records __outbuf = {};

	directory__list_numbers(&fds, "", "/proc/%d/fd", thread.tid);
	vec__push(&fds, CWD_FD);
	vec__for_each(fd, &fds)
		put_descriptor(evsel, sockets, thread, (s32)*fd, &records);
	return records.len ? sink->deliver(sink, records.data, records.len) : NULL;
}

/* Those of the groups below it too. */
static void list_cgroup_members(const char *directory, u32_vec *pids)
{
	string_vec pending __cleanup(string_vec__exit) = {};

	vec__push(&pending, xstrdup(directory));
	for (size_t i = 0; i < pending.nr; i++) {
		char *members __free = file__read_text("%s/cgroup.procs", pending.at[i]);
		string_vec entries __cleanup(string_vec__exit) = {};
		char *next = members;
		u32 pid;

		if (!members)
			continue;
		while ((pid = strtoul(next, &next, 10)))
			vec__push(pids, pid);
		directory__list(&entries, "%s", pending.at[i]);
		vec__for_each(entry, &entries)
			vec__push(&pending, xasprintf("%s/%s", pending.at[i], *entry));
	}
}

static struct error *list_processes(const struct event_scope *scope, u32_vec *pids)
{
	if (scope->cgroups.nr) {
		char *directory __free = NULL;
		int fd __close = -1;

		TRY(cgroup__open(scope->cgroups.at[0], &fd));
		directory = xasprintf("/proc/self/fd/%d", fd);
		list_cgroup_members(directory, pids);
	} else if (thread_map__is_any(&scope->threads)) {
		directory__list_numbers(pids, "", "/proc");
	} else {
		thread_map__for_each(thread, &scope->threads) {
			if (!pids->nr || vec__last(pids) != (u32)thread->pid)
				vec__push(pids, thread->pid);
		}
	}
	return NULL;
}

struct error *notes__deliver_descriptors(struct evsel *evsel, const struct event_scope *scope,
					 struct record_sink *sink)
{
	struct socket_names sockets __cleanup(socket_names__exit) = {};
	u32_vec pids __cleanup(vec__exit) = {};

	TRY(list_processes(scope, &pids));
	vec__for_each(pid, &pids) {
		if ((pid_t)*pid != getpid())
			TRY(deliver_process(evsel, &sockets, (pid_t)*pid, sink));
	}
	return NULL;
}
