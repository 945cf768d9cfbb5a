/* SPDX-License-Identifier: GPL-2.0 */
/* Interned strings: within one pool, equal strings have the same address. A zeroed pool is empty. */
#pragma once

#include "lib/arena.h"
#include "lib/hashidx.h"
#include "lib/vec.h"

struct strpool {
	VEC(const char *) strings; /* by id */
	struct hashidx index;
	struct arena arena;
};

/* Ids count from 0, in the order of first appearance. The `len` bytes hold no NUL. */
u32 strpool__id(struct strpool *pool, const char *text, size_t len);

const char *strpool__intern(struct strpool *pool, const char *text);

/* For a name from outside: interns it as outbuf__escaped() would print it. */
const char *strpool__intern_escaped(struct strpool *pool, const char *text);

void strpool__exit(struct strpool *pool);
