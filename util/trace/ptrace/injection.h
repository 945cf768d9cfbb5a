/* SPDX-License-Identifier: GPL-2.0 */
/* Fault injection: calls that are not made, but get the result or the signal that the user has chosen. */
#pragma once

#include "lib/intmap.h"
#include "util/trace/selection.h"

struct injection {
	struct selection calls;
	bool has_result;
	s64 result;
	u32 signal;	       /* or 0 */
	u64 first, last, step; /* which of a thread's calls of each name, counted from 1 */
};

/* A zeroed list is empty. */
struct injections {
	VEC(struct injection) all;
	struct intmap by_syscall;
};

/* "openat:error=ENOENT:when=2+", as strace has it. `default_errno` is for one that names no effect, or 0. */
struct error *injections__parse(struct injections *injections, const char *text, int default_errno)
	__must_check;

/* Call it once all are parsed. Of two that name a call, the later one counts. */
void injections__apply(struct injections *injections, const struct syscalls *syscalls);
void injections__exit(struct injections *injections);

static inline const struct injection *injections__find(const struct injections *injections,
						       const struct syscall *syscall)
{
	return intmap__find(&injections->by_syscall, (uintptr_t)syscall);
}

static inline bool injection__strikes(const struct injection *injection, u64 nth)
{
	return nth >= injection->first && nth <= injection->last &&
	       (nth - injection->first) % injection->step == 0;
}
