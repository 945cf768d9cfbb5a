// SPDX-License-Identifier: GPL-2.0
/* What it takes to trace tasks that already run: their youngest threads, and the calls that they are in. */
#include <errno.h>
#include <sys/ioctl.h>

#include "lib/clock.h"
#include "lib/file.h"
#include "util/event/task-status.h"
#include "util/trace/call-reader.h"
#include "util/trace/source-parts.h"

#define MAX_LISTINGS 100

/* ---- Threads that are born meanwhile ---- */

/* Opens an event for one more thread, on the CPU and into the ring of `model`. Returns 0 or an errno. */
static int open_like(struct capture *capture, struct evsel *evsel, struct event_fd model, pid_t tid)
{
	struct event_id id = *evlist__find_id(capture->evlist, model.id);
	int fd __close = evsel__open_at(evsel, tid, model.cpu, -1);

	if (fd < 0 || ioctl(fd, PERF_EVENT_IOC_ID, &model.id) ||
	    ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, capture->rings.all.at[id.ring].fds.at[0]) ||
	    (evsel->request.filter && ioctl(fd, PERF_EVENT_IOC_SET_FILTER, evsel->request.filter)))
		return errno;
	model.tid = id.tid = tid;
	model.fd = take_fd(&fd);
	*evlist__add_id(capture->evlist, evsel, model.id) = id;
	vec__push(&evsel->fds, model);
	return 0;
}

/* It is done when a listing shows no thread that has not had its turn. One event at a time, that is soon. */
static bool catch_up(struct capture *capture, struct evsel *evsel, struct event_fd model)
{
	struct thread_map threads __cleanup(thread_map__exit) = {};

	thread_map__for_each(thread, &capture->scope.threads)
		thread_map__add(&threads, thread->pid, thread->tid);
	for (int i = 0; i < MAX_LISTINGS; i++) {
		size_t next = thread_map__nr(&threads);

		thread_map__refresh(&threads);
		if (next == thread_map__nr(&threads))
			return true;
		for (; next < thread_map__nr(&threads); next++) {
			int errnum = open_like(capture, evsel, model, threads.threads.at[next].tid);

			if (errnum && errnum != ESRCH && !capture->scope.skip_refused)
				return false;
		}
	}
	return false;
}

static bool has_new_threads(const struct thread_map *known)
{
	struct thread_map threads __cleanup(thread_map__exit) = {};

	thread_map__for_each(thread, known)
		thread_map__add(&threads, thread->pid, thread->tid);
	thread_map__refresh(&threads);
	return thread_map__nr(&threads) > thread_map__nr(known);
}

void trace_source__catch_late_threads(struct trace_source *source, struct capture *capture)
{
	const struct capture_config *config = capture->config;
	bool has_all = true;

	if (!target__has_tasks(&config->target) || config->target.tids.nr ||
	    !tristate__or(config->sampling.inherit, true) || !has_new_threads(&capture->scope.threads))
		return;
	source->has_duplicates = true;
	evlist__for_each(evsel, capture->evlist) {
		if (evsel__is_software(evsel, PERF_COUNT_SW_BPF_OUTPUT))
			continue;
		for (size_t i = 0, nr = evsel->fds.nr; i < nr; i++) {
			if (!i || evsel->fds.at[i].cpu != evsel->fds.at[i - 1].cpu)
				has_all &= catch_up(capture, evsel, evsel->fds.at[i]);
		}
	}
	if (!has_all)
		log__error(
			source->log, LOG_LEVEL_WARNING,
			error__hint(
				error__new(
					"threads were born faster than perf could attach to them, and some may be missed"),
				"--ptrace holds them while it attaches."));
}

/* ---- Calls that are under way ---- */

static void saved_registers__exit(struct intmap *saved)
{
	intmap__for_each(entry, saved)
		free(entry->value);
	intmap__exit(saved);
}

/* The thread is not held, so what was read counts only if it is still in the same call afterwards. */
static void put_blocked(struct trace_source *source, struct call_reader *reader, struct thread_id thread,
			const u64 *saved, struct outbuf *out)
{
	struct registers registers;
	struct remote_call call, after;

	if (!remote_call__find_blocked(&call, thread, &registers))
		return;
	if (saved)
		memcpy(registers.saved, saved, sizeof(registers.saved));
	call_reader__copy_entry(reader, &call);
	call_reader__put(reader, source->blocked, clock__nsec(source->blocked->attr.clockid), &registers,
			 out);
	if (!remote_call__find_blocked(&after, thread, &registers) || after.number != call.number ||
	    memcmp(after.args, call.args, sizeof(call.args)) != 0)
		out->len = 0;
}

struct error *trace_source__deliver_blocked(struct trace_source *source, struct capture *capture)
{
	struct call_reader *reader __cleanup(call_reader__deletep) = call_reader__new(source);
	struct intmap saved __cleanup(saved_registers__exit) = {};
	struct error *err = NULL;

	if (evsel__has_user_stack(source->blocked))
		err = source->bpf ? registers__read_blocked(&capture->scope.threads, &saved) :
				    error__new("BPF is not in use");
	log__error(source->log, LOG_LEVEL_WARNING,
		   error__prefix(err, "the stack of a call that is already blocked may end early"));

	thread_map__for_each(thread, &capture->scope.threads) {
		struct outbuf records __outbuf = {};

		if (thread->tid == thread->pid && task__state(thread->tid) == 'T')
			log__warning(source->log,
				     "process %d is stopped, and does nothing until it gets SIGCONT",
				     thread->pid);
		put_blocked(source, reader, *thread, intmap__find(&saved, (u32)thread->tid), &records);
		if (records.len)
			TRY(capture->sink->deliver(capture->sink, records.data, records.len));
	}
	return NULL;
}
