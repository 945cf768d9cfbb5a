/* SPDX-License-Identifier: GPL-2.0 */
/* A picture charges a sample to the end of its stack, and report to its leaf. This makes the two agree. */
#pragma once

#include "util/machine/frames.h"

/* Adds the leaf to a stack that ends in another function, as one does that leaves the kernel out. */
u32 frames__whole_stack(struct frames *frames, u32 stack, u32 leaf);
