/* SPDX-License-Identifier: GPL-2.0 */
/* For handing bytes that cannot be trusted to a library that trusts them. */
#pragma once

#include "lib/compiler.h"

/*
 * Rehearses work in a child process, and tells whether it ended well within a few seconds. Where no
 * child can be started, the answer is yes.
 */
bool guard__survives(void (*work)(void *context), void *context);

/*
 * Does work that only reads, and abandons it, returning false, if it touches unmapped memory or divides
 * by zero. Cheap enough for each sample.
 */
bool guard__run(void (*work)(void *context), void *context);

/* An aligned copy of up to 64 KB, with a NUL and then unmapped memory behind it. Valid until the next call.
 */
void *guard__fenced_copy(const void *data, u16 size);
