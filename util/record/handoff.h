/* SPDX-License-Identifier: GPL-2.0 */
/* --switch-output-command: gives each finished file to a command of the user's, one at a time. */
#pragma once

#include "lib/log.h"
#include "lib/vec.h"
#include "util/record/signals.h"

struct finished_file {
	char *path;
	time_t from, until;
};

/* Set the first group of fields, and leave the rest zero. */
struct file_handoff {
	const char *command; /* for the shell; or NULL */
	struct signals *signals;
	struct log *log;

	u64 nr_failures;
	VEC(struct finished_file) queue; /* oldest first */
	pid_t pid;			 /* of the command that has the first; or 0 */
};

void file_handoff__add(struct file_handoff *handoff, const char *path, time_t from);

/* Starts the next command once the last has ended. It never waits. */
void file_handoff__work(struct file_handoff *handoff);

/* Waits until every file has had its turn, or a signal comes. Fails if any command has. */
struct error *file_handoff__finish(struct file_handoff *handoff) __must_check;
