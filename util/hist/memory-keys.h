/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The keys and the numbers of what a sample tells about its access to memory, and about how long that took.
 */
#pragma once

#include "util/hist/column.h"

/* Each ends with a row that has no name. The second has the shares of each kind of access. */
extern const struct column memory_keys[], memory_fields[];

/* What `perf mem report` sorts by, for these events. */
const char *memory_keys__default(const struct hist_config *config, const struct evlist *evlist);
