/* SPDX-License-Identifier: GPL-2.0 */
/* Standard output and the log on standard error, which share a terminal with a pager and a progress line. */
#pragma once

#include <pthread.h>

#include "lib/color.h"
#include "lib/log.h"
#include "util/ui/console/meter.h"

struct console {
	struct outbuf out;
	struct log log;
	pthread_t owner; /* the only thread that may touch `out` */
	enum color_mode color_mode;
	const char *pager; /* the shell command for console__page(), or NULL */
	int debug_fd;	   /* where the messages of -v go in place of standard error, or -1 */
	bool is_terminal;  /* standard output, before any pager */
	struct meter meter;
};

void console__init(struct console *console);
void console__exit(struct console *console);

void console__set_color_mode(struct console *console, enum color_mode mode);

/* For a command that writes to the terminal through this console alone. */
void console__allow_progress(struct console *console);

/* The pager starts with the first output. Messages then wait for its end. */
void console__page(struct console *console);

/* For a process that is about to die: erases the progress line, and waits for the pager. Safe in a handler.
 */
void console__rescue(void);

/*
 * Ends the output after a command that returned `err`, and shows what failed. Returns the exit status, which
 * is `status` if nothing did.
 */
int console__conclude(struct console *console, struct error *err, int status);
