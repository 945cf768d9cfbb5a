/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The console: what a command prints, when it is not a full-screen program.
 *
 * A command writes its results to `out`, which is standard output, and its warnings to `log`, which goes to
 * standard error. On a terminal, these share the screen with a pager (pager.h) and with a line that shows
 * progress (progress-line.h). The console keeps the four from writing over each other: a message erases the
 * progress line first, and waits until the user has left the pager.
 *
 * perf.c makes the only console, hands `out` and `log` to the command, and ends with console__conclude().
 */
#pragma once

#include <pthread.h>

#include "lib/color.h"
#include "lib/log.h"
#include "util/ui/console/progress-line.h"

struct console {
	struct outbuf out;
	struct log log;
	pthread_t owner; /* the only thread that may touch `out` */
	enum color_mode color_mode;
	const char *pager; /* the shell command for console__page(), or NULL */
	int debug_fd;	   /* where the messages of -v go in place of standard error, or -1 */
	bool is_terminal;  /* standard output, before any pager */
	struct progress_line progress;
};

void console__init(struct console *console);
void console__exit(struct console *console);

void console__set_color_mode(struct console *console, enum color_mode mode);

/* For a command that writes to the terminal through this console alone. */
void console__allow_progress(struct console *console);

/* The pager starts with the first output. Messages then wait for its end. */
void console__page(struct console *console);

/*
 * For a process that is about to die: erases the progress line, and waits for the pager. Safe in a handler.
 */
void console__emergency_cleanup(void);

/*
 * Ends the output after a command that returned `err`, and shows what failed. Returns the exit status, which
 * is `status` if nothing did.
 */
int console__conclude(struct console *console, struct error *err, int status);
