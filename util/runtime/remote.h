/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading the memory of a running process, which is never stopped and never written to.
 *
 * What is read cannot be trusted: the process changes it meanwhile, and may be hostile. As with a cursor, a
 * read that fails yields zeros and sets `has_failed`, so a caller reads all its fields and then checks once.
 * Memory is copied a page at a time, and the copies serve until remote__forget().
 */
#pragma once

#include "lib/outbuf.h"

#define REMOTE_PAGE_SIZE 4096
#define REMOTE_PAGES_BITS 6

struct remote_page {
	u64 address, generation;
	bool is_readable;
	u8 bytes[REMOTE_PAGE_SIZE];
};

/* Starts zeroed. */
struct remote {
	s32 pid, tid;
	bool has_failed;
	int refusal; /* the errno, if the process as a whole is out of reach */
	u64 generation;
	struct remote_page *pages;

	/* For fuzzing: if set, this is all the memory that there is. */
	const u8 *image;
	u64 image_size;
};

/* Either of the two tasks may have exited. */
void remote__open(struct remote *remote, s32 pid, s32 tid);
void remote__exit(struct remote *remote);

/* Drops the copies, and clears `has_failed`. */
void remote__forget(struct remote *remote);

bool remote__read(struct remote *remote, u64 address, void *to, size_t len);

/* Replaces the contents of a memory buffer. A length above `limit` is a failure. */
bool remote__read_all(struct remote *remote, u64 address, u64 len, size_t limit, struct outbuf *to);

/* A NUL-terminated string, which is cut to fit. */
const char *remote__string(struct remote *remote, u64 address, char *to, size_t size);

#define DEFINE_REMOTE_INTEGER(type)                                           \
	static inline type remote__##type(struct remote *remote, u64 address) \
	{                                                                     \
		type value;                                                   \
                                                                              \
		remote__read(remote, address, &value, sizeof(value));         \
		return value;                                                 \
	}

DEFINE_REMOTE_INTEGER(u8)  /* remote__u8() */
DEFINE_REMOTE_INTEGER(u16) /* remote__u16() */
DEFINE_REMOTE_INTEGER(s32) /* remote__s32() */
DEFINE_REMOTE_INTEGER(u64) /* remote__u64() */

/* Appends `nr` characters of 1, 2 or 4 bytes each, as UTF-8. A text that is too long for a name is cut. */
void remote__append_text(struct remote *remote, u64 address, u64 nr, size_t width, struct outbuf *to);
