// SPDX-License-Identifier: GPL-2.0
#include "util/trace/notes.h"

#include <fcntl.h>
#include <limits.h>

#include "lib/file.h"
#include "util/event/cgroup.h"
#include "util/event/system.h"
#include "util/trace/descriptors.h"

/* The kernel counts its ids up from 1. */
#define NOTES_ID (UINT64_C(1) << 62)

struct evsel *notes__add_event(struct evlist *evlist)
{
	const struct perf_event_attr *first = &evlist__at(evlist, 0)->attr;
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

	evsel__set_name(evsel, NOTES_EVENT);
	cpu_map__add_all(&evsel->cpus, &evlist__at(evlist, 0)->cpus);
	evlist__add(evlist, evsel);
	evlist__add_id(evlist, evsel, NOTES_ID);
	return evsel;
}

void note__put(const struct note *note, struct evsel *evsel, pid_t pid, struct outbuf *out)
{
	struct sample sample = { .evsel = evsel, .id = NOTES_ID, .pid = pid, .tid = pid };
	struct outbuf raw __outbuf = {};

	outbuf__put_u32(&raw, note->kind);
	outbuf__put_u32(&raw, note->value);
	record__put_string(&raw, note->text ?: "", sizeof(u64));
	outbuf__put_u32(&raw, 0); /* with its size field, raw data is a multiple of 8 bytes */
	sample.raw = (struct sample_bytes){ (const u8 *)raw.data, raw.len };
	sample__put_record(&sample, out);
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

static void put_descriptor(struct evsel *evsel, pid_t pid, s32 fd, struct outbuf *out)
{
	char *link __free =
		fd == CWD_FD ? xasprintf("/proc/%d/cwd", pid) : xasprintf("/proc/%d/fd/%d", pid, fd);
	char name[PATH_MAX] = {};
	struct note note = { NOTE_DESCRIPTOR, fd, name };

	if (readlink(link, name, sizeof(name) - 1) <= 0)
		return;
	if (fd != CWD_FD && closes_on_exec(pid, fd))
		note.kind = NOTE_DESCRIPTOR_CLOEXEC;
	note__put(&note, evsel, pid, out);
}

static struct error *deliver_process(struct evsel *evsel, pid_t pid, struct record_sink *sink)
{
	u32_vec fds __cleanup(vec__exit) = {};
	struct outbuf records __outbuf = {};

	directory__list_numbers(&fds, "", "/proc/%d/fd", pid);
	vec__push(&fds, CWD_FD);
	vec__for_each(fd, &fds)
		put_descriptor(evsel, pid, (s32)*fd, &records);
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

struct error *notes__deliver_descriptors(struct evsel *evsel, const struct capture *capture)
{
	u32_vec pids __cleanup(vec__exit) = {};

	TRY(list_processes(&capture->scope, &pids));
	vec__for_each(pid, &pids) {
		if ((pid_t)*pid != getpid())
			TRY(deliver_process(evsel, (pid_t)*pid, capture->sink));
	}
	return NULL;
}
