/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recording's header features, kept as the bytes of their bodies, in this machine's order. Whoever
 * needs one parses it. A zeroed set is empty.
 */
#pragma once

#include "lib/cursor.h"
#include "util/data/format.h"
#include "util/event/evlist.h"

struct features {
	struct outbuf *bodies[MAX_FEATURES]; /* NULL where absent */
};

static inline bool features__has(const struct features *features, unsigned int feature)
{
	return features->bodies[feature];
}

/* Empty for a feature that is absent. */
struct cursor features__body(const struct features *features, unsigned int feature);

/* Makes the feature present and empty, and returns the buffer to put its body in. */
struct outbuf *features__set(struct features *features, unsigned int feature);
void features__remove(struct features *features, unsigned int feature);
void features__exit(struct features *features);

/* Strings within a body. A damaged one reads as "", with an overrun. */
const char *feature__string(struct cursor *in);
void feature__put_string(struct outbuf *body, const char *text);

/* A feature that is one string; NULL if it is absent, damaged or empty. */
const char *features__string(const struct features *features, unsigned int feature);

/* Sets EVENT_DESC and GROUP_DESC from the events, and the reverse. */
void features__describe_events(struct features *features, const struct evlist *evlist);
struct error *features__name_events(const struct features *features, struct evlist *evlist) __must_check;
struct error *features__group_events(const struct features *features, struct evlist *evlist) __must_check;

/* An attr as recordings hold it: `size` bytes, which is also what its size field says. */
void evsel__put_attr(const struct evsel *evsel, u32 size, struct outbuf *out);
u32 evlist__attr_size(const struct evlist *evlist);
