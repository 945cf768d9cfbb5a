/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files in which the recorded JITs name their code. They are taken hold of while their process lives,
 * and read when the recording ends, since they grow until then and some are written only at exit.
 */
#pragma once

#include "lib/intmap.h"
#include "util/data/sideband.h"
#include "util/symbol/jit-clock.h"

struct jit_process;

/* Starts zeroed. */
struct recorded_jits {
	struct intmap by_pid;
	VEC(struct jit_process *) all;
	VEC(int) folders; /* each /tmp that is not ours */
	bool has_dump;
	VEC(struct clock_reading) readings;
	u64 last_reading;
};

/* Takes an executable mapping, and returns whether it is a JIT's affair rather than an object's. */
bool recorded_jits__note_mmap(struct recorded_jits *jits, const struct mmap_record *mmap);

/* Call now and then, so that a dump's times can be converted to those of `evsel`. */
void recorded_jits__watch_clocks(struct recorded_jits *jits, const struct evsel *evsel);

/* Appends to the feature what there is to keep of the processes that `is_wanted`. */
void recorded_jits__save(struct recorded_jits *jits, const struct evsel *evsel, struct outbuf *feature,
			 bool (*is_wanted)(void *context, s32 pid), void *context);

void recorded_jits__exit(struct recorded_jits *jits);
