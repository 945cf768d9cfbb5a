/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A pen writes along a part of one row, and drops what falls outside it. Text is UTF-8, and may hold any
 * bytes. Where the terminal lacks UTF-8, lines and arrows such as "│" and "→" turn into ASCII.
 */
#pragma once

#include "lib/alloc.h"
#include "lib/outbuf.h"
#include "lib/text.h"
#include "util/ui/screen/canvas.h"

struct pen {
	const struct canvas *canvas;
	int row, left, width;
	int shift;	     /* how many columns of the text are scrolled off to the left */
	int position;	     /* in the text, in columns */
	bool is_selected;    /* all of it takes STYLE_SELECTED */
	struct outbuf *copy; /* or NULL: takes all the text. With a width of 0, nothing is drawn. */
};

void pen__write(struct pen *pen, enum style style, const char *text, size_t len);
void pen__text(struct pen *pen, enum style style, const char *text);
void pen__printf(struct pen *pen, enum style style, const char *format, ...) __printf(3, 4);

/* Takes exactly `width` columns: the text is padded, or cut with an ellipsis. */
void pen__field(struct pen *pen, enum style style, const char *text, int width);

void pen__repeat(struct pen *pen, enum style style, const char *text, int count);

/* Blanks up to a position, or to the end. */
void pen__pad(struct pen *pen, enum style style, int position);
void pen__fill(struct pen *pen, enum style style);

/* In columns. */
int canvas__text_width(const struct canvas *canvas, const char *text, size_t len);

/* How many bytes of the text fit in `width` columns. */
size_t canvas__text_fit(const struct canvas *canvas, const char *text, size_t len, int width);
