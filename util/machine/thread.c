// SPDX-License-Identifier: GPL-2.0
#include "util/machine/thread.h"

#include "lib/alloc.h"

struct thread *thread__new(u64 serial, s32 pid, s32 tid, struct maps *maps)
{
	struct thread *thread = xnew(struct thread);

	refcnt__init(&thread->refcnt, "thread");
	thread->serial = serial;
	thread->pid = pid;
	thread->tid = tid;
	thread->ppid = -1;
	thread->maps = maps;
	return thread;
}

void thread__set_maps(struct thread *thread, struct maps *maps)
{
	maps__put(thread->maps);
	thread->maps = maps;
}

void thread__put(struct thread *self)
{
	if (!self || !refcnt__put(&self->refcnt))
		return;
	maps__put(self->maps);
	free(self);
}
