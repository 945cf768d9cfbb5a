// SPDX-License-Identifier: GPL-2.0
#include "util/sched/critical-path.h"

#include <sys/stat.h>

#include "lib/bisect.h"
#include "lib/escape.h"
#include "util/data/marks.h"
#include "util/record/workload.h"
#include "util/sched/wakeups.h"

#define MAX_PRINTED_LINKS 20

struct path_stretch {
	u64 start, end;
};

/* Those of one tid, the latest first. */
typedef VEC(struct path_stretch) stretch_vec;

/* A wait that another thread ended. */
struct path_handoff {
	u64 woken_at, end;
	struct path_thread *waker;
};

struct path_thread {
	s32 tid;
	char *comm;
	u64 born_at;
	struct path_thread *parent; /* or NULL */
	VEC(struct path_handoff) handoffs;
	u64 first_time, total; /* on the path */
};

struct path_finder {
	struct tool tool;
	struct wakeups wakeups;
	VEC(struct path_thread *) threads;
	struct intmap by_tid;
	s32 command; /* its pid, or 0 */
	u64 start;

	/* The path ends with the command, or else with the last thread that was seen to run. */
	struct path_end {
		struct path_thread *thread;
		u64 time;
	} last_exit, last_run;
};

static void path_finder__exit(struct path_finder *finder)
{
	vec__for_each(thread, &finder->threads) {
		vec__exit(&(*thread)->handoffs);
		free((*thread)->comm);
		free(*thread);
	}
	vec__exit(&finder->threads);
	intmap__exit(&finder->by_tid);
	wakeups__exit(&finder->wakeups);
}

static struct path_thread *path_finder__add(struct path_finder *finder, s32 tid)
{
	struct path_thread *thread = xnew(struct path_thread);

	thread->tid = tid;
	thread->comm = xasprintf(":%d", tid);
	vec__push(&finder->threads, thread);
	intmap__set(&finder->by_tid, (u32)tid, thread);
	return thread;
}

static struct path_thread *path_finder__findnew(struct path_finder *finder, s32 tid)
{
	return intmap__find(&finder->by_tid, (u32)tid) ?: path_finder__add(finder, tid);
}

static struct error *path_finder__on_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct path_finder *finder = container_of(tool, struct path_finder, tool);
	const struct sample *sample = resolved->sample;
	struct path_thread *thread, *waker;
	struct wakeup wakeup;

	if (wakeups__note(&finder->wakeups, resolved) || sample->tid <= 0)
		return NULL;
	thread = path_finder__findnew(finder, sample->tid);
	if (!evsel__is_off_cpu(sample->evsel)) {
		finder->start = min(finder->start, sample->time - (sample->time > 0));
		finder->last_run = (struct path_end){ thread, sample->time };
		return NULL;
	}

	finder->start = min(finder->start, sample->time - min(sample->period, sample->time));
	if (wakeups__take(&finder->wakeups, sample, &wakeup) &&
	    (waker = intmap__find(&finder->by_tid, (u32)wakeup.waker)))
		vec__push(&thread->handoffs, (struct path_handoff){ wakeup.time, sample->time, waker });
	return NULL;
}

static struct error *path_finder__on_record(struct tool *tool, const struct record *rec,
					    const struct sample *id __maybe_unused)
{
	struct path_finder *finder = container_of(tool, struct path_finder, tool);
	struct path_thread *parent, *child;
	struct comm_record comm;
	struct task_record task;

	if (rec->type == PERF_RECORD_COMM && !error__discard(comm_record__parse(&comm, rec))) {
		replace_string(&path_finder__findnew(finder, comm.tid)->comm, escape__dup(comm.comm));
		if (!finder->command && text__equals(comm.comm, WORKLOAD_COMM))
			finder->command = comm.pid;
	}
	if ((rec->type != PERF_RECORD_FORK && rec->type != PERF_RECORD_EXIT) ||
	    error__discard(task_record__parse(&task, rec)) || task.already_running)
		return NULL;
	if (rec->type == PERF_RECORD_EXIT) {
		if (task.pid == finder->command)
			finder->last_exit =
				(struct path_end){ path_finder__findnew(finder, task.tid), task.time };
		return NULL;
	}
	parent = path_finder__findnew(finder, task.ptid);
	child = path_finder__add(finder, task.tid);
	child->parent = parent;
	child->born_at = task.time;
	replace_string(&child->comm, xstrdup(parent->comm));
	return NULL;
}

static void critical_path__add(struct critical_path *path, struct path_thread *thread, u64 start, u64 end)
{
	stretch_vec *stretches = intmap__findnew(&path->stretches, (u32)thread->tid, sizeof(*stretches));

	vec__push(stretches, (struct path_stretch){ start, end });
	thread->first_time = start;
	thread->total += end - start;
	path->length += end - start;
}

/* Each turn uses up a handoff, or goes to an older thread. */
static void path_finder__walk(struct path_finder *finder, struct critical_path *path)
{
	struct path_end at = finder->last_exit.thread ? finder->last_exit : finder->last_run;

	while (at.thread) {
		struct path_thread *thread = at.thread;
		struct path_end before = { thread->parent, thread->parent ? thread->born_at : finder->start };

		while (thread->handoffs.nr && vec__last(&thread->handoffs).end > at.time)
			thread->handoffs.nr--;
		if (thread->handoffs.nr) {
			const struct path_handoff *handoff = &thread->handoffs.at[--thread->handoffs.nr];

			before = (struct path_end){ handoff->waker, handoff->woken_at };
		}
		before.time = min(before.time, at.time);
		critical_path__add(path, thread, before.time, at.time);
		at = before;
	}
}

static int path_link__compare_starts(const void *left, const void *right)
{
	const struct path_link *a = left, *b = right;

	return COMPARE(a->first_time, b->first_time) ?: COMPARE(a->tid, b->tid);
}

struct error *critical_path__find(struct critical_path *path, const struct session *session)
{
	struct session_config config = { .input = session->reader->path, .force = session->config->force };
	struct session *own __cleanup(session__putp) = NULL;
	struct path_finder finder __cleanup(path_finder__exit) = {
		.tool = { .sample = path_finder__on_sample,
			  .record = path_finder__on_record,
			  .may_lag = true,
			  .ignores_leaf = true },
		.start = UINT64_MAX,
	};
	struct stat st;

	if (text__equals(config.input, "-") || (!stat(config.input, &st) && S_ISFIFO(st.st_mode)))
		return error__hint(
			error__new("--critical-path reads the recording twice, so it takes no pipe"),
			"Save the recording in a file, and name that with -i.");
	TRY(session__open(&config, NULL, &own));
	TRY(wakeups__init(&finder.wakeups, own->evlist, "--critical-path"));
	TRY(session__run(own, &finder.tool));

	path_finder__walk(&finder, path);
	vec__for_each(entry, &finder.threads) {
		struct path_thread *thread = *entry;

		if (thread->total)
			vec__push(&path->chain,
				  (struct path_link){ take(thread->comm), thread->tid,
						      thread->first_time -
							      min(finder.start, thread->first_time),
						      thread->total });
	}
	vec__sort(&path->chain, path_link__compare_starts);
	return NULL;
}

void critical_path__exit(struct critical_path *path)
{
	intmap__delete_items(&path->stretches, vec__exit);
	vec__for_each(link, &path->chain)
		free(link->comm);
	vec__exit(&path->chain);
}

u64 critical_path__overlap(const struct critical_path *path, s32 tid, u64 end, u64 length)
{
	const stretch_vec *stretches = intmap__find(&path->stretches, (u32)tid);
	u64 start = end - min(length, end), overlap = 0;
	size_t at;

	if (!stretches)
		return 0;
	at = bisect(i, stretches->nr, stretches->at[i].start >= end);
	for (; at < stretches->nr && stretches->at[at].end > start; at++)
		overlap += min(stretches->at[at].end, end) - max(stretches->at[at].start, start);
	return overlap;
}

static int compare_descending(const void *a, const void *b)
{
	return COMPARE(*(const u64 *)b, *(const u64 *)a);
}

void critical_path__print_chain(const struct critical_path *path, struct outbuf *out)
{
	u64_vec totals __cleanup(vec__exit) = {};
	double length = (double)path->length;
	u64 least, nr_left = 0, time_left = 0;

	vec__for_each(link, &path->chain)
		vec__push(&totals, link->total);
	vec__sort(&totals, compare_descending);
	least = totals.nr > MAX_PRINTED_LINKS ? totals.at[MAX_PRINTED_LINKS - 1] : 0;

	outbuf__printf(out, "#\n# Critical path: %.3f ms, through %zu thread%s\n#\n# %12s %15s %8s  %s\n",
		       length / NSEC_PER_MSEC, path->chain.nr, text__plural(path->chain.nr), "From",
		       "On the path", "Share", "Thread");
	vec__for_each(link, &path->chain) {
		nr_left += link->total < least;
		time_left += link->total < least ? link->total : 0;
		if (link->total >= least)
			outbuf__printf(out, "# %9.3f ms %12.3f ms %7.2f%%  %s:%d\n",
				       (double)link->first_time / NSEC_PER_MSEC,
				       (double)link->total / NSEC_PER_MSEC,
				       100 * (double)link->total / length, link->comm, link->tid);
	}
	if (nr_left)
		outbuf__printf(out, "# %12s %12.3f ms %7.2f%%  %" PRIu64 " more\n", "",
			       (double)time_left / NSEC_PER_MSEC, 100 * (double)time_left / length, nr_left);
}
