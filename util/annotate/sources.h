/* SPDX-License-Identifier: GPL-2.0 */
/* Source files, each read once. */
#pragma once

#include "lib/strpool.h"
#include "util/annotate/config.h"
#include "util/symbol/object.h"

struct source_file {
	u32 id;
	const char *path; /* where it was looked for */
	bool is_found;
	time_t modified;
	VEC(const char *) lines; /* escaped, and indented with blanks */
};

/* Set the first two, and leave the rest zero. */
struct sources {
	const struct annotate_config *config;
	bool keeps_tabs;
	struct strpool paths;
	VEC(struct source_file *) files; /* by the id of the path */
	struct arena arena;
};

/* Takes the path that the debug information gives. A file that cannot be read has no lines. */
const struct source_file *sources__find(struct sources *sources, const char *path);
void sources__exit(struct sources *sources);

/* Why the file's lines are missing, or may not be those of the object's code; or NULL. */
struct error *sources__caveat(const struct sources *sources, const struct source_file *file,
			      const struct object *object) __must_check;

/* Lines count from 1. NULL if there is no such line. */
static inline const char *source_file__indented_line(const struct source_file *file, u32 number)
{
	return number && number <= file->lines.nr ? file->lines.at[number - 1] : NULL;
}

static inline const char *source_file__line(const struct source_file *file, u32 number)
{
	const char *line = source_file__indented_line(file, number);

	return line ? line + strspn(line, " ") : NULL;
}
