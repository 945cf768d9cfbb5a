/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which write gave a read its bytes.
 *
 * A system call names a descriptor, and not the pipe or the socket behind it. So each descriptor of a process
 * has two *ends*, for reading and for writing, and the ends that belong to one *stream* are found by what
 * they do: a write wakes a read, or a read wakes a write. An end that never met another in that way is paired
 * with one that moved the same number of bytes, always ahead of it. Within a stream, bytes are read in order.
 */
#pragma once

#include "lib/intmap.h"
#include "lib/vec.h"

struct stream_transfer {
	u64 time; /* at which a write began, or a read ended */
	u64 size;
	u32 task;
	union {
		u32 handoff; /* of a write */
		u32 step;    /* of a read, in its task's plan */
	};
};

struct stream_end {
	VEC(struct stream_transfer) transfers;
	bool writes, is_joined;
	u32 parent; /* another end of its stream, or itself */
};

/* Starts zeroed. */
struct streams {
	VEC(struct stream_end) ends;
	struct intmap by_descriptor; /* an index, plus 1 */
};

void streams__exit(struct streams *streams);

/* The index of a descriptor's end. After streams__close(), the same descriptor has new ones. */
u32 streams__end(struct streams *streams, s32 pid, s32 fd, bool writes);
void streams__close(struct streams *streams, s32 pid, s32 fd);

/* Transfers come in time order. Returns the index within the end. */
size_t streams__add(struct streams *streams, u32 end, struct stream_transfer transfer);

void streams__join(struct streams *streams, u32 writer, u32 reader);

/* Calls `found` for each read whose last byte came from another task's write, which is always earlier. */
void streams__match(struct streams *streams,
		    void (*found)(void *context, const struct stream_transfer *read,
				  const struct stream_transfer *write),
		    void *context);
