/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a flame graph shows, with every name looked up, so that it outlives its sessions. A *line* is a
 * source line of a function, and a *stack* a node in a tree of lines. Two recordings share these tables,
 * which is what matches their frames in a differential graph.
 */
#pragma once

#include "lib/prefix-tree.h"
#include "util/annotate/config.h"
#include "util/hist/code-kind.h"
#include "util/pages/flame-samples.h"

/* Names are ids in flame_graph.strings, where 0 is "". */
enum { FUNCTION_NAME, FUNCTION_OBJECT, FUNCTION_KIND, FUNCTION_IS_INLINED, NR_FUNCTION_SLOTS };
enum { LINE_FUNCTION, LINE_FILE, LINE_NUMBER, NR_LINE_SLOTS };

struct flame_cell {
	u32 stack, thread;
	u32 first_slice, last_slice;
	struct counts counts;
};

struct flame_recording {
	char *subject, *event;
	bool counts_time; /* its periods are nanoseconds */
	struct counts shown, hidden;
	u64 start, slice_nsec;
	u32 nr_slices;
	u32 nr_runs; /* that the counts are the sums of */
	VEC(struct flame_cell) cells;
};

struct flame_graph {
	bool is_differential; /* set before the first recording is added */
	struct strpool strings;
	u32_vec captions; /* by function: the string to put in its frames */
	struct tuples functions, lines, threads;
	struct prefix_tree stacks;		/* of lines; stack 0 is the empty one */
	VEC(struct flame_recording) recordings; /* the baseline is the second */
};

struct flame_style {
	const char *title; /* or NULL */
	bool inverted, by_thread;
	bool includes_sources;
	struct annotate_config annotate; /* where to find them */
};

void flame_graph__init(struct flame_graph *graph, bool is_differential);
void flame_graph__exit(struct flame_graph *graph);

/* Adds the samples of one event that pass the filters. Takes over the subject. */
const struct flame_recording *flame_graph__add(struct flame_graph *graph, struct flame_samples *samples,
					       u32 event_index, char *subject);

/* Makes the last recording one more run of the one before it. Their starts are laid on each other. */
struct error *flame_graph__join_run(struct flame_graph *graph) __must_check;

/* As a page to explore, and as a still picture. */
void flame_graph__write_page(const struct flame_graph *graph, const struct flame_style *style,
			     struct log *log, struct outbuf *out);
void flame_graph__write_svg(const struct flame_graph *graph, const struct flame_style *style,
			    struct outbuf *out);
