// SPDX-License-Identifier: GPL-2.0
#include "util/machine/describe.h"

/* A true fork, since that replaces an earlier thread with the same tid. */
static void machine__describe_thread(const struct machine *machine, const struct thread *thread,
				     const struct sample *id, struct outbuf *out)
{
	const struct thread *parent = machine__find_thread(machine, thread->ppid);
	struct task_record task = { .pid = thread->pid, .tid = thread->tid, .time = id->time };

	if (thread->tid != thread->pid) {
		task.ppid = task.ptid = thread->pid;
	} else if (parent && parent->pid != thread->pid) {
		task.ppid = parent->pid;
		task.ptid = parent->tid;
	}
	task_record__put(&task, PERF_RECORD_FORK, id, out);
	if (thread->own_comm)
		comm_record__put(&(struct comm_record){ .pid = thread->pid,
							.tid = thread->tid,
							.comm = thread->own_comm },
				 id, out);
}

static void maps__describe(const struct maps *maps, s32 pid, const struct sample *id, struct outbuf *out)
{
	for (const struct map_range *range = maps__next(maps, 0); range;
	     range = maps__next(maps, range->end)) {
		const struct map *map = range->map;
		const struct mmap_record mmap = {
			.pid = pid,
			.tid = pid,
			.cpumode = PERF_RECORD_MISC_USER,
			.start = range->start,
			.len = range->end - range->start,
			.pgoff = map->pgoff + (range->start - map->start),
			.inode = map->inode,
			.build_id = map->inode.inode ? (struct build_id){} : map->object->build_id,
			.prot = map->prot,
			.flags = map->flags,
			.path = map->object->path,
		};

		mmap_record__put(&mmap, id, out);
	}
}

void machine__describe_process(struct machine *machine, s32 pid, const struct sample *id, struct outbuf *out)
{
	const struct thread *leader = machine__find_thread(machine, pid);

	if (!leader || leader->pid != pid)
		return;
	machine__describe_thread(machine, leader, id, out);
	intmap__for_each(entry, &machine->threads) {
		const struct thread *thread = entry->value;

		if (thread->pid == pid && thread != leader && !thread->has_exited)
			machine__describe_thread(machine, thread, id, out);
	}

	/* Until an exec is done, the registers still point into the old program. */
	if (leader->maps->before_exec && !maps__next(leader->maps, 0))
		maps__describe(leader->maps->before_exec, pid, id, out);
	maps__describe(leader->maps, pid, id, out);
}
