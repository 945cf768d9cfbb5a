// SPDX-License-Identifier: GPL-2.0
#include "util/data/chunk.h"

#include <errno.h>
#include <sys/mman.h>

#include "lib/alloc.h"

static struct chunk *chunk__wrap(void *data, size_t size, bool is_mapped)
{
	struct chunk *chunk = xnew(struct chunk);

	refcnt__init(&chunk->refcnt, "chunk");
	chunk->data = data;
	chunk->size = size;
	chunk->is_mapped = is_mapped;
	return chunk;
}

struct chunk *chunk__new(size_t size)
{
	return chunk__wrap(xmalloc(size), size, false);
}

struct error *chunk__map(int fd, u64 offset, size_t size, struct chunk **chunk)
{
	/* One call that maps every page is several times cheaper than a fault for each few. */
	void *data = mmap(NULL, size, PROT_READ, MAP_SHARED | MAP_POPULATE, fd, (off_t)offset);

	if (data == MAP_FAILED)
		return error__from_errno(errno, "cannot map %zu bytes at offset %#" PRIx64, size, offset);
	*chunk = chunk__wrap(data, size, true);
	return NULL;
}

void chunk__put(struct chunk *self)
{
	if (!self || !refcnt__put(&self->refcnt))
		return;
	if (self->is_mapped)
		munmap(self->data, self->size);
	else
		free(self->data);
	free(self);
}
