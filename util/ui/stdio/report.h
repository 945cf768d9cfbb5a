/* SPDX-License-Identifier: GPL-2.0 */
/* A whole profile as text: a table for each event or group. */
#pragma once

#include "util/ui/table.h"

struct report_config {
	struct table_config table;
	const char *time_slices; /* the argument of --time, or NULL */
	enum tristate group;	 /* on: all the events are one group, unless the recording has groups */
};

/* Returns whether any table had an entry. */
bool profile__print(struct profile *profile, const struct report_config *config, u64 nr_lost,
		    struct outbuf *out);
