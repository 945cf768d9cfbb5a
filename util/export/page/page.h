/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A page is one HTML file that holds its style, its script and its data, and may load nothing else.
 * Names from a recording appear only in the data, which is JSON.
 *
 *	page__begin(&json, out);
 *	json__string(&json, "title", title);
 *	page__end(&json, &page);
 */
#pragma once

#include "lib/draft.h"
#include "lib/embed.h"
#include "lib/json.h"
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

/* Where a picture goes: a file that appears only when it is whole, or standard output for "-". */
struct picture_file {
	struct outbuf *out;
	struct outbuf buffer;
	struct draft draft;
};

/* Start from a zeroed one. */
struct error *picture_file__open(struct picture_file *file, const char *path, struct outbuf *standard_output)
	__must_check;

/* Tells the log where the file is. */
struct error *picture_file__commit(struct picture_file *file, struct log *log) __must_check;
void picture_file__exit(struct picture_file *file);
