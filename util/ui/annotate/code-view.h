/* SPDX-License-Identifier: GPL-2.0 */
/*
 * This folder shows the annotations that util/annotate works out. Commands call browser.h for the screen, or
 * stdio.h for the two plain layouts.
 *
 * All three build their lines from the functions here, each of which prints one part of a line: its samples,
 * its label, its arrow or its text. A `struct code_style` holds the user's choices of how.
 */
#pragma once

#include "util/annotate/annotation.h"

enum shown_value { SHOW_PERCENT, SHOW_PERIOD, SHOW_NR_SAMPLES, NR_SHOWN_VALUES };

/* Which instructions have their offset beside them. */
enum labelled { LABEL_TARGETS, LABEL_CALLS_TOO, LABEL_ALL, NR_LABEL_LEVELS };

/* What the browser's keys change. */
struct code_style {
	enum shown_value value;
	struct percent_type percent_type;
	enum labelled labelled;
	bool source, line_numbers, locations;
	bool bytes, jump_counts, hides_jumps;
	bool addresses; /* instead of offsets */
	bool verbatim;	/* operands as the disassembler gives them, and not simplified */
};

struct code_style code_style__from(const struct annotate_config *config);

struct code_view {
	const struct annotation *annotation;
	const struct code_style *style;
	int mnemonic_width, bytes_width, jumps_width;
};

void code_view__init(struct code_view *view, const struct annotation *annotation,
		     const struct code_style *style);

static inline bool code_view__shows(const struct code_view *view, const struct annotation_line *line)
{
	return line->kind == LINE_INSTRUCTION || view->style->source;
}

/*
 * These three are for headings: "local period", the events' names, and the line that starts with "Samples:".
 */
void code_view__print_percent_type(const struct code_view *view, struct outbuf *out);
void code_view__print_events(const struct code_view *view, struct outbuf *out);
void code_view__print_totals(const struct code_view *view, struct outbuf *out);

/* Of the column that each event has. */
const char *code_view__value_header(const struct code_view *view);
int code_view__value_width(const struct code_view *view);
void code_view__print_value(const struct code_view *view, u32 instruction, u32 member, struct outbuf *out);

/* The same, but blank for a line without samples. */
void code_view__print_sparse_value(const struct code_view *view, const struct annotation_line *line,
				   u32 member, struct outbuf *out);

/* "1a:", or blanks of that width. */
void code_view__print_label(const struct code_view *view, const struct annotation_line *line,
			    struct outbuf *out);

/* An arrow for a line that changes the flow of control, and otherwise a blank. */
const char *code_view__arrow(const struct code_view *view, const struct annotation_line *line);

/* An instruction, a source line or the callers of inlined code. */
void code_view__print_text(const struct code_view *view, const struct annotation_line *line,
			   struct outbuf *out);

/* "file.c:12", or else the object and the address. */
void code_view__print_location(const struct code_view *view, u32 index, bool full_path, struct outbuf *out);
