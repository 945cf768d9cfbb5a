/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Work that is done once, by the first thread that needs its result. This is pthread_once() for work that
 * takes arguments:
 *
 *	if (once__begin(&thing->loaded)) {
 *		load(thing);
 *		once__end(&thing->loaded);
 *	}
 *
 * A zeroed struct has not run yet.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "lib/compiler.h"

struct once {
	pthread_mutex_t lock;
	atomic_bool done;
};

/* True for the one caller that must do the work and then call once__end(). Others wait for that. */
static inline bool once__begin(struct once *once)
{
	if (likely(atomic_load_explicit(&once->done, memory_order_acquire)))
		return false;
	pthread_mutex_lock(&once->lock);
	if (!once->done)
		return true;
	pthread_mutex_unlock(&once->lock);
	return false;
}

static inline void once__end(struct once *once)
{
	once->done = true;
	pthread_mutex_unlock(&once->lock);
}
