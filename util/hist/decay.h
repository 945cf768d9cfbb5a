/* SPDX-License-Identifier: GPL-2.0 */
/* Ageing a live profile. */
#pragma once

#include "util/hist/profile.h"

/* The share of the samples that a round keeps. */
#define DECAY_SCALE 8
#define DECAY_USUAL 7
#define DECAY_EVERYTHING 0

/*
 * Drops whole samples, evenly over all the rows, so an entry fades at the same pace whether its samples
 * have one stack or a thousand. `round` varies which of the rows with few samples lose one.
 */
void profile__decay(struct profile *profile, u32 share_kept, u64 round);

/*
 * Frees what only dropped samples needed, in the session too: frames, stacks, threads and their mappings.
 * Hists that were built before are of no use after it. If it `forgets`, see session__forget_unused().
 */
void profile__compact(struct profile *profile, struct session *session, bool forgets);
