/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The model of the profiled machine.
 *
 * A sample has only a thread id and addresses. To name them we need to know what the thread was called, and
 * what was mapped in its address space, at that moment. The machine knows that for the time of the last
 * record that it has been given: a session applies each FORK, COMM, MMAP and EXIT record to it in time order.
 *
 * The machine has threads (thread.h), which share address spaces (maps.h), whose maps point to objects
 * (util/symbol). Only one thread may use it. Others get a view of a task (task-view.h), and turn addresses
 * into ids with a table of frames (frames.h). synth.h goes the other way: it writes the records that describe
 * the tasks that were already running when a recording began.
 */
#pragma once

#include "lib/strpool.h"
#include "util/data/features.h"
#include "util/machine/jit.h"
#include "util/machine/thread.h"
#include "util/symbol/objects.h"

struct machine {
	struct refcnt refcnt;
	struct objects *objects;
	struct maps *kernel_maps;
	struct intmap threads; /* by tid */
	struct intmap cgroups; /* escaped paths, by id */
	struct strpool names;  /* comms and cgroup paths, which live as long as the machine */
	u64 nr_threads_ever;
	VEC(struct map *) latest_maps; /* two for each object: of its code, and of its data */

	/* A task runs on for a while after its EXIT record, so the latest to exit are still known. */
	VEC(struct thread *) exited;
	size_t nr_exited_limit;

	u64 last_forgetting;	/* by clock__now() */
	u32 nr_forgettings_due; /* what a record has left behind takes two to go */
};

DECLARE_REFCOUNTED(machine)

struct error *machine__new(const struct symbol_config *config, struct log *log, struct machine **machine)
	__must_check;

static inline struct thread *machine__find_thread(const struct machine *machine, s32 tid)
{
	return intmap__find(&machine->threads, (u32)tid);
}

/* Creates the thread if need be. The pid may be -1. The result is borrowed until the next record. */
struct thread *machine__thread(struct machine *machine, s32 pid, s32 tid);

/* Calls it ":TID", as one whose name is not known. */
void machine__name_after_tid(struct machine *machine, struct thread *thread);

/* Takes the entries of feature BUILD_ID. Returns false if one is damaged. */
bool machine__expect_build_ids(struct machine *machine, struct cursor entries);

/* Takes the JITs' files that the recording has kept. Returns false if they are damaged. */
bool machine__load_jit_files(struct machine *machine, const struct features *features);

/* Call for each sample, in time order, before its addresses are looked up. */
static inline void machine__catch_up(struct machine *machine, struct thread *thread,
				     const struct sample *sample)
{
	if (unlikely(thread->maps->jit_replay))
		maps__replay_jit(thread->maps, sample, machine->objects);
}

/*
 * Whether applying the record changes more than tasks and their mappings: the kernel's mappings, the cgroups,
 * or which of the tasks that have exited are still known. No task view has a copy of those.
 */
bool machine__changes_as_a_whole(const struct machine *machine, const struct record *rec);

/* Applies a record about tasks, mappings, cgroups or build ids, and ignores any other. */
struct error *machine__apply(struct machine *machine, const struct record *rec, u64 time) __must_check;

/* For a machine that runs without end: whether it is time for machine__forget_unused(). */
bool machine__is_due_to_forget(struct machine *machine);

/*
 * Forgets the threads that had exited by the last call, and then the objects that nothing refers to: see
 * objects__forget_unused(). Unless `old_names` is NULL, it gets the names so far, and the machine starts a
 * new pool. Whoever holds a name then calls machine__keep_name() or machine__keep_thread_names() before the
 * old go.
 */
void machine__forget_unused(struct machine *machine, struct strpool *old_names);
const char *machine__keep_name(struct machine *machine, const char *name);
void machine__keep_thread_names(struct machine *machine, struct thread *thread);
