// SPDX-License-Identifier: GPL-2.0
#include "lib/log.h"

#include "lib/text.h"

void log__set_verbosity(struct log *log, bool quiet, int verbose)
{
	log->verbosity = quiet ? LOG_LEVEL_ERROR : max(verbose, log->least_verbosity);
}

static void log__emit_owned(struct log *log, enum log_level level, char *message)
{
	log->emit(log, level, message, NULL);
	free(message);
}

void log__warning(struct log *log, const char *format, ...)
{
	if (log__shows(log, LOG_LEVEL_WARNING))
		log__emit_owned(log, LOG_LEVEL_WARNING, FORMATTED(format));
}

void log__debug(struct log *log, const char *format, ...)
{
	if (log__shows(log, LOG_LEVEL_DEBUG))
		log__emit_owned(log, LOG_LEVEL_DEBUG, FORMATTED(format));
}

void log__error(struct log *log, enum log_level level, struct error *err)
{
	if (err && err->message && log__shows(log, level))
		log->emit(log, level, err->message, err->hint);
	error__delete(err);
}
