/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A function that can fail returns `struct error *`: NULL for success, or else an object that the
 * caller owns. The message names the cause, and the hint the way out.
 */
#pragma once

#include "lib/compiler.h"

struct error {
	char *message; /* lower case, no full stop */
	char *hint;    /* whole sentences, or NULL */
	int errnum;    /* the errno behind it, or 0 */
	int exit_status;
};

#define EXIT_STATUS_FAILED 1
#define EXIT_STATUS_USAGE 129

/* Ends a command early with nothing to report, as after -h. It is static: test for it by address. */
extern struct error error__finished;

struct error *error__new(const char *format, ...) __printf(1, 2) __must_check;

/* The message ends with errnum's description. */
struct error *error__from_errno(int errnum, const char *format, ...) __printf(2, 3) __must_check;

/* For a command line that makes no sense. */
struct error *error__usage(const char *format, ...) __printf(1, 2) __must_check;

/* These two return `err`, and pass NULL through, so they can wrap a call. */
struct error *error__prefix(struct error *err, const char *format, ...) __printf(2, 3) __must_check;
struct error *error__hint(struct error *err, const char *format, ...) __printf(2, 3) __must_check;

/* Keeps the first of two results that is an error, for work that must go on after a failure. */
struct error *error__first(struct error *first, struct error *second) __must_check;

void error__delete(struct error *err);
DEFINE_CLEANUP(struct error, error__delete)

/* For a step whose failure needs no explaining: tells whether it failed, and drops the error. */
bool error__discard(struct error *err);

/* Returns from the calling function if `call` fails. */
#define TRY(call)                              \
	do {                                   \
		struct error *tried_ = (call); \
		if (unlikely(tried_))          \
			return tried_;         \
	} while (0)
