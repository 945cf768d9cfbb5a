// SPDX-License-Identifier: GPL-2.0
#include "lib/error.h"

#include <string.h>

#include "lib/text.h"

struct error error__finished;

static struct error *error__create(char *message, int errnum, int exit_status)
{
	struct error *err = xnew(struct error);

	err->message = message;
	err->errnum = errnum;
	err->exit_status = exit_status;
	return err;
}

struct error *error__new(const char *format, ...)
{
	return error__create(FORMATTED(format), 0, EXIT_STATUS_FAILED);
}

struct error *error__from_errno(int errnum, const char *format, ...)
{
	char *what __free = FORMATTED(format);

	return error__create(xasprintf("%s: %s", what, strerror(errnum)), errnum, EXIT_STATUS_FAILED);
}

struct error *error__usage(const char *format, ...)
{
	return error__create(FORMATTED(format), 0, EXIT_STATUS_USAGE);
}

static bool error__has_message(const struct error *err)
{
	return err && err != &error__finished;
}

struct error *error__prefix(struct error *err, const char *format, ...)
{
	if (error__has_message(err)) {
		char *prefix __free = FORMATTED(format);

		replace_string(&err->message, xasprintf("%s: %s", prefix, err->message));
	}
	return err;
}

struct error *error__hint(struct error *err, const char *format, ...)
{
	if (error__has_message(err))
		replace_string(&err->hint, FORMATTED(format));
	return err;
}

struct error *error__first(struct error *first, struct error *second)
{
	if (!first)
		return second;
	error__delete(second);
	return first;
}

void error__delete(struct error *err)
{
	if (!error__has_message(err))
		return;
	free(err->message);
	free(err->hint);
	free(err);
}

bool error__discard(struct error *err)
{
	bool failed = err;

	error__delete(err);
	return failed;
}
