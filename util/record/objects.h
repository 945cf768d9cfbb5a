/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The objects that a recording maps as code, gathered from its records as they pass. Each is opened at
 * once, while the process that maps it still lives, and is put in the build-id cache in the background.
 */
#pragma once

#include <stdatomic.h>

#include "lib/log.h"
#include "lib/parallel.h"
#include "lib/strpool.h"
#include "util/data/features.h"
#include "util/record/objects-jit.h"

struct build_id_cache;

struct recorded_objects_config {
	const struct build_id_cache *cache; /* to fill; or NULL */
	bool only_sampled;		    /* pass over the objects of processes that have no samples */
	bool has_kernel;		    /* some event samples the kernel */
	const struct evsel *evsel;	    /* any of the events, for its clock */
};

struct recorded_object;
typedef VEC(struct recorded_object *) recorded_object_vec;

/* Set `config` and `log`, and leave the rest zero. */
struct recorded_objects {
	struct recorded_objects_config config;
	struct log *log;

	struct strpool keys;
	recorded_object_vec all; /* by the id of its key */
	struct intmap processes; /* by pid */
	struct recorded_jits jits;
	u64 last_mmap_time; /* when a process last mapped an object */

	recorded_object_vec waiting, in_job; /* the job owns the second while it is busy */
	struct job job;
	atomic_bool is_busy;
};

void recorded_objects__note_mmap(struct recorded_objects *objects, const struct mmap_record *mmap);
void recorded_objects__note_fork(struct recorded_objects *objects, const struct task_record *task);
void recorded_objects__note_sample(struct recorded_objects *objects, s32 pid);

/* Hands the new objects to the background, unless that is busy. Never waits. */
void recorded_objects__work(struct recorded_objects *objects);

/* How long to wait for records, at most, so that a process that has just started is not gone by then. */
int recorded_objects__timeout_ms(const struct recorded_objects *objects, int limit_ms);

/* Finishes the work, and sets the features BUILD_ID and JIT_FILES. */
void recorded_objects__finish(struct recorded_objects *objects, struct features *features);

void recorded_objects__exit(struct recorded_objects *objects);
