/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Protection against crashes in a library that trusts its input, such as libtraceevent, when that input comes
 * from a recording and may be damaged.
 */
#pragma once

#include "lib/compiler.h"

/*
 * Tries the work in a child process, and returns whether it ended without a crash within a few seconds. If no
 * child can be started, it returns true.
 */
bool guard__try_in_child(void (*work)(void *context), void *context);

/*
 * Does the work in this process. If that touches unmapped memory or divides by zero, the work is abandoned
 * and the result is false. So the work must not take locks or change shared state. This is cheap enough to do
 * for each sample.
 */
bool guard__run(void (*work)(void *context), void *context);

/*
 * Returns an aligned copy of up to 64 KB, followed by a NUL and then by unmapped memory, so that a read past
 * its end faults. The copy is valid until the next call.
 */
void *guard__fenced_copy(const void *data, u16 size);
