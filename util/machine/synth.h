/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Makes the records that the kernel does not: those that describe a run, and those for the code and the
 * tasks that were there before it. Each function has delivered all of its records when it returns, and
 * stops at the sink's first error.
 */
#pragma once

#include "lib/arena.h"
#include "lib/log.h"
#include "util/data/sideband.h"
#include "util/data/thread-map-read.h"
#include "util/event/sink.h"
#include "util/event/thread-map.h"

/* The size field of a record has 16 bits. A longer map is split, and all parts but the last are marked. */
#define THREAD_MAP_MAX_ENTRIES 2729

/* Set the first group of fields, and leave the rest zero. */
struct synth {
	struct record_sink *sink;
	const struct evlist *evlist; /* its first event lays out the sample ids */
	struct log *log;
	u64 time;	     /* of the records; 0 for before all else */
	u32 maps_timeout_ms; /* for each process; 0 for none */
	bool omits_maps;     /* of tasks */
	bool data_maps;	     /* also the mappings that are not executable */
	bool build_ids;	     /* in place of inodes */
	bool namespaces;     /* of each thread */

	struct outbuf pending;
	struct intmap known_files; /* to struct build_id */
	struct arena arena;
};

void synth__exit(struct synth *synth);

struct error *synth__id_index(struct synth *synth) __must_check;
struct error *synth__event_updates(struct synth *synth) __must_check;
struct error *synth__thread_map(struct synth *synth, const struct thread_map *threads) __must_check;
struct error *synth__cpu_map(struct synth *synth, const struct cpu_map *cpus) __must_check;
struct error *synth__finished_init(struct synth *synth) __must_check;

/* The mappings of the kernel and its modules, if this user may know their addresses. */
struct error *synth__kernel(struct synth *synth) __must_check;

/* The kernel writes no record when it loads a module. So a recorder watches for that, and maps them again. */
struct module_watch {
	s64 nr_uevents;
	u64 hash; /* as loaded_modules__hash() gives it */
};

/* Whether modules have come or gone since the last call. */
bool module_watch__has_changed(struct module_watch *watch);
struct error *synth__modules(struct synth *synth) __must_check;

/* Sets the path and the addresses of the kernel's own mapping, unless the listing hides them. */
bool kallsyms__find_code(const char *path, struct mmap_record *mmap);

/* The threads and mappings of each process that has a thread in the map; for THREAD_ANY, of all. */
struct error *synth__tasks(struct synth *synth, const struct thread_map *threads) __must_check;
struct error *synth__comm(struct synth *synth, pid_t pid, pid_t tid, const char *comm) __must_check;

/* Every cgroup of the hierarchy that the kernel tags samples with. */
struct error *synth__cgroups(struct synth *synth) __must_check;

/* For the synth-*.c files: the sample id to end a record with, and the delivery of `pending`. */
struct sample synth__sample_id(const struct synth *synth);
struct error *synth__flush(struct synth *synth) __must_check;
