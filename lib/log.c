// SPDX-License-Identifier: GPL-2.0
#include "lib/log.h"

#include "lib/alloc.h"

void log__set_verbosity(struct log *log, bool quiet, int verbose)
{
	log->verbosity = quiet ? LOG_LEVEL_ERROR : max(verbose, log->least_verbosity);
}

static void __printf(3, 0)
	log__vprintf(struct log *log, enum log_level level, const char *format, va_list args)
{
	if (log__shows(log, level)) {
		char *message __free = xvasprintf(format, args);

		log->emit(log, level, message, NULL);
	}
}

void log__warning(struct log *log, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	log__vprintf(log, LOG_LEVEL_WARNING, format, args);
	va_end(args);
}

void log__debug(struct log *log, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	log__vprintf(log, LOG_LEVEL_DEBUG, format, args);
	va_end(args);
}

void log__error(struct log *log, enum log_level level, struct error *err)
{
	if (err && err->message && log__shows(log, level))
		log->emit(log, level, err->message, err->hint);
	error__delete(err);
}
