/* SPDX-License-Identifier: GPL-2.0 */
/* Which events are shown side by side. */
#pragma once

#include "lib/options.h"
#include "util/event/evlist.h"

/* How many events, from `first` on, share a table. `group` is the option --group. */
u32 evlist__nr_side_by_side(const struct evlist *evlist, u32 first, enum tristate group);
