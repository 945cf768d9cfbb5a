// SPDX-License-Identifier: GPL-2.0
#include "util/sched/task.h"

#include <stdio.h>

#include "lib/text.h"

struct error *sched_tasks__init(struct sched_tasks *tasks)
{
	static const struct symbol_config no_symbols;

	*tasks = (struct sched_tasks){};
	return machine__new(&no_symbols, NULL, &tasks->machine);
}

void sched_tasks__exit(struct sched_tasks *tasks)
{
	vec__for_each(task, &tasks->all)
		free(*task);
	vec__exit(&tasks->all);
	intmap__exit(&tasks->by_tid);
	machine__put(tasks->machine);
}

struct error *sched_tasks__see_record(struct sched_tasks *tasks, const struct record *rec)
{
	struct mmap_record mmap;

	switch (rec->type) {
	case PERF_RECORD_COMM:
	case PERF_RECORD_FORK:
		tasks->nr_changes++;
		__fallthrough;
	case PERF_RECORD_EXIT:
		return machine__apply(tasks->machine, rec, 0);
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		TRY(mmap_record__parse(&mmap, rec));
		if (mmap.cpumode != PERF_RECORD_MISC_KERNEL && mmap.cpumode != PERF_RECORD_MISC_GUEST_KERNEL)
			machine__thread(tasks->machine, mmap.pid, mmap.tid);
		return NULL;
	default:
		return NULL;
	}
}

struct sched_task *sched_tasks__add(struct sched_tasks *tasks, s32 tid)
{
	struct sched_task *task = xnew(struct sched_task);
	char name[sizeof(":-2147483648")];

	snprintf(name, sizeof(name), ":%d", tid);
	task->comm = strpool__intern(&tasks->machine->names, tid ? name : "swapper");
	task->index = tasks->all.nr;
	task->tid = tid;
	task->pid = tid ? -1 : 0;
	task->ppid = -1;
	task->cpu = CPU_ANY;
	vec__push(&tasks->all, task);
	intmap__set(&tasks->by_tid, (u32)tid, task);
	return task;
}

static void sched_tasks__follow_thread(const struct sched_tasks *tasks, struct sched_task *task)
{
	const struct thread *thread = machine__find_thread(tasks->machine, task->tid);

	task->nr_changes_seen = tasks->nr_changes;
	if (!thread)
		return;
	task->pid = thread->pid;
	if (!task->parent)
		task->ppid = thread->ppid;
	if (thread->has_comm && thread->comm != task->thread_comm) {
		task->comm = task->thread_comm = thread->comm;
		task->traced_comm[0] = '\0';
	}
}

void sched_tasks__update_identity(struct sched_tasks *tasks, struct sched_task *task,
				  struct sample_bytes comm)
{
	size_t len = min(comm.size, TASK_COMM_SIZE - 1);

	if (task->pid < 0 || task->nr_changes_seen != tasks->nr_changes)
		sched_tasks__follow_thread(tasks, task);
	if (likely(!len || !strncmp(task->traced_comm, (const char *)comm.data, len)) || !comm.data[0])
		return;

	memcpy(task->traced_comm, comm.data, len);
	task->traced_comm[len] = '\0';

	/* /proc adds to a worker's name the queue that it serves. */
	if (!text__starts_with(task->comm, "kworker/") || !text__starts_with(task->comm, task->traced_comm))
		task->comm = strpool__intern_escaped(&tasks->machine->names, task->traced_comm);
}
