// SPDX-License-Identifier: GPL-2.0
#include "util/auxtrace/queue.h"

#include <errno.h>

#include "lib/file.h"

/* A piece's padding is not part of the trace, so the next piece may start up to 7 bytes before its end. */
static bool is_next_to(u64 end, u64 position)
{
	return end - position < sizeof(u64);
}

static void aux_queue__trim_padding(struct aux_queue *queue, u64 next_position)
{
	struct aux_header *last = &vec__last(&queue->pieces).header;
	u64 end = last->position + last->size, padding = end - next_position;
	u64 taken = queue->next + 1 == queue->pieces.nr ? queue->nr_taken : 0;

	if (is_next_to(end, next_position) && padding < last->size - taken)
		last->size -= padding;
}

void aux_queues__add(struct aux_queues *queues, const struct aux_piece *piece)
{
	struct aux_queue *queue = intmap__find(&queues->by_ring, piece->header.ring);

	if (!piece->header.size)
		return;
	if (!queue) {
		queue = xnew(struct aux_queue);
		queue->index = queues->all.nr;
		queue->cpu = piece->header.cpu;
		queue->tid = piece->header.tid;
		intmap__set(&queues->by_ring, piece->header.ring, queue);
		vec__push(&queues->all, queue);
	}
	if (!queue->pieces.nr)
		vec__push(&queues->refilled, queue->index);
	else if (!piece->stands_alone)
		aux_queue__trim_padding(queue, piece->header.position);
	vec__push(&queue->pieces, *piece);
	if (piece->chunk)
		chunk__get(piece->chunk);
}

static void aux_queue__drop_piece(struct aux_queue *queue)
{
	chunk__put(take(queue->pieces.at[queue->next].chunk));
	queue->next++;
	queue->nr_taken = 0;
	if (queue->next < queue->pieces.nr - queue->next)
		return;
	queue->pieces.nr -= queue->next;
	memmove(queue->pieces.at, queue->pieces.at + queue->next,
		queue->pieces.nr * sizeof(struct aux_piece));
	queue->next = 0;
}

struct error *aux_queue__read(struct aux_queue *queue, int fd, u8 *to, size_t room, struct aux_bytes *got)
{
	const struct aux_piece *piece;
	u64 offset;

	*got = (struct aux_bytes){};
	if (!queue->pieces.nr)
		return NULL;
	piece = &queue->pieces.at[queue->next];
	offset = piece->offset + queue->nr_taken;

	got->size = min(piece->header.size - queue->nr_taken, (u64)room);
	got->position = piece->header.position + queue->nr_taken;
	got->reference = piece->header.reference;
	got->follows_gap = queue->has_started && !queue->nr_taken &&
			   (piece->stands_alone || !is_next_to(queue->end, got->position));
	errno = 0;
	if (piece->chunk)
		memcpy(to, piece->chunk->data + offset, got->size);
	else if (file__read_at(fd, to, got->size, offset) != (ssize_t)got->size)
		return error__from_errno(errno ?: EIO, "cannot read the trace at offset %#" PRIx64, offset);

	queue->has_started = true;
	queue->end = got->position + got->size;
	queue->nr_taken += got->size;
	if (queue->nr_taken == piece->header.size)
		aux_queue__drop_piece(queue);
	return NULL;
}

void aux_queues__exit(struct aux_queues *queues)
{
	vec__for_each(queue, &queues->all) {
		vec__for_each(piece, &(*queue)->pieces)
			chunk__put(piece->chunk);
		vec__exit(&(*queue)->pieces);
		free(*queue);
	}
	vec__exit(&queues->all);
	vec__exit(&queues->refilled);
	vec__exit(&queues->announced);
	intmap__exit(&queues->by_ring);
	closep(&queues->fd);
}
