// SPDX-License-Identifier: GPL-2.0
#include "util/data/traceevent-log.h"

#include <traceevent/event-parse.h>

#include "lib/compiler.h"

#ifdef LACKS_TEP_LOG_LEVEL

/* Version 1.1, which Debian 11 has, prints through these two weak functions, for a program to replace. */
void warning(const char *format, ...);
void pr_stat(const char *format, ...);

void warning(const char *format __maybe_unused, ...)
{
}

void pr_stat(const char *format __maybe_unused, ...)
{
}

void libtraceevent__silence(void)
{
}

#else

void libtraceevent__silence(void)
{
	tep_set_loglevel(TEP_LOG_NONE);
}

#endif
