/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Undoing changes to tracefs, however perf ends.
 *
 * The kernel keeps a probe or a tracing instance until someone removes it, and a perf that is killed cannot.
 * So before each change, perf tells a process of its own how to undo it. That process, the janitor, waits
 * until their connection closes, and then takes the steps in reverse order.
 */
#pragma once

#include "lib/error.h"

/* Starts zeroed. The process starts with the first step. */
struct janitor {
	bool is_running;
	int fd;
};

enum undo_step { UNDO_APPEND = 'a', UNDO_REPLACE = 'w', UNDO_RMDIR = 'd' };

struct error *janitor__plan(struct janitor *janitor, enum undo_step step, const char *path, const char *text)
	__must_check;

/* Returns when all has been undone. */
void janitor__exit(struct janitor *janitor);

/* One write to a file of tracefs, which `replaces` what that holds or adds to it. Returns 0 or an errno. */
int tracefs_file__write(const char *path, const char *text, bool replaces);
