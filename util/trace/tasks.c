// SPDX-License-Identifier: GPL-2.0
#include "util/trace/tasks.h"

#include "lib/text.h"
#include "util/trace/effects.h"

/* Takes over the reference to the descriptors. */
static struct trace_task *tasks__add(struct tasks *tasks, s32 pid, s32 tid, struct descriptors *descriptors,
				     bool is_compat)
{
	struct trace_task *task = xnew(struct trace_task);

	*task = (struct trace_task){
		.pid = pid, .tid = tid, .descriptors = descriptors, .is_compat = is_compat
	};
	intmap__set(&tasks->by_tid, (u32)tid, task);
	return task;
}

struct trace_task *tasks__findnew(struct tasks *tasks, s32 pid, s32 tid)
{
	struct trace_task *task = tasks__find(tasks, tid), *first;

	if (likely(task))
		return task;
	first = tasks__find(tasks, pid) ?: tasks__add(tasks, pid, pid, descriptors__new(), false);
	return pid == tid ?
		       first :
		       tasks__add(tasks, pid, tid, descriptors__get(first->descriptors), first->is_compat);
}

static void trace_task__delete(struct trace_task *task)
{
	if (!task)
		return;
	descriptors__put(task->descriptors);
	outbuf__exit(&task->copies);
	outbuf__exit(&task->chunks);
	intmap__exit(&task->event_ids);
	outbuf__exit(&task->early_copies);
	free(task->call.closed);
	free(task);
}

void tasks__remove(struct tasks *tasks, s32 tid)
{
	trace_task__delete(intmap__remove(&tasks->by_tid, (u32)tid));
}

void tasks__exit(struct tasks *tasks)
{
	intmap__for_each(entry, &tasks->by_tid)
		trace_task__delete(entry->value);
	intmap__exit(&tasks->by_tid);
}

void tasks__fork(struct tasks *tasks, const struct task_record *fork)
{
	struct trace_task *parent = tasks__find(tasks, fork->ptid);
	bool shares;

	if (!parent)
		return;
	shares = fork->pid == fork->ppid || (parent->in_call && call__shares_descriptors(&parent->call));
	tasks__add(tasks, fork->pid, fork->tid,
		   shares ? descriptors__get(parent->descriptors) : descriptors__copy(parent->descriptors),
		   parent->is_compat);
}

/* Any thread may exec. The others end, and it takes the first one's tid. */
static struct trace_task *tasks__promote_survivor(struct tasks *tasks, s32 pid)
{
	intmap__for_each(entry, &tasks->by_tid) {
		struct trace_task *task = entry->value;

		if (task->pid == pid) {
			intmap__remove(&tasks->by_tid, (u32)task->tid);
			task->tid = pid;
			intmap__set(&tasks->by_tid, (u32)pid, task);
			return task;
		}
	}
	return NULL;
}

void tasks__exec(struct tasks *tasks, s32 pid)
{
	struct trace_task *task = tasks__find(tasks, pid) ?: tasks__promote_survivor(tasks, pid);
	struct descriptors *shared;

	task = task ?: tasks__findnew(tasks, pid, pid);
	shared = task->descriptors;
	task->descriptors = descriptors__copy(shared);
	descriptors__put(shared);
	descriptors__close_range(task->descriptors, 0, UINT32_MAX, CLOSE_MARKED);
	task->is_compat = false;
	task->is_loading = true;
}

bool tasks__survive_exit(struct tasks *tasks, s32 tid)
{
	struct trace_task *task = tasks__find(tasks, tid);

	if (!task || !task->is_loading)
		return false;
	tasks->nr_detached += !task->is_detached;
	task->is_detached = task->outlives_exit_record = true;
	return true;
}

void tasks__note_mapping(struct tasks *tasks, const struct mmap_record *mmap)
{
	struct trace_task *task = tasks__find(tasks, mmap->pid);

	/* Events that watch whole CPUs go on seeing a task that has lost its own. */
	if (task) {
		tasks->nr_detached -= task->is_detached;
		task->is_detached = task->is_loading = false;
	}

	/* Every recording has the vdso's mapping, which lies below 4 GB only in a 32-bit process. */
	if (mmap->start <= UINT32_MAX && text__equals(mmap->path, "[vdso]"))
		tasks__findnew(tasks, mmap->pid, mmap->pid)->is_compat = true;
}

void trace_task__keep_copies(struct trace_task *task, struct cursor copies)
{
	task->copies.len = 0;
	outbuf__write(&task->copies, copies.next, cursor__left(&copies));
	task->call.at_entry = cursor__over(task->copies.data, task->copies.len);
}

void trace_task__leave_call(struct trace_task *task)
{
	task->in_call = task->is_announced = task->was_blocked = false;
	task->early_copies.len = task->chunks.len = 0;
	if (unlikely(task->call.closed))
		replace_string(&task->call.closed, NULL);
}
