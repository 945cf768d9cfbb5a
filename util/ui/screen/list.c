// SPDX-License-Identifier: GPL-2.0
#include "util/ui/screen/list.h"

#define SHIFT_STEP 8

struct area screen__body(const struct screen *screen, int nr_headings)
{
	return (struct area){
		.row = 1 + nr_headings,
		.height = max(screen->canvas.rows - 2 - nr_headings, 0),
		.width = screen->canvas.columns,
	};
}

static size_t minus(size_t value, size_t amount)
{
	return value - min(value, amount);
}

static bool list__shows_cursor(const struct list *list)
{
	return list->cursor >= list->top && list->cursor < list->top + list->height;
}

static void list__scroll_to_cursor(struct list *list, int height)
{
	bool is_new = !list->height;

	list->height = max(height, 1);
	list->cursor = min(list->cursor, minus(list->nr, list->is_text ? list->height : 1));
	if (is_new) {
		list->top = 0;
		list__jump(list, list->cursor);
	}
	if (list->is_text || list->cursor < list->top)
		list->top = list->cursor;
	else if (!list__shows_cursor(list))
		list->top = minus(list->cursor + 1, list->height);
	list->top = min(list->top, minus(list->nr, list->height));
}

static void draw_scroll_bar(const struct list *list, const struct screen *screen, struct area area)
{
	size_t length = max(area.height * area.height / list->nr, (size_t)1);
	size_t start = list->top * (area.height - length) / (list->nr - area.height);

	for (size_t i = 0; i < (size_t)area.height; i++) {
		struct pen pen = { &screen->canvas, area.row + (int)i, area.column + area.width - 1, 1 };

		pen__text(&pen, STYLE_DIM, i >= start && i < start + length ? "█" : "│");
	}
}

void list__draw(struct list *list, const struct screen *screen, struct area area, list_row_fn *draw_row,
		void *context)
{
	bool has_bar = area.height > 0 && list->nr > (size_t)area.height;

	list__scroll_to_cursor(list, area.height);
	list->hidden_width = 0;
	for (int i = 0; i < area.height && list->top + i < list->nr; i++) {
		struct pen pen = { &screen->canvas, area.row + i, area.column, area.width - has_bar,
				   list->shift };

		pen.is_selected = !list->is_text && list->top + i == list->cursor;
		draw_row(context, list->top + i, &pen);
		list->hidden_width = max(list->hidden_width, pen.position - pen.shift - pen.width);
		pen__fill(&pen, STYLE_NORMAL);
	}
	if (has_bar)
		draw_scroll_bar(list, screen, area);
}

bool list__shift(struct list *list, int direction)
{
	if (direction < 0 ? !list->shift : !list->hidden_width)
		return false;
	list->shift = max(list->shift + direction * SHIFT_STEP, 0);
	return true;
}

bool list__handle_key(struct list *list, int key)
{
	switch (key) {
	case KEY_UP:
		list->cursor = minus(list->cursor, 1);
		break;
	case KEY_DOWN:
		list->cursor++;
		break;
	case KEY_PAGE_UP:
		list->cursor = minus(list->cursor, list->height);
		list->top = minus(list->top, list->height);
		break;
	case KEY_PAGE_DOWN:
	case ' ':
		list->cursor += list->height;
		list->top += list->height;
		break;
	case KEY_HOME:
		list->cursor = 0;
		break;
	case KEY_END:
		list->cursor = list->nr;
		break;
	case '<':
	case '>':
		list__shift(list, key == '<' ? -1 : 1);
		break;
	default:
		return false;
	}
	list__scroll_to_cursor(list, list->height);
	return true;
}

void list__jump(struct list *list, size_t index)
{
	list->cursor = index;
	if (!list__shows_cursor(list))
		list->top = minus(index, list->height / 2);
}
