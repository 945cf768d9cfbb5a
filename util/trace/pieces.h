/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the copies of user memory that come with a call. Their layout is in copies.h. */
#pragma once

#include "lib/cursor.h"
#include "util/trace/copies.h"

struct piece {
	u8 arg, kind;
	struct cursor bytes;
};

static inline bool pieces__next(struct cursor *pieces, struct piece *piece)
{
	struct piece_header header;

	if (!cursor__left(pieces))
		return false;
	cursor__copy(pieces, &header, sizeof(header));
	*piece = (struct piece){ header.arg, header.kind, cursor__slice(pieces, header.size) };
	return !pieces->overrun;
}

/* The first of its kind, with `overrun` set if there is none. */
static inline struct cursor pieces__find(struct cursor pieces, enum piece_kind kind)
{
	struct piece piece;

	while (pieces__next(&pieces, &piece)) {
		if (piece.kind == kind)
			return piece.bytes;
	}
	cursor__fail(&pieces);
	return pieces;
}

static inline struct cursor pieces__of_arg(struct cursor pieces, unsigned int arg)
{
	struct cursor found = { pieces.next, pieces.next };
	struct piece piece;

	while (pieces__next(&pieces, &piece)) {
		if (piece.arg == arg)
			found.end = pieces.next;
		else if (!cursor__left(&found))
			found.next = found.end = pieces.next;
		else
			break;
	}
	return found;
}
