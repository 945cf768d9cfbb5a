/* SPDX-License-Identifier: GPL-2.0 */
/* Binary search, in anything that can be indexed. */
#pragma once

#include "lib/compiler.h"

/*
 * For a condition that holds for the first indices below `nr` and for none after those: how many they are,
 * which is also the first index for which it fails. `index` names the variable that the condition uses.
 *
 *	size_t nr_before = bisect(i, symbols->nr, symbols->at[i].start <= address);
 */
#define bisect(index, nr, condition)                              \
	({                                                        \
		size_t low_ = 0;                                  \
                                                                  \
		for (size_t high_ = (nr); low_ < high_;) {        \
			size_t index = low_ + (high_ - low_) / 2; \
                                                                  \
			if (condition)                            \
				low_ = (index) + 1;               \
			else                                      \
				high_ = (index);                  \
		}                                                 \
		low_;                                             \
	})
