/* SPDX-License-Identifier: GPL-2.0 */
/* Source files, each read once. */
#pragma once

#include "lib/strpool.h"
#include "util/annotate/config.h"

struct source_file {
	u32 id;
	const char *path; /* where it was looked for */
	bool is_found;
	time_t modified;
	VEC(const char *) lines; /* escaped, and without their indentation */
};

/* Set `config`, and leave the rest zero. */
struct sources {
	const struct annotate_config *config;
	struct strpool paths;
	VEC(struct source_file *) files; /* by the id of the path */
	struct arena arena;
};

/* Takes the path that the debug information gives. A file that cannot be read has no lines. */
const struct source_file *sources__find(struct sources *sources, const char *path);
void sources__exit(struct sources *sources);

/* Lines count from 1. NULL if there is no such line. */
static inline const char *source_file__line(const struct source_file *file, u32 number)
{
	return number && number <= file->lines.nr ? file->lines.at[number - 1] : NULL;
}
