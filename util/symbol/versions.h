/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Private to util/symbol: tells apart the objects of a family, which go by one name. A path has as many
 * versions as times that it was rebuilt, so they are not searched one by one. A zeroed index is empty.
 */
#pragma once

#include "util/symbol/state.h"

struct version_index {
	struct intmap newest; /* the last object to have a trait, by the trait's hash */
	struct intmap listed; /* a set of hashes of build ids */
};

/* For the newest version of a family, and again when it gains a build id. The index borrows it. */
void version_index__add(struct version_index *index, size_t family, struct object *object);

/* The newest version that a mapping may be of, or NULL. */
struct object *version_index__find(const struct version_index *index, size_t family,
				   const struct object_facts *seen);

/* Notes that the recording lists a build id for the family. Returns false if it did so before. */
bool version_index__list(struct version_index *index, size_t family, const struct build_id *id);

void version_index__exit(struct version_index *index);

static inline bool inode_id__same_device(const struct inode_id *a, const struct inode_id *b)
{
	return a->inode && b->inode && a->major == b->major && a->minor == b->minor;
}
