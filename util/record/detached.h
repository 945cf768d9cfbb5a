/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel takes a task's events away when it executes a program that its owner may not debug. The records
 * then show an exec and an exit with no mapping between them, which no program that really ran can do.
 */
#pragma once

#include "lib/log.h"
#include "util/data/record.h"
#include "util/event/evlist.h"

#define DETACHMENT_HINT                                                                                          \
	"The kernel stops following a process that runs a set-uid, set-gid or unreadable program, or one with\n" \
	"capabilities. Root can watch it with -a or -G, or start perf as the user that it runs as."

/* A zeroed set is empty. */
struct detachments {
	struct intmap lives; /* by pid */
};

/* Must see every record that is not a sample, in any order. */
void detachments__note(struct detachments *self, const struct evlist *evlist, const struct record *rec);

void detachments__report(const struct detachments *self, struct log *log);
void detachments__exit(struct detachments *self);
