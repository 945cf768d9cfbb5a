/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What -s and -F can name. A *measure* is a number that samples add up to. A *key* tells entries
 * apart: it reduces a sample, a stack or a site to one integer. Each is a row in a table.
 */
#pragma once

#include "util/hist/counts.h"
#include "util/hist/sites.h"
#include "util/session/session.h"

#define MAX_SITE_KEYS 32 /* no fewer than the table has */

struct tep_format_field;
struct hist_entry;

/* Of one entry, for one event. */
struct hist_stats {
	struct counts self;
	u64 children;		/* the period of every sample that has the entry on its stack */
	u64 in_kernel, in_user; /* parts of self.period */
	u64 latency, children_latency;
};

static inline void hist_stats__add(struct hist_stats *sum, const struct hist_stats *more)
{
	counts__add(&sum->self, more->self);
	sum->children += more->children;
	sum->in_kernel += more->in_kernel;
	sum->in_user += more->in_user;
	sum->latency += more->latency;
	sum->children_latency += more->children_latency;
}

enum column_kind { MEASURE_PERCENT, MEASURE_COUNT, KEY_OF_SAMPLE, KEY_OF_STACK, KEY_OF_SITE };

/* One key of one entry. */
struct cell {
	const struct profile *profile;
	struct thread *thread;	 /* of one of the entry's samples */
	const struct site *site; /* one of the entry's sites */
	u64 value;
};

struct column {
	const char *name;
	const char *header;
	enum column_kind kind;
	int min_width;
	bool is_ragged;	     /* not padded where it ends the line */
	bool aligns_right;   /* measures always do */
	bool counts_callees; /* a measure that needs --children */
	bool needs_switches; /* for a measure: it is a share of the latency, and not of the periods */
	bool interns_text;   /* the value is a string of profile__intern_text() */
	u64 sample_fields;   /* the PERF_SAMPLE_* bits that a recording needs for it */
	const char *remedy;  /* how to record them */
	enum detail detail;
	const char *base; /* for an end of a branch: the key of sites that it is */

	u64 (*measure)(const struct hist_stats *stats);

	u64 (*of_sample)(struct profile *profile, const struct column *column,
			 const struct resolved_sample *);
	u64 (*of_site)(struct profile *profile, const struct site *site);
	void (*print)(const struct cell *cell, struct outbuf *out);
	int (*compare)(const struct cell *a, const struct cell *b); /* NULL: by value, rising */
	int (*width)(const struct cell *cell);			    /* NULL: that of the text */

	/* Set in a layout's own copy of the row: */
	u32 slot; /* among the keys of its kind */
	u32 base_index;
	const struct tep_format_field *field; /* for a tracepoint's field */
	u32 event;			      /* the index of the event that has the field */
	bool is_raw;			      /* the field is not shown as the print format does */
	const char *only_value;		      /* that the filters allow; or NULL */
	bool is_left_out;		      /* for that reason: neither shown nor sorted by */
};

/* Both end with a row that has no name. */
extern const struct column measures[], sort_keys[];

static inline bool column__is_measure(const struct column *column)
{
	return column->kind <= MEASURE_COUNT;
}

/* For keys whose value is an interned string. */
static inline const char *cell__text(const struct cell *cell)
{
	return (const char *)(uintptr_t)cell->value; /* NOLINT(performance-no-int-to-ptr) */
}

void cell__print_text(const struct cell *cell, struct outbuf *out);
int cell__compare_texts(const struct cell *a, const struct cell *b);
