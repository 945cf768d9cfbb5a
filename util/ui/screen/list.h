/* SPDX-License-Identifier: GPL-2.0 */
/* Rows that scroll, with a cursor. Only those in sight are ever drawn. Set `nr`, and leave the rest zero. */
#pragma once

#include "util/ui/screen/screen.h"

struct list {
	size_t nr;
	size_t cursor, top;
	int shift;	  /* sideways, in columns */
	bool is_text;	  /* it has no cursor, and the keys scroll it */
	int height;	  /* as last drawn */
	int hidden_width; /* of the widest row last drawn, beyond the right edge */
};

struct area {
	int row, column, height, width;
};

typedef void list_row_fn(void *context, size_t index, struct pen *pen);

/* What lies between the status line and the title with `nr_headings` rows below it. */
struct area screen__body(const struct screen *screen, int nr_headings);

/* Scrolls to the cursor first. A list that is too long gets a scroll bar in the area's last column. */
void list__draw(struct list *list, const struct screen *screen, struct area area, list_row_fn *draw_row,
		void *context);

/* Takes Up, Down, PgUp, PgDn, Space, Home, End, and < and > to scroll sideways. False for other keys. */
bool list__handle_key(struct list *list, int key);

/* Scrolls sideways by one step: -1 is towards the start. False if it is at that end already. */
bool list__shift(struct list *list, int direction);

/* Moves the cursor, and if that takes it out of sight, puts its row in the middle. */
void list__jump(struct list *list, size_t index);
