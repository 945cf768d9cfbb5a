// SPDX-License-Identifier: GPL-2.0
#include "util/record/processes.h"

#include <stdio.h>
#include <sys/mman.h>

#include "lib/clock.h"
#include "util/symbol/objects.h"

#define MIN_TIMEOUT_MS 10
#define MAX_TIMEOUT_MS 100
#define PAGE_BITS 12

/* Reused pids can make a circle of parents. */
#define MAX_ANCESTORS 16

/* With any of these, a sample leads to addresses other than its own and those of its callchain. */
#define INDIRECT_FIELDS                                                                                 \
	(PERF_SAMPLE_STACK_USER | PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_ADDR | PERF_SAMPLE_REGS_USER | \
	 PERF_SAMPLE_AUX)

static struct recorded_process *recorded_processes__findnew(struct recorded_processes *processes, s32 pid)
{
	struct recorded_process *process = intmap__find(&processes->by_pid, (u32)pid);

	if (!process) {
		process = xnew(struct recorded_process);
		process->pid = pid;
		intmap__set(&processes->by_pid, (u32)pid, process);
		vec__push(&processes->all, process);
	}
	return process;
}

static void recorded_processes__list_ancestors(const struct recorded_processes *processes,
					       const struct recorded_process *process, u32_vec *pids)
{
	for (; process && process->parent > 0 && pids->nr < MAX_ANCESTORS;
	     process = intmap__find(&processes->by_pid, process->parent))
		vec__push(pids, process->parent);
}

/* ---- What samples need ---- */

/* If the process is gone, one that it came from may still see the same files. */
static void recorded_processes__reach(struct recorded_processes *processes,
				      const struct recorded_process *process,
				      const struct recorded_mapping *mapping)
{
	u32_vec ancestors __cleanup(vec__exit) = {};

	if (recorded_objects__reach(&processes->objects, mapping->object, process->pid, mapping->start,
				    mapping->end))
		return;
	recorded_processes__list_ancestors(processes, process, &ancestors);
	vec__for_each(pid, &ancestors) {
		if (recorded_objects__reach(&processes->objects, mapping->object, (s32)*pid, mapping->start,
					    mapping->end))
			return;
	}
}

static void recorded_processes__need(struct recorded_processes *processes,
				     const struct recorded_process *process,
				     const struct recorded_mapping *mapping)
{
	need_now(&mapping->object->last_needed);
	recorded_processes__reach(processes, process, mapping);
}

static void recorded_processes__note_address(struct recorded_processes *processes,
					     struct recorded_process *process, u64 address)
{
	/* The upper half has the kernel, and the marks within callchains. */
	if ((s64)address <= 0 || intmap__set(&process->sampled_pages, address >> PAGE_BITS, process))
		return;
	vec__for_each(mapping, &process->mappings) {
		if (address >= mapping->start && address < mapping->end)
			recorded_processes__need(processes, process, mapping);
	}
}

static void recorded_processes__note_sample(struct recorded_processes *processes, const struct sample *sample)
{
	struct recorded_process *process =
		sample->pid > 0 ? recorded_processes__findnew(processes, sample->pid) : NULL;

	if (!process || process->needs_all)
		return;
	if ((sample->evsel->attr.sample_type & INDIRECT_FIELDS) || sample->evsel->newer.defer_callchain) {
		process->needs_all = true;
		vec__for_each(mapping, &process->mappings)
			recorded_processes__need(processes, process, mapping);
		return;
	}
	recorded_processes__note_address(processes, process, sample->ip);
	for (u32 i = 0; i < sample->callchain.nr; i++)
		recorded_processes__note_address(processes, process, load_u64(sample->callchain.data, i));
}

/* Samples are noted at once, and mappings only at the end of their round. */
static bool recorded_process__has_sampled(const struct recorded_process *process,
					  const struct recorded_mapping *mapping)
{
	intmap__for_each(page, &process->sampled_pages) {
		if (page->key << PAGE_BITS >= mapping->start && page->key << PAGE_BITS < mapping->end)
			return true;
	}
	return process->needs_all;
}

/* ---- Changes ---- */

/* The kernel does not tell of unmapping, so a mapping lasts until another covers it. */
static void recorded_process__unmap(struct recorded_process *process, u64 start, u64 end)
{
	size_t nr_kept = 0;

	vec__for_each(mapping, &process->mappings) {
		if (mapping->start >= start && mapping->end <= end)
			mapping->object->nr_mappings--;
		else
			process->mappings.at[nr_kept++] = *mapping;
	}
	process->mappings.nr = nr_kept;
}

void recorded_process__unmap_all(struct recorded_process *process)
{
	recorded_process__unmap(process, 0, UINT64_MAX);
}

static void recorded_processes__add_mapping(struct recorded_processes *processes,
					    struct recorded_process *process, struct recorded_mapping mapping)
{
	vec__push(&process->mappings, mapping);
	if (!processes->config.follows_samples || recorded_process__has_sampled(process, &mapping))
		recorded_processes__need(processes, process, &mapping);
	else if (processes->config.reaches_all)
		recorded_processes__reach(processes, process, &mapping);
}

static struct recorded_jit *recorded_processes__jit(struct recorded_processes *processes,
						    struct recorded_process *process)
{
	u32_vec ancestors __cleanup(vec__exit) = {};

	if (!process->jit) {
		recorded_processes__list_ancestors(processes, process, &ancestors);
		process->jit = recorded_jit__new(process->pid, &ancestors);
	}
	return process->jit;
}

static void recorded_processes__map_kernel(struct recorded_processes *processes,
					   const struct mmap_record *mmap)
{
	struct recorded_object *object = recorded_objects__map(&processes->objects, mmap);

	if (object->last_needed)
		return;
	object->last_needed = NEEDED_FOR_GOOD;
	recorded_objects__reach(&processes->objects, object, mmap->pid, mmap->start, mmap->start + mmap->len);
}

static void recorded_processes__map(struct recorded_processes *processes, struct recorded_process *process,
				    const struct mmap_record *mmap)
{
	struct recorded_mapping mapping = { mmap->start, mmap->start + mmap->len };

	processes->last_mmap = clock__now();
	recorded_process__unmap(process, mapping.start, mapping.end);
	if (path__is_jit_dump(mmap->path)) {
		recorded_jit__hold_dump(recorded_processes__jit(processes, process), mmap);
		processes->has_dumps = true;
	} else if (mmap_record__is_anonymous(mmap)) {
		recorded_processes__jit(processes, process);
	} else if ((mapping.object = recorded_objects__map(&processes->objects, mmap))) {
		recorded_processes__add_mapping(processes, process, mapping);
	}
}

/* A child's first records may have left their ring a round before the fork left its own. */
static void recorded_processes__fork(struct recorded_processes *processes, const struct task_record *task,
				     u64 time)
{
	struct recorded_process *child = recorded_processes__findnew(processes, task->pid);
	const struct recorded_process *parent = intmap__find(&processes->by_pid, (u32)task->ppid);

	if (!task->already_running && (child->end_time || (child->first_time && child->first_time < time))) {
		struct recorded_process *earlier = intmap__remove(&processes->by_pid, (u32)task->pid);

		child = recorded_processes__findnew(processes, task->pid);
		child->needs_all =
			earlier->needs_all || earlier->sampled_pages.nr; /* those samples may be its own */
		recorded_processes__end(processes, earlier);
	}
	child->parent = task->ppid;
	child->first_time = child->first_time ?: time ?: 1;
	if (!parent || task->already_running || child->exec_time)
		return;
	vec__for_each(mapping, &parent->mappings) {
		mapping->object->nr_mappings++;
		recorded_processes__add_mapping(processes, child, *mapping);
	}
}

static void recorded_processes__apply(struct recorded_processes *processes, const struct record *rec,
				      u64 time)
{
	struct cursor body = record__body(rec);
	s32 pid = (s32)cursor__u32(&body); /* all four kinds start with it */
	struct recorded_process *process;
	struct mmap_record mmap;
	struct task_record task;
	struct comm_record comm;

	if (rec->type == PERF_RECORD_FORK) {
		if (!error__discard(task_record__parse(&task, rec)) && task.pid != task.ppid)
			recorded_processes__fork(processes, &task, time);
		return;
	}
	if (rec->type == PERF_RECORD_MMAP2 && error__discard(mmap_record__parse(&mmap, rec)))
		return;
	if (rec->type == PERF_RECORD_MMAP2 && mmap.cpumode != PERF_RECORD_MISC_USER) {
		if (processes->config.keeps_files && processes->config.has_kernel)
			recorded_processes__map_kernel(processes, &mmap);
		return;
	}

	process = recorded_processes__findnew(processes, pid);
	process->first_time = process->first_time ?: time ?: 1;
	if (rec->type == PERF_RECORD_MMAP2) {
		process->map_time = max(process->map_time, time);
		if (processes->config.keeps_files && (mmap.prot & PROT_EXEC))
			recorded_processes__map(processes, process, &mmap);
	} else if (rec->type == PERF_RECORD_EXIT) {
		process->exit_time = max(process->exit_time, time);
	} else if (!error__discard(comm_record__parse(&comm, rec)) && comm.exec &&
		   time > process->exec_time) {
		process->exec_time = time;
		snprintf(process->comm, sizeof(process->comm), "%s", comm.comm);

		/* Samples that are still in the rings may be of the old program. */
		if (process->map_time < time && !processes->config.sample_delay)
			recorded_process__unmap_all(process);
	}
}

void recorded_processes__note(struct recorded_processes *processes, const struct record *rec)
{
	const struct recorded_processes_config *config = &processes->config;
	bool is_sample = rec->type == PERF_RECORD_SAMPLE;
	struct sample sample;
	struct evsel *evsel;

	if (is_sample ? !config->follows_samples :
			rec->type != PERF_RECORD_MMAP2 && rec->type != PERF_RECORD_COMM &&
				rec->type != PERF_RECORD_FORK && rec->type != PERF_RECORD_EXIT)
		return;
	evsel = evlist__event_of(config->evlist, rec);
	if (evsel && !is_sample)
		order__push(&processes->changes, rec, record__time(rec, evsel), evsel->index);
	else if (evsel && !error__discard(sample__parse(&sample, rec, evsel)))
		recorded_processes__note_sample(processes, &sample);
}

void recorded_processes__work(struct recorded_processes *processes)
{
	const struct evlist *evlist = processes->config.evlist;
	struct record rec;
	u32 event;

	order__begin_release(&processes->changes, UINT64_MAX);
	while (order__pop(&processes->changes, &rec, &event))
		recorded_processes__apply(processes, &rec, record__time(&rec, evlist__at(evlist, event)));
	if (processes->has_dumps)
		jit_clock_log__update(&processes->clocks, evlist__at(evlist, 0));
	recorded_processes__sweep(processes);
	recorded_objects__work(&processes->objects);
}

/* Processes come in bursts, so this grows with the time since the last. */
int recorded_processes__timeout_ms(const struct recorded_processes *processes, int limit_ms)
{
	u64 quiet_ms = processes->last_mmap ? (clock__now() - processes->last_mmap) / NSEC_PER_MSEC : 0;

	return min(limit_ms, (int)min(MIN_TIMEOUT_MS + quiet_ms / 4, MAX_TIMEOUT_MS));
}
