/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reference counts. In names, __find borrows, while __get, __new and __findnew return a reference
 * that __put gives back. Under `make REFCNT_DEBUG=1` every get and put is remembered.
 */
#pragma once

#include <stdatomic.h>

#include "lib/compiler.h"

struct outbuf;
struct refcnt_history;

struct refcnt {
	atomic_uint count;
#ifdef REFCNT_DEBUG
	struct refcnt_history *history;
#endif
};

#ifdef REFCNT_DEBUG
void refcnt_debug__created(struct refcnt *refcnt, const char *kind);
void refcnt_debug__got(struct refcnt *refcnt);
void refcnt_debug__putting(struct refcnt *refcnt);
void refcnt_debug__released(struct refcnt *refcnt);

/* Lists each object that is still referenced, with its history. Returns how many there are. */
size_t refcnt__report_leaks(struct outbuf *out);
#else
#define refcnt_debug__created(refcnt, kind) ((void)(kind))
#define refcnt_debug__got(refcnt) ((void)0)
#define refcnt_debug__putting(refcnt) ((void)0)
#define refcnt_debug__released(refcnt) ((void)0)

static inline size_t refcnt__report_leaks(struct outbuf *out __maybe_unused)
{
	return 0;
}
#endif

/* Starts with one reference. `kind` names the type in the debugger's report. */
static inline void refcnt__init(struct refcnt *refcnt, const char *kind)
{
	atomic_init(&refcnt->count, 1);
	refcnt_debug__created(refcnt, kind);
}

static inline void refcnt__get(struct refcnt *refcnt)
{
	atomic_fetch_add_explicit(&refcnt->count, 1, memory_order_relaxed);
	refcnt_debug__got(refcnt);
}

/* Returns true when that was the last reference: the caller then frees the object. */
static inline bool __must_check refcnt__put(struct refcnt *refcnt)
{
	refcnt_debug__putting(refcnt);
	if (atomic_fetch_sub_explicit(&refcnt->count, 1, memory_order_acq_rel) != 1)
		return false;
	refcnt_debug__released(refcnt);
	return true;
}

static inline bool refcnt__is_shared(struct refcnt *refcnt)
{
	return atomic_load_explicit(&refcnt->count, memory_order_acquire) > 1;
}

/* For `struct x` with a member `refcnt`: declares x__put() and defines x__get() and x__putp(). */
#define DECLARE_REFCOUNTED(type)                                  \
	void type##__put(struct type *self);                      \
	DEFINE_CLEANUP(struct type, type##__put)                  \
	static inline struct type *type##__get(struct type *self) \
	{                                                         \
		if (self)                                         \
			refcnt__get(&self->refcnt);               \
		return self;                                      \
	}
