/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Records two shell commands in turn, several times each, so that a change in the machine's speed touches
 * both alike. The recordings go into the folders "before" and "after". The commands read nothing and print to
 * standard error: each run must get the same input, and standard output is for the comparison.
 *
 * A machine's speed can change faster than a run lasts. Commands that run *together* share one CPU, so that
 * their turns are the scheduler's, of milliseconds. Each then has a child process as its recorder.
 */
#pragma once

#include "lib/log.h"

/* Set the first group of members, and leave the rest zero. */
struct turns {
	u32 nr_runs;
	bool run_together;
	const char *kept_in; /* NULL for a temporary folder */
	struct log *log;

	/* Makes one recording. It fails if the command does, since a run that ends early looks fast. */
	struct error *(*record)(void *context, const char *command, const char *output, bool is_first);
	void *context;

	char *sides[2]; /* the two folders */
	char *temporary;
	int fatal_signal; /* that ended a command or the recording, or 0; `record` sets it too */
};

struct error *turns__record(struct turns *turns, char *const commands[2]) __must_check;

/* Removes the recordings, unless they are to be kept. */
void turns__exit(struct turns *turns);
