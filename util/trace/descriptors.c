// SPDX-License-Identifier: GPL-2.0
#include "util/trace/descriptors.h"

#include "lib/vec.h"

struct descriptors *descriptors__new(void)
{
	struct descriptors *self = xnew(struct descriptors);

	refcnt__init(&self->refcnt, "descriptors");
	return self;
}

struct descriptors *descriptors__copy(const struct descriptors *descriptors)
{
	struct descriptors *copy = descriptors__new();

	intmap__for_each(entry, &descriptors->by_fd) {
		const struct descriptor *descriptor = entry->value;

		descriptors__set(copy, (s32)entry->key, descriptor->name, descriptor->closes_on_exec);
	}
	return copy;
}

void descriptors__forget_all(struct descriptors *descriptors)
{
	intmap__for_each(entry, &descriptors->by_fd)
		free(entry->value);
	intmap__exit(&descriptors->by_fd);
	descriptors->by_fd = (struct intmap){};
}

void descriptors__put(struct descriptors *self)
{
	if (!self || !refcnt__put(&self->refcnt))
		return;
	descriptors__forget_all(self);
	free(self);
}

void descriptors__set(struct descriptors *descriptors, s32 fd, const char *name, bool closes_on_exec)
{
	struct descriptor *descriptor;
	size_t size;

	if (!name) {
		free(intmap__remove(&descriptors->by_fd, (u32)fd));
		return;
	}
	size = strlen(name) + 1;
	descriptor = xmalloc(sizeof(*descriptor) + size);
	descriptor->closes_on_exec = closes_on_exec;
	memcpy(descriptor->name, name, size);
	free(intmap__set(&descriptors->by_fd, (u32)fd, descriptor));
}

void descriptors__close_range(struct descriptors *descriptors, u32 first, u32 last, enum closing how)
{
	u32_vec closed __cleanup(vec__exit) = {};

	intmap__for_each(entry, &descriptors->by_fd) {
		struct descriptor *descriptor = entry->value;

		if (entry->key < first || entry->key > last || entry->key == (u32)CWD_FD)
			continue;
		if (how == CLOSE_ON_EXEC)
			descriptor->closes_on_exec = true;
		else if (how == CLOSE_NOW || descriptor->closes_on_exec)
			vec__push(&closed, entry->key);
	}
	vec__for_each(fd, &closed)
		descriptors__set(descriptors, (s32)*fd, NULL, false);
}
