// SPDX-License-Identifier: GPL-2.0
#include "util/machine/moved-code.h"

#include <sys/mman.h>

#include "util/symbol/objects.h"

#define HUGE_PAGE_SIZE (2 * MB)

/*
 * While a recording runs, the file's mapping is still known there. Of a process that was already running,
 * only the part before the huge pages is, so the file has to tell whether its code goes on.
 */
struct object *maps__find_moved_code(const struct maps *maps, struct mmap_record *mmap)
{
	const struct map *file;
	u64 offset;

	if (!(mmap->prot & PROT_EXEC) || !mmap->len || (mmap->start | mmap->len) % HUGE_PAGE_SIZE ||
	    !mmap_record__is_anonymous(mmap))
		return NULL;
	file = maps__find(maps, mmap->start);
	if (!file || file->object->kind != OBJECT_FILE)
		file = maps__find(maps, mmap->start - 1);
	if (!file || file->object->kind != OBJECT_FILE || !(file->prot & PROT_EXEC))
		return NULL;

	offset = file->pgoff + (mmap->start - file->start);
	if (mmap->start + mmap->len > file->end &&
	    !object__is_one_segment(file->object, offset - 1, offset + mmap->len - 1))
		return NULL;
	mmap->pgoff = offset;
	mmap->inode = file->inode;
	return object__get(file->object);
}
