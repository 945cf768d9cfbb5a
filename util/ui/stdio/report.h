/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A profile as text, for `perf report --stdio` and top's text form.
 *
 * profile__print() builds and prints a table for each event or group of events. hists.h prints one table,
 * flat or as a hierarchy, and call-tree.h the call tree under one entry. The widths and the cells come from
 * util/ui/table.h, which the browser uses too. A flat table is formatted on all the cores, and written in
 * order.
 */
#pragma once

#include "util/ui/table.h"

struct report_config {
	struct table_config table;
	const char *time_slices; /* the argument of --time, or NULL */
	enum tristate group;	 /* on: all the events are one group, unless the recording has groups */
	bool shows_blocks;	 /* instead of the entries: see util/ui/blocks.h */
};

/* Returns whether any table had an entry. */
bool profile__print(struct profile *profile, const struct report_config *config, u64 nr_lost,
		    struct outbuf *out);
