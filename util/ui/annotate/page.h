/* SPDX-License-Identifier: GPL-2.0 */
/* One symbol in the browser: which lines are shown, where the cursor is, and how they are drawn. */
#pragma once

#include "util/ui/annotate/code-view.h"
#include "util/ui/screen/list.h"

struct code_page {
	struct view view;
	struct annotation annotation;
	struct code_view text;
	struct list list;
	u32_vec rows;		  /* the lines that are shown */
	u32_vec instruction_rows; /* by instruction */
	const char *keys;	  /* a reminder, for the status line */
};

/* The annotation is to be set up in between. The style must outlive the page. */
void code_page__init(struct code_page *page, struct screen *screen);
void code_page__lay_out(struct code_page *page, const struct code_style *style);
void code_page__exit(struct code_page *page);

static inline const struct annotation_line *code_page__line(const struct code_page *page, size_t row)
{
	return &page->annotation.lines.at[page->rows.at[row]];
}

/* NULL while the cursor is on a source line. */
const struct instruction *code_page__selected(const struct code_page *page);

static inline void code_page__select(struct code_page *page, u32 instruction)
{
	list__jump(&page->list, page->instruction_rows.at[instruction]);
}

/* Moves to the next line, up or down and around the ends, that has the text. False if none does. */
bool code_page__search(struct code_page *page, const char *wanted, bool backwards);
