/* SPDX-License-Identifier: GPL-2.0 */
/* What system calls do to a process's descriptors. */
#pragma once

#include "util/trace/call.h"

/* NULL for a call that has none. */
const struct effect *effect__find(const char *syscall_name);

/* The socket whose ends it wants to know. `effect` may be NULL. */
enum socket_source effect__socket(const struct effect *effect);

/*
 * Appends the name that a descriptor of the path would get, or nothing if its directory is unknown. ".."
 * stays, since a link may lie before it.
 */
void path__resolve(const struct descriptors *descriptors, s32 dirfd, const char *path, struct outbuf *name);

/*
 * Call the first at a call's entry, and the second once its line is printed. `*descriptors` is a reference,
 * which is exchanged if the thread stops sharing.
 */
void call__begin_effect(struct call *call, struct descriptors *descriptors);
void call__apply_effect(const struct call *call, struct descriptors **descriptors);

/* Whether a new process that this call makes shares its parent's descriptors. */
bool call__shares_descriptors(const struct call *call);
