/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What -s and -F can name. A column is either a number that samples add up to, or a *key*, which tells
 * entries apart: it reduces a sample, a stack or a frame to one integer. Each column is a row in a table, and
 * knows nothing of the profile that uses it.
 */
#pragma once

#include "util/data/cpu-topology.h"
#include "util/hist/counts.h"
#include "util/hist/hist-frames.h"
#include "util/hist/parallelism.h"
#include "util/session/data-places.h"

struct tep_format_field;

/* The branch that is being added to a profile of branches. */
struct branch {
	struct perf_branch_entry entry;
	u32 target; /* its frame */
};

/* The values that keys of a branch's target have had. Set `keys.width` to 2, and leave the rest zero. */
struct branch_targets {
	struct tuples keys;  /* a key of frames, and a value of it */
	u32_vec hist_frames; /* one that has each */
};

/* What the keys of data addresses remember. Starts zeroed. */
struct data_keys {
	struct data_places *places; /* made on first use */
	struct tuples addresses;    /* those that lie in an object */
	struct tuples lines;
	u64_vec line_values;
	struct intmap object_names;
	struct strpool names;
};

/* What columns may consult, besides the sample or the cell at hand. */
struct column_state {
	const struct hist_config *config;
	struct machine *machine; /* may be NULL */
	struct hist_frames hist_frames;
	cpu_topology_vec cpus; /* empty unless sockets matter */
	struct parallelism parallelism;
	struct branch branch;
	struct branch_targets targets;
	struct branch_stats branch_stats; /* empty unless the profile keeps them */
	struct data_keys data;
	struct intmap cgroup_namespaces; /* as text, by tid */
};

void column_state__exit(struct column_state *state);

/* Takes a NAMESPACES record. */
void column_state__note_namespaces(struct column_state *state, const struct record *rec);

/* -1 if it is not known. */
static inline s32 column_state__socket(const struct column_state *state, const struct sample *sample)
{
	return (u32)sample->cpu < state->cpus.nr ? (s32)state->cpus.at[sample->cpu].socket : -1;
}

/*
 * Something that samples add up to. Every profile has their periods and their number, as a struct counts; it
 * has any other measure only if one of its columns needs that.
 */
struct measure {
	u64 (*of_sample)(struct column_state *state, const struct resolved_sample *resolved, u64 period);
	bool has_own_total; /* or else its percentages are of the total period */

	/* Instead of `of_sample`: the period of the samples whose data source is of this class. */
	int (*part_of)(u64 data_src);
	int part;
};

enum column_kind { MEASURE_PERCENT, MEASURE_COUNT, KEY_OF_SAMPLE, KEY_OF_STACK, KEY_OF_FRAME };

/* One key of one entry. */
struct cell {
	const struct column_state *state;
	struct thread *thread;		/* of one of the entry's samples */
	const struct hist_frame *frame; /* one of the entry's frames */
	const struct counts *counts;	/* of the entry's own samples */
	u64 value;
};

struct column {
	const char *name;
	const char *header;
	enum column_kind kind;
	int min_width;
	bool is_ragged;	     /* not padded where it ends the line */
	bool aligns_right;   /* measures always do */
	bool needs_switches; /* the recording must have context switches */
	bool needs_branch_stats;
	u64 sample_fields;  /* a recording needs one of these PERF_SAMPLE_* bits for it */
	const char *remedy; /* how to record them */

	/* For a number: */
	const struct measure *measure; /* NULL for the period */
	bool counts_samples;	       /* and not their period */
	bool counts_callees;	       /* it needs --children */
	bool is_average;	       /* shown for each sample, though sorted by the sum */
	const char *group;	       /* the name that chooses it and its like; left out where it is 0 */

	/* For a key of samples: */
	u64 (*of_sample)(struct column_state *state, const struct column *column,
			 const struct resolved_sample *);
	bool goes_by_thread;   /* the value follows from the pid, the tid and the comm */
	bool is_machines_name; /* the value is usually a string of the machine's names */
	bool interns_text;     /* the value is a string of hist_frames__intern_text() */

	/* For a key of frames: */
	frame_key_fn *of_frame;
	bool needs_lines;
	bool goes_by_function; /* the frames of one function agree in it */
	bool needs_mapping;    /* it can differ between processes that run the same code */
	const char *base;      /* for an end of a branch: the key of frames that it is */

	/* For any key. These may run on several threads at once. */
	void (*print)(const struct cell *cell, struct outbuf *out);
	int (*compare)(const struct cell *a, const struct cell *b); /* NULL: by value, rising */
	u64 (*abbreviate)(
		const struct cell *cell); /* or NULL; where two results differ, they order as `compare` */
	int (*width)(const struct cell *cell); /* NULL, or a result below 0: that of the text */

	/* Set in a layout's own copy of the row: */
	u32 slot; /* among the keys of its kind, or among the measures */
	u32 base_index;
	const struct tep_format_field *field; /* for a tracepoint's field */
	u32 event;			      /* the index of the event that has the field */
	bool is_raw;			      /* the field is not shown as the print format does */
	const char *only_value;		      /* that the filters allow; or NULL */
	bool is_left_out;		      /* for that reason: neither shown nor sorted by */
};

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
u64 cell__abbreviate_text(const struct cell *cell);

/* Defines the `of_sample` of a key. */
#define SAMPLE_KEY(name, expression)                                           \
	static u64 name(struct column_state *state __maybe_unused,             \
			const struct column *column __maybe_unused,            \
			const struct resolved_sample *resolved __maybe_unused) \
	{                                                                      \
		return (expression);                                           \
	}

#define AS_TEXT .print = cell__print_text, .compare = cell__compare_texts, .abbreviate = cell__abbreviate_text

/* The first bytes of a text as a number below 2^63, which orders as strcmp() does. */
u64 text__abbreviate(const char *text);

/* "%#.16llx", faster: a profile with broken stacks has little else. */
void outbuf__wide_address(struct outbuf *out, u64 address);
