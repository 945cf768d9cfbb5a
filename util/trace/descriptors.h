/* SPDX-License-Identifier: GPL-2.0 */
/* What a process's descriptors refer to, as far as its calls have shown. Names are already escaped. */
#pragma once

#include "lib/intmap.h"
#include "lib/refcnt.h"

/* The working directory is kept under this number, which is the kernel's AT_FDCWD. */
#define CWD_FD (-100)

struct descriptor {
	bool closes_on_exec;
	char name[];
};

struct descriptors {
	struct refcnt refcnt; /* threads share one */
	struct intmap by_fd;
};

DECLARE_REFCOUNTED(descriptors)

struct descriptors *descriptors__new(void) __must_check;
struct descriptors *descriptors__copy(const struct descriptors *descriptors) __must_check;

static inline struct descriptor *descriptors__find(const struct descriptors *descriptors, s32 fd)
{
	return intmap__find(&descriptors->by_fd, (u32)fd);
}

/* NULL if unknown. */
static inline const char *descriptors__name(const struct descriptors *descriptors, s32 fd)
{
	const struct descriptor *descriptor = descriptors__find(descriptors, fd);

	return descriptor ? descriptor->name : NULL;
}

/* A NULL name forgets the descriptor. */
void descriptors__set(struct descriptors *descriptors, s32 fd, const char *name, bool closes_on_exec);

enum closing { CLOSE_NOW, CLOSE_ON_EXEC, CLOSE_MARKED };

/* Closes those in a range, marks them, or closes those that are marked. */
void descriptors__close_range(struct descriptors *descriptors, u32 first, u32 last, enum closing how);

/* The working directory too. */
void descriptors__forget_all(struct descriptors *descriptors);
