/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How code that may not talk to the user reports what is not fatal. The caller passes a log in, and
 * decides where its messages go. A NULL log drops them. Any thread may log.
 */
#pragma once

#include "lib/error.h"

enum log_level {
	LOG_LEVEL_ERROR = -1,  /* shown even under -q */
	LOG_LEVEL_WARNING = 0, /* data is missing, lost or guessed */
	LOG_LEVEL_DEBUG = 1,   /* shown under -v */
};

struct log {
	/* `hint` may be NULL. */
	void (*emit)(struct log *log, enum log_level level, const char *message, const char *hint);
	int verbosity;	     /* the highest level shown: -1 for -q, one more for each -v */
	int least_verbosity; /* what a command starts from, unless it is quiet */
	void (*progress)(struct log *log, const char *what, u64 done, u64 total); /* or NULL */
};

static inline bool log__shows(const struct log *log, enum log_level level)
{
	return log && (int)level <= log->verbosity;
}

/* Applies a command's -q and -v. */
void log__set_verbosity(struct log *log, bool quiet, int verbose);

void log__warning(struct log *log, const char *format, ...) __printf(2, 3);
void log__debug(struct log *log, const char *format, ...) __printf(2, 3);

/*
 * Tells how far long work has come, as in ("reading", bytes, size); with a total of 0, only what goes on.
 * `what` is borrowed. A call costs a lock, and the log decides whether and when to show it.
 */
static inline void log__progress(struct log *log, const char *what, u64 done, u64 total)
{
	if (log__shows(log, LOG_LEVEL_WARNING) && log->progress)
		log->progress(log, what, done, total);
}

/* Shows an error, with its hint, and frees it. Does nothing for NULL. */
void log__error(struct log *log, enum log_level level, struct error *err);
