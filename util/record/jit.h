/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files in which a recorded JIT names its code. They are taken hold of while their process lives, and
 * read when it ends or a file of the recording does, since they grow until then and some are written only at
 * exit.
 */
#pragma once

#include "util/symbol/jit-clock.h"

struct recorded_jit {
	s32 pid;
	s32 inner_pid; /* in its own namespace */
	struct jit_owner owner;
	int folder; /* its /tmp, which outlives the namespace in which it was mounted; or -1 if that is ours
		     */
	char *dump_path;
	int dump;
	bool has_ended;
	struct outbuf saved; /* once it has ended: its entries of the feature */
};

/* `relatives` are asked in turn for what the process itself is too short-lived to tell. */
struct recorded_jit *recorded_jit__new(s32 pid, const u32_vec *relatives) __must_check;
void recorded_jit__delete(struct recorded_jit *jit);

/* Takes the mapping by which the JIT announces its dump. */
void recorded_jit__hold_dump(struct recorded_jit *jit, const struct mmap_record *mmap);

/* Reads the files for the last time, and lets go of them. */
void recorded_jit__end(struct recorded_jit *jit, struct log *log);

/* Appends its files to the body of JIT_FILES. */
void recorded_jit__save(struct recorded_jit *jit, struct outbuf *files, struct log *log);

/* Appends a map that names nothing, and so keeps readers from the one on disk. */
void recorded_jit__save_blank(const struct recorded_jit *jit, struct outbuf *files);

/* Readings of the clocks, by which a dump's times are converted to the recording's. A zeroed set is empty. */
struct jit_clock_log {
	VEC(struct clock_reading) readings;
	u64 last_reading;
};

/* Call now and then. `evsel` is any of the events. */
void jit_clock_log__update(struct jit_clock_log *clocks, const struct evsel *evsel);
void jit_clock_log__save(struct jit_clock_log *clocks, const struct evsel *evsel, struct outbuf *files);
