// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/versions.h"

/* The hashes of what a version can be found by. */
struct traits {
	u64 any;
	u64 build_id;
	u64 no_inode;
	u64 inode; /* of whatever generation */
	u64 generation, no_generation;
};

static u64 build_id__hash(const struct build_id *id)
{
	return hash__bytes(id->bytes, sizeof(id->bytes));
}

/* A module that is loaded again is another object, and so is the vdso of 32-bit programs. */
static u64 object_facts__instance(const struct object_facts *facts)
{
	if (facts->kind == OBJECT_MODULE)
		return facts->start;
	return facts->kind == OBJECT_VDSO && facts->start > UINT32_MAX;
}

static struct traits object_facts__traits(const struct object_facts *facts, size_t family)
{
	const struct inode_id *file = &facts->inode;
	u64 any = hash__pair(hash__pair(family, facts->kind), object_facts__instance(facts));
	u64 inode = hash__pair(hash__pair(any, (u64)file->major << 32 | file->minor), file->inode);

	return (struct traits){
		.any = any,
		.build_id = hash__pair(any, build_id__hash(&facts->build_id)),
		.no_inode = hash__u64(any),
		.inode = inode,
		.generation = hash__pair(inode, file->generation),
		.no_generation = hash__pair(inode, 0),
	};
}

/* What either side does not know cannot tell them apart. /proc gives no generation. */
static bool object_facts__match(const struct object_facts *known, const struct object_facts *seen)
{
	const struct inode_id *a = &known->inode, *b = &seen->inode;

	if (known->kind != seen->kind || object_facts__instance(known) != object_facts__instance(seen))
		return false;
	if (seen->build_id.size)
		return build_id__equals(&known->build_id, &seen->build_id);
	if (seen->kind != OBJECT_FILE || !a->inode || !b->inode)
		return true;
	return inode_id__same_device(a, b) && a->inode == b->inode &&
	       (!a->generation || !b->generation || a->generation == b->generation);
}

void version_index__add(struct version_index *index, size_t family, struct object *object)
{
	const struct object_facts *facts = &object__state(object)->facts;
	struct traits traits = object_facts__traits(facts, family);

	intmap__set(&index->newest, traits.any, object);
	if (facts->build_id.size)
		intmap__set(&index->newest, traits.build_id, object);
	if (facts->inode.inode) {
		intmap__set(&index->newest, traits.inode, object);
		intmap__set(&index->newest, traits.generation, object);
	} else {
		intmap__set(&index->newest, traits.no_inode, object);
	}
}

struct object *version_index__find(const struct version_index *index, size_t family,
				   const struct object_facts *seen)
{
	struct traits traits = object_facts__traits(seen, family);
	const u64 leads[] = { traits.any,   traits.build_id,   traits.no_inode,
			      traits.inode, traits.generation, traits.no_generation };
	struct object *found = NULL;

	array__for_each(lead, leads) {
		struct object *version = intmap__find(&index->newest, *lead);

		if (version && (!found || version->id > found->id) &&
		    object_facts__match(&object__state(version)->facts, seen))
			found = version;
	}
	return found;
}

bool version_index__list(struct version_index *index, size_t family, const struct build_id *id)
{
	return !intmap__set(&index->listed, hash__pair(family, build_id__hash(id)), index);
}

void version_index__exit(struct version_index *index)
{
	intmap__exit(&index->newest);
	intmap__exit(&index->listed);
}
