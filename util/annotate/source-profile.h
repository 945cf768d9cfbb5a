/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The samples on each source line of each function, without any instructions. All the copies of a function
 * are one, wherever they were inlined, and the code need not be at hand: lines are enough.
 */
#pragma once

#include "util/hist/profile.h"

struct source_counts {
	struct counts self;  /* of the samples whose innermost function this is */
	struct counts total; /* with what it calls, inlined or not */
};

struct sampled_line {
	u32 function; /* an index in source_profile.functions, until those are sorted */
	u32 number;
	struct source_counts counts;
};

struct sampled_function {
	const char *name, *file;
	const struct object *object;
	struct source_counts counts;
	u32 first_line, nr_lines; /* in source_profile.lines, in the order of the file */
};

struct source_profile {
	const char *event;
	struct counts total;
	VEC(struct sampled_function) functions; /* by their own samples, the most first */
	VEC(struct sampled_line) lines;
	struct strpool texts;
};

/* Fills a zeroed struct from one event of a profile. Of its filters, that on symbols does not apply. */
void source_profile__gather(struct source_profile *source, struct profile *profile, u32 event);
void source_profile__exit(struct source_profile *source);
