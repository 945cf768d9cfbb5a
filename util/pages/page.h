/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Pages: the flame graph and the scheduler's timeline, for a web browser.
 *
 * The C files gather a page's data and write it out; the scripts beside them draw it and handle the user. For
 * the flame graph, flame-samples.h adds the samples up, flame-graph.h names them, and flame-page.c or
 * flame-svg.c writes the result. For the scheduler, timeline-lanes.h gathers, and timeline.h or timechart.h
 *writes.
 *
 * A page is one HTML file that holds its style, its script and its data, and may load nothing else.
 * Names from a recording appear only in the data, which is JSON.
 *
 *	page__begin(&json, out);
 *	json__string(&json, "title", title);
 *	page__end(&json, &page);
 */
#pragma once

#include "lib/embed.h"
#include "lib/json.h"
#include "lib/output-file.h"
#include "util/data/reader.h"

/* The embedded files of this folder that make one kind of page, besides those that all kinds share. */
struct page {
	const char *body;
	const char *style;
	const char *const *modules; /* each after those that it imports; ends with NULL */
};

/* Between these two, the caller writes the members of the data. */
void page__begin(struct json *json, struct outbuf *out);
void page__end(struct json *json, const struct page *page);

/* What was recorded, for a heading: the command if one was run, or else the file. The caller frees it. */
char *page__subject(const struct reader *reader) __must_check;

/* A picture replaces any file but the recording that it is drawn from. */
struct error *picture_file__open(struct output_file *file, const char *path, const char *input,
				 struct outbuf *standard_output) __must_check;

/* Tells the log where the file is. */
struct error *picture_file__commit(struct output_file *file, struct log *log) __must_check;
