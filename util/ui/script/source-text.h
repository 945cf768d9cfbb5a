/* SPDX-License-Identifier: GPL-2.0 */
/* The source lines of samples. A zeroed struct source_texts is empty. */
#pragma once

#include "util/annotate/sources.h"
#include "util/session/named-frames.h"
#include "util/session/tool.h"

struct source_texts {
	struct sources sources;
};

/* The file and line of the sample's own instruction. */
static inline struct named_frame resolved_sample__source_line(const struct resolved_sample *resolved)
{
	struct named_frames names =
		frames__name(resolved->frames, resolved->leaf, (struct naming){ .lines = true });

	return named_frames__collapse(&names);
}

/* With its indentation; NULL if `path` is NULL, or the line is not to be had. */
static inline const char *source_texts__line(struct source_texts *texts, const char *path, u32 line)
{
	static const struct annotate_config no_prefix;

	texts->sources.config = &no_prefix;
	texts->sources.keeps_tabs = true;
	return path ? source_file__line(sources__find(&texts->sources, path), line) : NULL;
}

static inline void source_texts__exit(struct source_texts *texts)
{
	sources__exit(&texts->sources);
}
