// SPDX-License-Identifier: GPL-2.0
/* The ends of processes, and of the files of a recording. */
#include <errno.h>
#include <signal.h>

#include "lib/clock.h"
#include "lib/escape.h"
#include "util/event/task-status.h"
#include "util/record/processes.h"
#include "util/record/workload.h"

#define SWEEP_INTERVAL (100 * NSEC_PER_MSEC)

/* This often, the pages of samples are forgotten, and the owners of JITs are looked up again. */
#define REFRESH_INTERVAL NSEC_PER_SEC

/* This often, every process is asked whether it lives, since its exit may have been lost. */
#define CENSUS_INTERVAL (10 * NSEC_PER_SEC)

/* How long after its end the last records of a process may come. */
#define LINGER_TIME (500 * NSEC_PER_MSEC)

static void detachments__consider(struct detachments *detachments, const struct recorded_process *process)
{
	if (process->map_time >= process->exec_time || process->exit_time < process->exec_time)
		return;
	if (!detachments->nr++ || process->exec_time < detachments->first_time) {
		detachments->first_time = process->exec_time;
		memcpy(detachments->first_comm, process->comm, sizeof(process->comm));
	}
}

static void recorded_process__delete(struct recorded_process *process)
{
	recorded_process__unmap_all(process);
	vec__exit(&process->mappings);
	intmap__exit(&process->sampled_pages);
	recorded_jit__delete(process->jit);
	free(process);
}

/* Whatever the present file holds was noted at this time or later. It is never 0. */
static u64 recorded_processes__since(const struct recorded_processes *processes)
{
	u64 now = clock__now(), reach = processes->config.window + 2 * REFRESH_INTERVAL;

	return max(max(processes->file_start, 1), processes->config.window && now > reach ? now - reach : 0);
}

/* Moves what its latest samples say into `last_needed`. Its next ones then mark their objects anew. */
static void recorded_processes__refresh(struct recorded_processes *processes,
					struct recorded_process *process)
{
	struct jit_owner owner;

	if (process->needs_all || process->sampled_pages.nr ||
	    (!processes->config.follows_samples && !process->end_time))
		need_now(&process->last_needed);
	process->needs_all = false;
	intmap__exit(&process->sampled_pages);

	/* A server may give up root after it has started. */
	if (process->jit && !process->end_time && !process->jit->owner.uid &&
	    jit_owner__of_process(&owner, process->pid))
		process->jit->owner.uid = owner.uid;
}

void recorded_processes__end(struct recorded_processes *processes, struct recorded_process *process)
{
	if (!processes->config.follows_samples)
		need_now(&process->last_needed);
	process->end_time = process->end_time ?: clock__now();
	if (process->jit)
		recorded_jit__end(process->jit, processes->objects.log);
}

/* Returns whether nothing is left of it that a file may need. */
static bool recorded_processes__wind_up(struct recorded_processes *processes,
					struct recorded_process *process)
{
	if (process->jit)
		recorded_jit__end(process->jit, processes->objects.log);
	if (clock__now() - process->end_time < LINGER_TIME + processes->config.sample_delay)
		return false;
	recorded_processes__refresh(processes, process);
	recorded_process__unmap_all(process);
	return !process->jit || !process->jit->saved.len ||
	       process->last_needed < recorded_processes__since(processes);
}

/* An EXIT record is only a thread's, and an exec that changes the credentials makes one too. */
static bool recorded_process__is_gone(const struct recorded_process *process, bool is_census)
{
	return (process->exit_time || is_census) &&
	       (process->pid <= 0 || (kill(process->pid, 0) && errno == ESRCH));
}

static bool is_due(u64 *last, u64 interval)
{
	if (clock__now() - *last < interval)
		return false;
	*last = clock__now();
	return true;
}

void recorded_processes__sweep(struct recorded_processes *processes)
{
	bool is_census, is_refresh;
	size_t nr_kept = 0;

	if (!is_due(&processes->last_sweep, SWEEP_INTERVAL))
		return;
	is_census = is_due(&processes->last_census, CENSUS_INTERVAL);
	is_refresh = is_due(&processes->last_refresh, REFRESH_INTERVAL);
	vec__for_each(each, &processes->all) {
		struct recorded_process *process = *each;

		if (!process->end_time && recorded_process__is_gone(process, is_census))
			recorded_processes__end(processes, process);
		if (is_refresh)
			recorded_processes__refresh(processes, process);
		if (!process->end_time || !recorded_processes__wind_up(processes, process)) {
			processes->all.at[nr_kept++] = process;
			continue;
		}
		if (intmap__find(&processes->by_pid, (u32)process->pid) == process)
			intmap__remove(&processes->by_pid, (u32)process->pid);
		detachments__consider(&processes->detachments, process);
		recorded_process__delete(process);
	}
	processes->all.nr = nr_kept;
	if (is_refresh)
		recorded_objects__sweep(&processes->objects, recorded_processes__since(processes));
}

static void recorded_processes__keep_mapped(struct recorded_processes *processes)
{
	vec__for_each(process, &processes->all) {
		recorded_processes__refresh(processes, *process);
		if (processes->config.follows_samples)
			continue;
		vec__for_each(mapping, &(*process)->mappings)
			need_now(&mapping->object->last_needed);
	}
}

/* A recording tells JITs apart only by their pids. Readers take the first entry that they find for one. */
static void recorded_processes__save_jits(struct recorded_processes *processes, u64 since,
					  struct outbuf *files)
{
	struct intmap by_pid __cleanup(intmap__exit) = {};
	VEC(struct recorded_jit *) jits __cleanup(vec__exit) = {};
	struct log *log = processes->objects.log;
	bool has_dumps = false;

	vec__for_each(process, &processes->all) {
		struct recorded_jit *jit = (*process)->last_needed >= since ? (*process)->jit : NULL;
		const struct recorded_jit *earlier = jit ? intmap__set(&by_pid, (u32)jit->pid, jit) : NULL;

		if (jit)
			vec__push(&jits, jit);
		if (earlier) {
			log__warning(log, "two JITs had the pid %d in turn, so their code gets no names",
				     jit->pid);
			recorded_jit__save_blank(earlier, files);
			recorded_jit__save_blank(jit, files);
		}
	}
	vec__for_each(jit, &jits) {
		recorded_jit__save(*jit, files, log);
		has_dumps |= !!(*jit)->dump_path;
	}
	if (has_dumps)
		jit_clock_log__save(&processes->clocks, evlist__at(processes->config.evlist, 0), files);
}

void recorded_processes__note_dump(struct recorded_processes *processes)
{
	u64 since = recorded_processes__since(processes);

	recorded_processes__work(processes);
	recorded_processes__keep_mapped(processes);
	vec__for_each(process, &processes->all) {
		if ((*process)->last_needed >= since)
			(*process)->last_needed = NEEDED_FOR_GOOD;
	}
	intmap__for_each(entry, &processes->objects.all) {
		struct recorded_object *object = entry->value;

		if (object->last_needed >= since)
			object->last_needed = NEEDED_FOR_GOOD;
	}
}

void recorded_processes__finish_file(struct recorded_processes *processes, struct features *features)
{
	struct outbuf *files = features__set(features, FEATURE_JIT_FILES);
	u64 since = recorded_processes__since(processes);

	recorded_processes__work(processes);
	recorded_processes__keep_mapped(processes);
	recorded_objects__describe(&processes->objects, since, features, files);
	recorded_processes__save_jits(processes, since, files);
	if (!files->len)
		features__remove(features, FEATURE_JIT_FILES);
	processes->file_start = clock__now();
}

void recorded_processes__report_detached(struct recorded_processes *processes)
{
	struct detachments all = processes->detachments;
	char *name __free = NULL, *others __free = NULL;

	vec__for_each(process, &processes->all)
		detachments__consider(&all, *process);
	if (!all.nr)
		return;
	name = escape__dup(all.first_comm);
	if (all.nr > 1)
		others = xasprintf(", nor of %zu more such process%s", all.nr - 1, all.nr > 2 ? "es" : "");
	log__error(
		processes->objects.log, LOG_LEVEL_WARNING,
		error__hint(error__new("nothing was recorded of '%s' and its children%s", name, others ?: ""),
			    DETACHMENT_HINT "\nA process that dies within its exec looks the same."));
}

/* One that has been killed may not have had the time to exit. */
static bool process_runs_on(s32 pid)
{
	char *pending __free = task__status(pid, "ShdPnd");

	return pending && !strtoull(pending, NULL, 16) && task__status_number(pid, "VmSize") >= 0;
}

size_t recorded_processes__report_survivors(struct recorded_processes *processes)
{
	char *comm __free = NULL, *name __free = NULL;
	size_t nr = 0;
	s32 first = 0;

	vec__for_each(process, &processes->all) {
		if (!(*process)->end_time && process_runs_on((*process)->pid) && !nr++)
			first = (*process)->pid;
	}
	if (!nr)
		return 0;
	comm = file__read_text("/proc/%d/comm", first);
	name = escape__dup(comm ?: "");
	log__error(
		processes->objects.log, LOG_LEVEL_WARNING,
		error__hint(
			error__new("the command has ended, but left %zu process%s running, such as '%s' (%d)",
				   nr, nr > 1 ? "es" : "", name, first),
			"To record a daemon, start it in the foreground, or attach with -p %d --descendants.",
			first));
	return nr;
}

void recorded_processes__exit(struct recorded_processes *processes)
{
	vec__for_each(process, &processes->all)
		recorded_process__delete(*process);
	vec__exit(&processes->all);
	intmap__exit(&processes->by_pid);
	order__exit(&processes->changes);
	vec__exit(&processes->clocks.readings);
	recorded_objects__exit(&processes->objects);
}
