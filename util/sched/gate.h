/* SPDX-License-Identifier: GPL-2.0 */
/* Where threads wait for another, once in each round of a replay. A zeroed gate is shut. */
#pragma once

#include <stdatomic.h>

#include "lib/compiler.h"

/* Rounds count from 1. A gate that is open for a round is open for those before it. */
#define ALL_ROUNDS (UINT32_MAX >> 1)
#define NO_DEADLINE 0

struct gate {
	_Atomic u32 word; /* twice the round, plus 1 if a thread waits */
	_Atomic u64 opened_at;
};

void gate__open(struct gate *gate, u32 round);

/* Waits until it opens, or until that time of clock__now(). Tells whether it was shut at first. */
bool gate__pass(struct gate *gate, u32 round, u64 deadline);
