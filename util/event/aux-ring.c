// SPDX-License-Identifier: GPL-2.0
#include "util/event/aux-ring.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* The kernel overwrites an area that we cannot write to. */
int aux_ring__map(struct aux_ring *aux, const struct ring *beside, int fd, size_t size, bool is_overwritten)
{
	size_t offset = getpagesize() + beside->size;
	void *data;

	beside->control->aux_offset = offset;
	beside->control->aux_size = size;
	data = mmap(NULL, size, is_overwritten ? PROT_READ : PROT_READ | PROT_WRITE, MAP_SHARED, fd,
		    (off_t)offset);
	if (data == MAP_FAILED)
		return errno;
	*aux = (struct aux_ring){ .control = beside->control, .data = data, .size = size };
	return 0;
}

void aux_ring__unmap(struct aux_ring *aux)
{
	if (aux->data)
		munmap((void *)take(aux->data), aux->size);
}

static u64 aux_ring__head(const struct aux_ring *aux)
{
	return __atomic_load_n(&aux->control->aux_head, __ATOMIC_ACQUIRE);
}

static void aux_ring__copy_before(const struct aux_ring *aux, u64 head, size_t size, struct outbuf *out)
{
	size_t start = (head - size) & (aux->size - 1), first = min(size, aux->size - start);

	outbuf__write(out, aux->data + start, first);
	outbuf__write(out, aux->data, size - first);
}

u64 aux_ring__drain(struct aux_ring *aux, struct outbuf *out)
{
	u64 head = aux_ring__head(aux);
	size_t size = min(head - aux->control->aux_tail, (u64)aux->size);

	aux_ring__copy_before(aux, head, size, out);
	__atomic_store_n(&aux->control->aux_tail, head, __ATOMIC_RELEASE);
	return head - size;
}

/* Intel PT's head is only an offset here, so a wrap shows by bytes beyond it: the area starts as zeros. */
void aux_ring__snapshot(struct aux_ring *aux, size_t limit, struct outbuf *out)
{
	u64 head = aux_ring__head(aux);

	aux->has_wrapped |= head >= aux->size;
	for (size_t at = aux->size; !aux->has_wrapped && at > head; at--)
		aux->has_wrapped = aux->data[at - 1];
	aux_ring__copy_before(aux, head, min(limit, aux->has_wrapped ? aux->size : (size_t)head), out);
}
