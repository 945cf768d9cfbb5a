/* SPDX-License-Identifier: GPL-2.0 */
/* From the times of a jitdump to those of a recording, whose clock is by default another. */
#pragma once

#include "util/event/evsel.h"
#include "util/symbol/jit-dump.h"
#include "util/symbol/jit-files.h"

/* One moment by each clock. JIT_FILE_CLOCKS is an array of these, oldest first. */
struct clock_reading {
	u64 recording, monotonic, cycles;
};

/* Reads this machine's clocks now; the first is the one that times `evsel`. */
bool clock_reading__take(struct clock_reading *reading, const struct evsel *evsel);

struct jit_clock {
	VEC(struct clock_reading) readings; /* at least one */
	bool counts_cycles;
	bool is_guessed;
};

/* `announced` is when the JIT mapped its dump, or 0 if that was before the recording. */
void jit_clock__init(struct jit_clock *clock, const struct jit_files *files, const struct jit_dump *dump,
		     const struct evsel *evsel, u64 announced);
void jit_clock__exit(struct jit_clock *clock);

u64 jit_clock__to_recording(const struct jit_clock *clock, u64 time);

/* The warning for a guess that matters. */
struct error *jit_clock__explain_guess(const char *dump_path) __must_check;
