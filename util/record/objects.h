/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The objects that a recording maps as code. processes.h tells which of them are mapped, and which are
 * needed.
 *
 * An object is opened as soon as it is needed, while a process that maps it still lives. In the background it
 * is then put in the build-id cache or, lacking a build id, packed into memory; and its file is let go. The
 * object ends when no process maps it, and the present file of the recording does not need it.
 */
#pragma once

#include "lib/intmap.h"

#include "lib/clock.h"
#include "lib/log.h"
#include "lib/parallel.h"
#include "util/data/features.h"
#include "util/data/sideband.h"
#include "util/symbol/fingerprint.h"
#include <stdatomic.h>

struct build_id_cache;

#define NEEDED_FOR_GOOD UINT64_MAX

static inline void need_now(u64 *last_needed)
{
	*last_needed = max(*last_needed, clock__now());
}

struct recorded_object {
	struct mmap_record mmap; /* owns its path */
	u32 nr_mappings;
	u64 last_needed; /* by clock__now(); 0 for never; NEEDED_FOR_GOOD once it is in a file that goes on */

	/* The rest is private to objects.c. */
	u64 serial;
	bool is_reached, is_in_job;
	bool is_ambiguous;	  /* different files have gone by the same records */
	struct build_id build_id; /* the file's own, which a record may lack */
	struct stat st;
	struct fingerprint print;
	struct elf_file *file, *debug; /* until they are stored */
	struct outbuf packed;	       /* a JIT_FILE_OBJECT */
	struct error *failure;	       /* to store it */
};

typedef VEC(struct recorded_object *) recorded_object_vec;

/* Set the first group of fields, and leave the rest zero. */
struct recorded_objects {
	const struct build_id_cache *cache; /* to fill; or NULL */
	u64 cache_limit;		    /* in bytes; 0 for none */
	struct log *log;

	struct intmap all; /* by a hash of what their records say */
	_Atomic u64 nr_bytes_packed, nr_bytes_cached;
	u64 nr_bytes_minded; /* what the second was when the cache was last trimmed, or its growth told */
	u64 nr_ever;

	recorded_object_vec waiting, in_job; /* the job owns the second while it is busy */
	struct job job;
	atomic_bool is_busy;
};

/* Counts one more mapping of what the record names. NULL if that is no object, such as anonymous memory. */
struct recorded_object *recorded_objects__map(struct recorded_objects *objects,
					      const struct mmap_record *mmap);

/* Opens it, unless that was done, and has it stored. Returns false if its file is not in reach through that
 * mapping. */
bool recorded_objects__reach(struct recorded_objects *objects, struct recorded_object *object, s32 pid,
			     u64 start, u64 end);

/* Hands the new objects to the background, unless that is busy. Never waits. */
void recorded_objects__work(struct recorded_objects *objects);

/* Ends those that are not mapped, and were last needed before `since`. */
void recorded_objects__sweep(struct recorded_objects *objects, u64 since);

/* Finishes the work, lists those that were needed since then, and appends to the body of JIT_FILES. */
void recorded_objects__describe(struct recorded_objects *objects, u64 since, struct features *features,
				struct outbuf *files);

void recorded_objects__exit(struct recorded_objects *objects);
