// SPDX-License-Identifier: GPL-2.0
/* What keeps a machine that runs without end from growing. */
#include <malloc.h>

#include "lib/clock.h"
#include "util/machine/machine.h"

#define FORGETTING_INTERVAL (5 * NSEC_PER_SEC)

bool machine__is_due_to_forget(struct machine *machine)
{
	machine->last_forgetting = machine->last_forgetting ?: clock__now();
	return machine->nr_forgettings_due && clock__now() - machine->last_forgetting >= FORGETTING_INTERVAL;
}

const char *machine__keep_name(struct machine *machine, const char *name)
{
	return name ? strpool__intern(&machine->names, name) : NULL;
}

void machine__keep_thread_names(struct machine *machine, struct thread *thread)
{
	thread->comm = machine__keep_name(machine, thread->comm);
	thread->own_comm = machine__keep_name(machine, thread->own_comm);
}

/* A process's first thread stays as long as others run: new ones find their address space there. */
static void machine__forget_stale_threads(struct machine *machine)
{
	struct intmap running __cleanup(intmap__exit) = {};
	size_t nr_kept = 0;

	intmap__for_each(entry, &machine->threads) {
		struct thread *thread = entry->value;

		thread->is_stale &= thread->has_exited;
		if (!thread->is_stale)
			intmap__set(&running, (u32)thread->pid, thread);
	}
	vec__for_each(each, &machine->exited) {
		struct thread *thread = *each;
		bool is_listed = thread->has_exited && machine__find_thread(machine, thread->tid) == thread;

		if (is_listed && (!thread->is_stale || intmap__find(&running, (u32)thread->tid))) {
			thread->is_stale = true;
			machine->exited.at[nr_kept++] = thread;
			continue;
		}
		if (is_listed)
			thread__put(intmap__remove(&machine->threads, (u32)thread->tid));
		thread__put(thread);
	}
	machine->exited.nr = nr_kept;
}

void machine__forget_unused(struct machine *machine, struct strpool *old_names)
{
	machine__forget_stale_threads(machine);
	vec__for_each(map, &machine->latest_maps)
		map__put(*map);
	vec__exit(&machine->latest_maps);
	objects__forget_unused(machine->objects);
	malloc_trim(0);
	machine->last_forgetting = clock__now();
	machine->nr_forgettings_due -= !!machine->nr_forgettings_due;

	if (!old_names)
		return;
	swap(*old_names, machine->names);
	intmap__for_each(entry, &machine->threads)
		machine__keep_thread_names(machine, entry->value);
	intmap__for_each(entry, &machine->cgroups)
		entry->value = (char *)machine__keep_name(machine, entry->value);
}
