/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where the units of .debug_info begin and end, and their bytes. Any thread may ask.
 *
 * A large C++ program has hundreds of megabytes of them, compressed as one stream. Such a section is
 * *streamed*: it is never in memory as a whole, and whoever wants a unit gets a copy of that unit alone. The
 * first pass over the stream leaves checkpoints, from which a unit that it has passed can be inflated again.
 */
#pragma once

#include "lib/vec.h"
#include "util/symbol/dwarf/section.h"

struct inflater_checkpoint {
	u64 offset; /* the start of a unit */
	struct inflater *inflater;
};

/* Set the section, and leave the rest zero. */
struct unit_list {
	struct section *info;

	pthread_mutex_t front_lock; /* held while the next unit is passed, which may take long */
	struct inflater *front;	    /* at the end of the known units; NULL unless the section is streamed */
	bool is_stuck;		    /* the next unit is damaged */

	pthread_mutex_t lock; /* guards the rest */
	u64_vec ends;	      /* of the units that are known so far */
	VEC(struct inflater_checkpoint) checkpoints;
};

/* Streams the section if it is compressed in a way that allows that. Nothing may have been read of it yet. */
void unit_list__stream(struct unit_list *list);
void unit_list__exit(struct unit_list *list);

static inline bool unit_list__is_streamed(const struct unit_list *list)
{
	return list->front;
}

/* The bounds of the unit that holds an offset. False if there is none, or damage comes before it. */
bool unit_list__find(struct unit_list *list, u64 offset, u64 *start, u64 *end);

/*
 * All of the unit that starts at an offset, its length included; marked as overrun if it is not whole.
 * `*copy` is for the caller to free: the memory that holds the bytes, or NULL if the section holds them.
 */
struct cursor unit_list__read(struct unit_list *list, u64 start, u8 **copy);
