/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events that the kernel accepts only in a group that a certain other event leads. Intel's topdown-* events
 * are shares of `slots`, and on some of its cores `mem-loads` tells the source of its data only beside
 * `mem-loads-aux`.
 */
#pragma once

#include "lib/error.h"
#include "util/event/evlist.h"

struct leader_options {
	bool samples_data_source;
	bool keeps_apart; /* events that were written apart may not share a leader, as their cgroups differ */
};

/*
 * Puts the required leader at the head of each such group, adding it if the user has not. Events that were
 * written apart share one leader where they can. The leaders and the topdown events are marked `only_counts`.
 * None of the events may be open or configured yet.
 */
struct error *evlist__add_required_leaders(struct evlist *evlist, struct leader_options options) __must_check;
