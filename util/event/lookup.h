/* SPDX-License-Identifier: GPL-2.0 */
/* From an event's name to the events that it stands for. */
#pragma once

#include "util/event/evlist.h"

/* Whether the name is a whole event's, so that a colon after it starts modifiers. */
bool event_name__is_known(const char *name);

/* These append the events, under their plain names, or fail with the nearest known name. */
struct error *evlist__add_named(struct evlist *evlist, const char *name) __must_check;
struct error *evlist__add_tracepoints(struct evlist *evlist, const char *system_glob, const char *name_glob)
	__must_check;
