/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The recorder's model of processes and objects.
 *
 * The recorder has to act while a process lives: only then can it reach the files that the process maps, and
 * those in which its JIT names code. So it follows the records as they leave the rings, and does not wait
 * until they can be put in exact order, as a session does. It keeps only what that needs, and everything has
 * an end:
 *
 *  - A *process* begins with its first record. It has ended when the kernel no longer knows it, or has given
 * its pid to another. Its JIT's files are then read and closed. It is forgotten once no more of its samples
 * can come, or if those files are needed, once they have been written.
 *  - An *object* (objects.h) is *needed* when a sample has an address in one of its mappings. Where the
 * target is a command or some tasks, and there is one file, all that they map is needed.
 *
 * processes.c follows the records, and processes-end.c has the ends of lives and of files.
 */
#pragma once

#include "util/data/thread-map-read.h"
#include "util/record/jit.h"
#include "util/record/objects.h"
#include "util/session/order.h"

struct recorded_mapping {
	u64 start, end;
	struct recorded_object *object;
};

struct recorded_process {
	s32 pid, parent;
	char comm[THREAD_COMM_SIZE]; /* as of its last exec */

	/* By the recording's clock: its first record, and the latest of each kind. */
	u64 first_time, exec_time, map_time, exit_time;

	/* By clock__now(); 0 for never. */
	u64 last_needed, end_time;

	VEC(struct recorded_mapping) mappings; /* of objects */
	struct intmap sampled_pages;	       /* a set, of the last second or so */
	bool needs_all;		  /* for as long: it had a sample whose addresses are not all known */
	struct recorded_jit *jit; /* or NULL */
};

struct recorded_processes_config {
	const struct evlist *evlist;
	bool keeps_files;     /* otherwise it only looks for detachments */
	bool has_kernel;      /* some event samples the kernel */
	bool reaches_all;     /* an object is opened and stored as soon as it is mapped, needed or not */
	bool follows_samples; /* otherwise every file needs all that was mapped in its time */
	u64 sample_delay;     /* how long a sample may stay in the rings */
	u64 window;	      /* how long a sample may wait to be written, after which it is dropped; or 0 */
};

/* The processes that the kernel has stopped following. */
struct detachments {
	size_t nr;
	u64 first_time;
	char first_comm[THREAD_COMM_SIZE];
};

/* Set `config` and the first group of fields in `objects`, and leave the rest zero. */
struct recorded_processes {
	struct recorded_processes_config config;
	struct recorded_objects objects;

	struct intmap by_pid;
	VEC(struct recorded_process *) all; /* oldest first, with those whose pid has been reused */
	struct order changes;		    /* the records of this round */
	struct jit_clock_log clocks;
	struct detachments detachments;
	u64 file_start, last_sweep, last_refresh, last_census, last_mmap; /* by clock__now() */
	bool has_dumps;
};

/* Must see every record. */
void recorded_processes__note(struct recorded_processes *processes, const struct record *rec);

/* Call after each round. It never waits for the background. */
void recorded_processes__work(struct recorded_processes *processes);

/* How long to wait for records, at most, so that a process that has just started is not gone by then. */
int recorded_processes__timeout_ms(const struct recorded_processes *processes, int limit_ms);

/* Call it after a dump into a file that goes on. What that needed no longer ends with the window. */
void recorded_processes__note_dump(struct recorded_processes *processes);

/* Sets the features BUILD_ID and JIT_FILES to what the present file needs, and starts on the next. */
void recorded_processes__finish_file(struct recorded_processes *processes, struct features *features);

/*
 * The kernel takes a task's events away when it executes a program that its owner may not debug. The records
 * then show an exec and an exit with no mapping between them, which no program that really ran can do.
 */
void recorded_processes__report_detached(struct recorded_processes *processes);

/* For when a command has ended by itself: warns of those of its children that still run, and counts them. */
size_t recorded_processes__report_survivors(struct recorded_processes *processes);

void recorded_processes__exit(struct recorded_processes *processes);

/* For processes.c. */
void recorded_process__unmap_all(struct recorded_process *process);
void recorded_processes__end(struct recorded_processes *processes, struct recorded_process *process);
void recorded_processes__sweep(struct recorded_processes *processes);
