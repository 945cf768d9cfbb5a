/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A vector as a binary heap, whose first item precedes all the others. `precedes` is a function or a macro
 * that takes the context and the addresses of two items; it is inlined, since heaps merge every record.
 */
#pragma once

#include "lib/vec.h"

/* Mends the heap when the item at `index` may belong further down. */
#define heap__sink(heap, index, precedes, context)                                                      \
	do {                                                                                            \
		typeof((heap)->at) items_ = (heap)->at;                                                 \
                                                                                                        \
		for (size_t at_ = (index), child_; (child_ = 2 * at_ + 1) < (heap)->nr; at_ = child_) { \
			if (child_ + 1 < (heap)->nr &&                                                  \
			    precedes(context, &items_[child_ + 1], &items_[child_]))                    \
				child_++;                                                               \
			if (!precedes(context, &items_[child_], &items_[at_]))                          \
				break;                                                                  \
			swap(items_[at_], items_[child_]);                                              \
		}                                                                                       \
	} while (0)

#define heap__push(heap, item, precedes, context)                                              \
	do {                                                                                   \
		size_t at_ = (heap)->nr;                                                       \
                                                                                               \
		vec__push(heap, item);                                                         \
		for (; at_ && precedes(context, &(heap)->at[at_], &(heap)->at[(at_ - 1) / 2]); \
		     at_ = (at_ - 1) / 2)                                                      \
			swap((heap)->at[at_], (heap)->at[(at_ - 1) / 2]);                      \
	} while (0)

/* Removes the first item. */
#define heap__pop(heap, precedes, context)                \
	do {                                              \
		(heap)->at[0] = (heap)->at[--(heap)->nr]; \
		heap__sink(heap, 0, precedes, context);   \
	} while (0)
