/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Task views.
 *
 * The sequence stage changes a thread's name and mappings as it reads records, while workers are still
 * resolving older samples. So each sample carries a view: its thread as it was at that moment. A view never
 * changes, and any thread may read it.
 */
#pragma once

#include "util/machine/thread.h"

struct task_view {
	u64 serial; /* tells apart the threads that have had one tid */
	s32 pid, tid;
	const char *comm; /* equal names have the same address */
	bool has_exited;
	struct maps *maps;
	const struct maps *kernel_maps;

	/* It goes on changing. A tool may take a reference, to read its last name when the run is over. */
	struct thread *thread;
};

/* A view that borrows everything, and so is true only until the machine takes another record. */
static inline void task_view__init(struct task_view *view, struct thread *thread,
				   const struct maps *kernel_maps)
{
	view->serial = thread->serial;
	view->pid = thread->pid;
	view->tid = thread->tid;
	view->comm = thread->comm;
	view->has_exited = thread->has_exited;
	view->maps = thread->maps;
	view->kernel_maps = kernel_maps;
	view->thread = thread;
}

/* NULL for a guest and for the hypervisor. */
static inline const struct maps *task_view__maps_for(const struct task_view *task, u8 cpumode)
{
	if (cpumode == PERF_RECORD_MISC_KERNEL)
		return task->kernel_maps;
	return cpumode == PERF_RECORD_MISC_USER ? task->maps : NULL;
}

/* A copy that stays true until task_view__exit(). */
static inline struct task_view task_view__keep(const struct task_view *view)
{
	struct task_view kept = *view;

	kept.maps = maps__get(maps__freeze(view->maps));
	thread__get(view->thread);
	return kept;
}

static inline void task_view__exit(struct task_view *view)
{
	maps__put(view->maps);
	thread__put(view->thread);
}

static inline bool task_view__equals(const struct task_view *a, const struct task_view *b)
{
	return a->thread == b->thread && a->comm == b->comm && a->pid == b->pid &&
	       a->has_exited == b->has_exited && a->maps->version == b->maps->version;
}
