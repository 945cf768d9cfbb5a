/* SPDX-License-Identifier: GPL-2.0 */
/* The events that --critical-path adds to those of --off-cpu. util/sched/wakeups.h reads them. */
#pragma once

#include "util/event/evlist.h"

/* `follows_tasks` tells that the target is tasks, with a ring for each CPU. */
struct error *evlist__add_wakeups(struct evlist *evlist, bool follows_tasks) __must_check;

bool evlist__has_wakeups(const struct evlist *evlist);

/* The packets that this machine sends to itself, which tell who is behind a soft interrupt; if it has those.
 */
struct error *evlist__add_packets(struct evlist *evlist) __must_check;
