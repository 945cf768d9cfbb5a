/* SPDX-License-Identifier: GPL-2.0 */
/* A line on standard error that tells how far long work has come. Work that ends soon never shows it. */
#pragma once

#include "lib/parallel.h"

struct meter {
	pthread_mutex_t lock;
	pthread_cond_t stopping;
	struct job painter;
	bool is_stopped;
	u64 start, due; /* the times of the first update, or 0, and of the next drawing */
	const char *what;
	u64 done, total;
};

void meter__init(struct meter *meter);

/* Whether the line would be seen, and cannot land among what another program prints. */
bool meter__is_welcome(void);

/* As log__progress(). */
void meter__update(struct meter *meter, const char *what, u64 done, u64 total);

/* Erases the line for good. */
void meter__stop(struct meter *meter);

/* The same, for a process that is about to die. It is safe in a signal handler. */
void meter__rescue(void);

/* Writes to `fd` in place of the line, which comes back below. */
void meter__interject(struct meter *meter, int fd, const char *text, size_t len);
