/* SPDX-License-Identifier: GPL-2.0 */
/* Growable arrays. A zeroed one is empty. Growing moves the items: hold indices, not pointers. */
#pragma once

#include <string.h>

#include "lib/alloc.h"

#define VEC(type)               \
	struct {                \
		type *at;       \
		size_t nr, cap; \
	}

typedef VEC(u32) u32_vec;
typedef VEC(u64) u64_vec;
typedef VEC(char *) string_vec; /* owns its strings */

void *vec__grow(void *items, size_t *cap, size_t needed, size_t item_size) __allocates;

/* Makes room for `extra` more items. */
#define vec__reserve(vec, extra)                                                                    \
	do {                                                                                        \
		size_t needed_ = (vec)->nr + (extra);                                               \
		if (unlikely(needed_ > (vec)->cap))                                                 \
			(vec)->at = vec__grow((vec)->at, &(vec)->cap, needed_, sizeof(*(vec)->at)); \
	} while (0)

#define vec__push(vec, ...)                                 \
	do {                                                \
		typeof(*(vec)->at) pushed_ = (__VA_ARGS__); \
		vec__reserve(vec, 1);                       \
		(vec)->at[(vec)->nr++] = pushed_;           \
	} while (0)

/* Appends a zeroed item and yields its address. */
#define vec__add(vec)                                                                      \
	({                                                                                 \
		vec__reserve(vec, 1);                                                      \
		(typeof((vec)->at))memset(&(vec)->at[(vec)->nr++], 0, sizeof(*(vec)->at)); \
	})

/* Lengthens the vector with zeroed items, if need be, and yields the address of item `index`. */
#define vec__slot(vec, index)                                                          \
	({                                                                             \
		size_t index_ = (index);                                               \
		if (unlikely(index_ >= (vec)->nr)) {                                   \
			size_t added_ = index_ + 1 - (vec)->nr;                        \
			vec__reserve(vec, added_);                                     \
			memset((vec)->at + (vec)->nr, 0, added_ * sizeof(*(vec)->at)); \
			(vec)->nr += added_;                                           \
		}                                                                      \
		&(vec)->at[index_];                                                    \
	})

#define vec__last(vec) ((vec)->at[(vec)->nr - 1])

/* `item` points at each item in turn. */
#define vec__for_each(item, vec) \
	for (typeof(*(vec)->at) *item = (vec)->at; item && item < (vec)->at + (vec)->nr; item++)

#define vec__sort(vec, compare)                                                   \
	do {                                                                      \
		if ((vec)->nr > 1)                                                \
			qsort((vec)->at, (vec)->nr, sizeof(*(vec)->at), compare); \
	} while (0)

/* For vec__sort() and bsearch(), from the least up. */
int u64__compare(const void *a, const void *b);
int string__compare(const void *a, const void *b);

/* Takes any vector, and suits __cleanup(). */
void vec__exit(void *vec);

void string_vec__exit(string_vec *strings);
bool string_vec__has(const string_vec *strings, const char *text);
