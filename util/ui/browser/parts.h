/* SPDX-License-Identifier: GPL-2.0 */
/* What the browser's own files share. Under top, any wait for a key may rebuild the table and the rows. */
#pragma once

#include "util/ui/browser/browser.h"

/* browser.c: each does less than the one before, and keeps the cursor on its row. */
void browser__rearrange(struct browser *browser);
void browser__unfold(struct browser *browser);

/* The cursor's, or NULL. */
const struct outline_row *browser__row(const struct browser *browser);
void browser__remember_cursor(struct browser *browser);
const struct hist_frame *browser__frame(struct browser *browser, const struct outline_row *row);

/* Steps through the tables, skipping those of a recording that have no samples. */
void browser__switch_table(struct browser *browser, int direction);
bool browser__offers_table(const struct browser *browser, size_t table);

/* draw.c */
void browser__draw(struct view *view);
void browser__draw_title(struct browser *browser);
void browser__print_rows(struct browser *browser, struct outbuf *out);

/* annotate.c */
void browser__show_source(struct browser *browser, struct view *under, const struct hist_frame *frame);
void browser__annotate(struct browser *browser, struct view *under, const struct hist_frame *frame);

/* flame.c */
void browser__show_flame(struct browser *browser);

/* samples.c */
void browser__show_samples(struct browser *browser);
