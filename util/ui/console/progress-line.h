/* SPDX-License-Identifier: GPL-2.0 */
/* A line on standard error that tells how far long work has come. Work that ends soon never shows it. */
#pragma once

#include "lib/parallel.h"

struct progress_line {
	pthread_mutex_t lock;
	pthread_cond_t stopping;
	struct job redrawing;
	bool is_stopped;
	u64 start, due; /* the times of the first update, or 0, and of the next drawing */
	const char *what;
	u64 done, total;
};

void progress_line__init(struct progress_line *progress);

/* Whether the line would be seen, and cannot land among what another program prints. */
bool progress_line__is_visible(void);

/* As log__progress(). */
void progress_line__update(struct progress_line *progress, const char *what, u64 done, u64 total);

/* Erases the line for good. */
void progress_line__stop(struct progress_line *progress);

/* The same, for a process that is about to die. It is safe in a signal handler. */
void progress_line__emergency_cleanup(void);

/* Erases the line and writes the text to `fd`. The line is drawn again below the text. */
void progress_line__write_message(struct progress_line *progress, int fd, const char *text, size_t len);
