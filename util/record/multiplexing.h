/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When a processor has fewer counters than there are events, the kernel lets the events take turns. Each then
 * samples only a part of the run, and a group that needs a counter which is never free samples nothing. No
 * record tells of either, so the events are asked at the end how long they ran.
 */
#pragma once

#include "lib/log.h"
#include "util/event/evlist.h"

/* Whether several events compete for the counters. If so, they need both times in their read_format. */
bool evlist__may_multiplex(const struct evlist *evlist);

/* Warns of the event that had a counter for the least time, if it missed a notable part of the run. */
void multiplexing__report(const struct evlist *evlist, struct log *log);
