/* SPDX-License-Identifier: GPL-2.0 */
/* The trace that waits to be decoded: a queue of pieces for each ring. */
#pragma once

#include "lib/log.h"
#include "util/auxtrace/format.h"
#include "util/data/reader.h"

struct aux_piece {
	struct aux_header header;
	bool stands_alone;   /* it does not continue the piece before, whatever its position */
	struct chunk *chunk; /* holds its bytes; NULL if they are still in the file */
	u64 offset;	     /* in the chunk, or else in the file */
};

struct aux_queue {
	u32 index;    /* in aux_queues.all */
	s32 cpu, tid; /* the first is -1 for a ring that follows a thread */
	VEC(struct aux_piece) pieces;
	size_t next;
	u64 nr_taken; /* bytes of pieces.at[next] */
	u64 end;      /* the position that has been read up to */
	bool has_started;
};

/* Zeroed, with `fd` -1, it is empty. */
struct aux_queues {
	VEC(struct aux_queue *) all;
	struct intmap by_ring;
	u32_vec refilled;  /* those that were empty and got a piece; the decoder clears the list */
	int fd;		   /* the recording, if it is a regular file */
	u64_vec announced; /* where the records lie that were queued in advance, ascending */
};

/* Takes a reference to the piece's chunk. */
void aux_queues__add(struct aux_queues *queues, const struct aux_piece *piece);
void aux_queues__exit(struct aux_queues *queues);

/* One read from a queue. */
struct aux_bytes {
	size_t size; /* 0 if the queue is empty */
	u64 position, reference;
	bool follows_gap;
};

/* Takes at most `room` bytes, all from one piece. */
struct error *aux_queue__read(struct aux_queue *queue, int fd, u8 *to, size_t room, struct aux_bytes *got)
	__must_check;

/* index.c */

/* Opens the recording a second time; -1 if it is no regular file. */
int reader__reopen(const struct reader *reader);

/* A copy of the first record of this type among those that open the recording; NULL if there is none. */
u8 *reader__copy_opening_record(const struct reader *reader, int fd, u32 type);

/* Queues all that the AUXTRACE feature lists, or if that is damaged, all that a scan finds. */
void aux_queues__load_index(struct aux_queues *queues, const struct reader *reader, struct log *log);

/* Whether the record at this offset has been queued that way. */
bool aux_queues__have(const struct aux_queues *queues, u64 offset);
