/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Data addresses: which memory they are, and which variable.
 *
 * While samples come, data_places__find() tells the *place* of an address, which is cheap. Afterwards,
 * data_places__name() tells the variable that lies there from the object's symbols, and the field within it
 * from the object's DWARF. Memory on the heap or a stack has a place, but no name.
 */
#pragma once

#include "lib/intmap.h"
#include "util/session/tool.h"

struct data_place {
	const struct map *map; /* or NULL; it lasts as long as the sample */
	struct object *object; /* whose variables may lie there; NULL for anonymous memory */
	u64 offset;	       /* in that object */
	bool in_kernel;

	/* Two places are the same memory if they agree in these, even where two processes map it. */
	u64 space, position;
};

/* Starts zeroed. */
struct data_places {
	struct map_memo memos[NR_MAP_MEMOS], memos_before[NR_MAP_MEMOS];
	pthread_mutex_t lock;  /* guards the next */
	struct intmap globals; /* by object */
};

void data_places__exit(struct data_places *places);

struct data_place data_places__find(struct data_places *places, const struct task_view *task, u64 address);

/* The field that holds a byte, as offsets in the object. Where that is not known, the byte alone. */
struct data_extent {
	u64 offset, size;
	bool is_named;
};

/*
 * Appends "queue.slots[3].head", or "queue+0x18" without DWARF, or nothing. `type` may be NULL, and otherwise
 * gets the field's type. Several threads may call this at once.
 */
struct data_extent data_places__name(struct data_places *places, struct object *object, u64 offset,
				     struct outbuf *name, struct outbuf *type);
