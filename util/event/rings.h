/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rings of a list of open events. Events share one for each CPU, or for each thread where they follow
 * it from CPU to CPU. Those that overwrite their oldest records share a second. A zeroed set is empty.
 */
#pragma once

#include <poll.h>
#include <stdatomic.h>

#include "lib/log.h"
#include "util/event/evlist.h"
#include "util/event/ring-size.h"
#include "util/event/ring.h"

struct shared_ring {
	struct ring ring;
	VEC(int) fds;		 /* the events that write here; the first has the mapping */
	_Atomic size_t nr_ended; /* that many of them, from the first on, have outlived their threads */
	bool is_overwritten;
	int cpu;    /* or CPU_ANY */
	u32 reader; /* the thread that waits for it and drains it */
};

/* Each ring has this reader until it is handed over. Different readers may work at the same time. */
#define RINGS_FIRST_READER 0

struct rings {
	VEC(struct shared_ring) all;
	size_t size;	 /* of each, in bytes */
	bool is_limited; /* the user may not lock the default size */
	atomic_bool
		has_run_full; /* a drain found a ring with little room left; whoever acts on that clears it */
	bool any_overwritten;
};

/*
 * Maps the rings, and notes each id's ring in the list. `size` is a power of two, or 0 for as much of
 * the default as the user may lock.
 */
struct error *rings__map(struct rings *rings, struct evlist *evlist, size_t size, struct log *log)
	__must_check;
void rings__exit(struct rings *rings);

/*
 * Gives the rings of these CPUs to another reader, except those that are overwritten. False if there is none.
 */
bool rings__hand_over(struct rings *rings, const struct cpu_map *cpus, u32 reader);

/*
 * Sleeps until one of the reader's rings is half full or ends, one of `others` is ready, or the time is up.
 */
struct error *rings__wait(struct rings *rings, u32 reader, struct pollfd *others, size_t nr_others,
			  int timeout_ms) __must_check;

/* Whether rings__wait() has seen the last watched thread exit. */
bool rings__have_ended(const struct rings *rings);

/* Delivers what the reader's rings hold, except those that are overwritten. Adds the bytes to `*drained`. */
struct error *rings__drain(struct rings *rings, u32 reader, struct record_sink *sink, u64 *drained)
	__must_check;

/* Delivers what is new in the rings that are overwritten. */
struct error *rings__dump(struct rings *rings, struct record_sink *sink) __must_check;
