/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's tracing file system, which lists the tracepoints and their formats. */
#pragma once

#include "lib/outbuf.h"
#include "lib/vec.h"

/*
 * Finds it, or mounts it if it is absent and we may. Fails unless its events can be read. `chosen` is where
 * the user says that it is, or NULL; `*root` may borrow it.
 */
struct error *tracefs__find(const char *chosen, const char **root) __must_check;

/* Appends "system/name", sorted, for each tracepoint that matches the two globs. */
void tracefs__match(const char *root, const char *system_glob, const char *name_glob,
		    string_vec *tracepoints);

/* The attr config that selects "system/name". */
struct error *tracefs__id(const char *root, const char *tracepoint, u64 *id) __must_check;

/* The names of the fields of "system/name", with commas between them. */
void tracefs__print_fields(const char *root, const char *tracepoint, struct outbuf *out);

/* Turns "system/name" into "system:name" in place, and returns it. */
static inline char *tracepoint__to_name(char *tracepoint)
{
	tracepoint[strcspn(tracepoint, "/")] = ':';
	return tracepoint;
}
