/* SPDX-License-Identifier: GPL-2.0 */
/* What is found out about a program's own locks. */
#pragma once

#include "util/spans/lock/locks.h"

struct user_lock {
	s32 pid;
	u64 address, rank;
	const char *type;
	struct maps *maps; /* at its first wait */
	struct span_sum sum;
	struct intmap waiters, holders; /* from a stack to a struct blame */
	u32 nr_unfinished;
};

/* The waits that one stack has made, or has caused. */
struct blame {
	u32 stack;
	struct span_sum sum;
};

/* user-print.c: `all` is a map to struct user_lock. */
void user_locks__print(const struct intmap *all, const struct lock_config *config, struct frames *frames,
		       struct outbuf *out);

/* user-names.c: the variable at an address, or else the address and its mapping. The caller frees it. */
char *user_lock__name(const struct maps *maps, u64 address, struct intmap *globals) __must_check;
void user_lock_names__exit(struct intmap *globals);
