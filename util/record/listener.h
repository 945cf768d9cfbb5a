/* SPDX-License-Identifier: GPL-2.0 */
/* What the user may want to hear of while a recording or a count goes on. */
#pragma once

#include "util/event/evlist.h"

/* Embed it. */
struct run_listener {
	void (*toggled)(struct run_listener *self, bool enabled);
	void (*named_file)(struct run_listener *self, const char *path); /* finished, with a timestamp */
	void (*list_events)(struct run_listener *self, const struct evlist *evlist, const char *flag);
};
