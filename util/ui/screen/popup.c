// SPDX-License-Identifier: GPL-2.0
#include "util/ui/screen/popup.h"

#include "util/ui/screen/list.h"

#define FRAME_WIDTH 2 /* on each side: a line and a blank */
#define INPUT_WIDTH 50
#define MAX_INPUT_LEN 1000

struct wrapped_line {
	const char *text;
	size_t len;
};

struct popup {
	struct view view, *under;
	const char *title;
	const char *text; /* of a message, or as typed so far */
	VEC(struct wrapped_line) lines;
	struct list list;
};

#define POPUP(under_, title_, draw)                                                      \
	{                                                                                \
		.view = { (under_)->screen, draw }, .under = (under_), .title = (title_) \
	}

static void popup__exit(struct popup *popup)
{
	vec__exit(&popup->lines);
}

static int popup__max_width(const struct popup *popup)
{
	return max(popup->view.screen->canvas.columns - 2 * FRAME_WIDTH, 2);
}

static void draw_edge(struct pen pen, const char *left, const char *label, const char *right)
{
	pen__text(&pen, STYLE_DIM, left);
	if (*label)
		pen__printf(&pen, STYLE_HEADING, " %s ", label);
	pen__repeat(&pen, STYLE_DIM, "─", pen.width - pen.position);
	pen.position = pen.width - 1;
	pen__text(&pen, STYLE_DIM, right);
}

/* Draws the view below, and an empty box in the middle. Returns the inside, which may be smaller. */
static struct area popup__draw_box(const struct popup *popup, int height, int width)
{
	const struct canvas *canvas = &popup->view.screen->canvas;
	int title_width = canvas__text_width(canvas, popup->title, strlen(popup->title)) + 2;
	struct area inside = { .height = min(height, max(canvas->rows - 2, 1)),
			       .width = min(max(width, title_width), popup__max_width(popup)) };
	struct pen pen = { canvas, .width = inside.width + 2 * FRAME_WIDTH };

	pen.row = (canvas->rows - inside.height - 2) / 2;
	pen.left = (canvas->columns - pen.width) / 2;
	inside.row = pen.row + 1;
	inside.column = pen.left + FRAME_WIDTH;

	popup->under->draw(popup->under);
	draw_edge(pen, "┌─", popup->title, "┐");
	for (pen.row++; pen.row < inside.row + inside.height; pen.row++) {
		pen.position = 0;
		pen__printf(&pen, STYLE_DIM, "│%*s│", pen.width - 2, "");
	}
	pen.position = 0;
	draw_edge(pen, "└─", "", "┘");
	return inside;
}

static void draw_line(void *context, size_t index, struct pen *pen)
{
	const struct wrapped_line *line = &((struct popup *)context)->lines.at[index];

	pen__write(pen, STYLE_NORMAL, line->text, line->len);
}

static void draw_lines(struct view *view)
{
	struct popup *popup = container_of(view, struct popup, view);
	struct area inside;
	int width = 0;

	vec__for_each(line, &popup->lines)
		width = max(width, canvas__text_width(&view->screen->canvas, line->text, line->len));
	inside = popup__draw_box(popup, (int)popup->lines.nr, width);
	inside.width++; /* the scroll bar goes into the blank */
	popup->list.nr = popup->lines.nr;
	list__draw(&popup->list, view->screen, inside, draw_line, popup);
}

/* Breaks at a blank where there is one. */
static void popup__wrap(struct popup *popup)
{
	const struct canvas *canvas = &popup->view.screen->canvas;

	popup->lines.nr = 0;
	for (const char *text = popup->text; *text;) {
		size_t whole = strcspn(text, "\n");
		size_t len = canvas__text_fit(canvas, text, whole, popup__max_width(popup));
		const char *blank = len < whole ? memrchr(text + 1, ' ', len) : NULL;

		if (blank)
			len = blank - text;
		vec__push(&popup->lines, (struct wrapped_line){ text, len });
		text += len + (text[len] == '\n' || text[len] == ' ');
	}
}

static void draw_message(struct view *view)
{
	popup__wrap(container_of(view, struct popup, view));
	draw_lines(view);
}

static int popup__next_key(struct popup *popup)
{
	int key;

	do
		key = view__next_key(&popup->view);
	while (key == KEY_REFRESH);
	return key;
}

void popup__message(struct view *under, const char *title, const char *text)
{
	struct popup popup __cleanup(popup__exit) = POPUP(under, title, draw_message);

	popup.text = text;
	popup.list.is_text = true;
	while (list__handle_key(&popup.list, popup__next_key(&popup)))
		continue;
}

void popup__lines(struct view *under, const char *title, const char *text)
{
	struct popup popup __cleanup(popup__exit) = POPUP(under, title, draw_lines);
	int key;

	for (size_t len; *text; text += len + !!text[len]) {
		len = strcspn(text, "\n");
		vec__push(&popup.lines, (struct wrapped_line){ text, len });
	}
	popup.list.is_text = true;
	do
		key = popup__next_key(&popup);
	while (list__handle_key(&popup.list, key == KEY_LEFT ? '<' : key == KEY_RIGHT ? '>' : key));
}

void popup__error(struct view *under, struct error *err)
{
	char *text __free = NULL;

	if (!err)
		return;
	text = xasprintf("%s\n%s%s", err->message, err->hint ? "\n" : "", err->hint ?: "");
	error__delete(err);
	popup__message(under, "Error", text);
}

void popup__help(struct view *under, const char *title, const struct key_help *rows)
{
	struct outbuf text __outbuf = {};
	int width = 0;

	for (const struct key_help *row = rows; row->keys; row++)
		width = max(width, (int)strlen(row->keys));
	for (const struct key_help *row = rows; row->keys; row++)
		outbuf__printf(&text, "%-*s  %s\n", width, row->keys, row->meaning);
	popup__message(under, title, outbuf__str(&text));
}

void popup__notes(struct view *under)
{
	struct outbuf text __outbuf = {};

	screen__read_notes(under->screen, &text);
	popup__message(under, "Messages", text.len ? outbuf__str(&text) : "There are none.");
}

int popup__menu(struct view *under, const char *title, const char *const *items, size_t nr,
		size_t first_choice)
{
	struct popup popup __cleanup(popup__exit) = POPUP(under, title, draw_lines);

	for (size_t i = 0; i < nr; i++)
		vec__push(&popup.lines, (struct wrapped_line){ items[i], strlen(items[i]) });
	popup.list.cursor = first_choice;

	for (;;) {
		int key = popup__next_key(&popup);

		if (nr && (key == KEY_ENTER || key == KEY_RIGHT))
			return (int)popup.list.cursor;
		if (key == KEY_ESCAPE || key == KEY_LEFT || key == 'q' || key == KEY_CLOSE)
			return -1;
		list__handle_key(&popup.list, key);
	}
}

static void draw_input(struct view *view)
{
	struct popup *popup = container_of(view, struct popup, view);
	struct area inside = popup__draw_box(popup, 1, INPUT_WIDTH);
	struct pen pen = { &view->screen->canvas, inside.row, inside.column, inside.width };

	pen.shift = max(canvas__text_width(pen.canvas, popup->text, strlen(popup->text)) + 1 - pen.width, 0);
	pen__text(&pen, STYLE_NORMAL, popup->text);
	pen__text(&pen, STYLE_SELECTED, " ");
}

static void erase_character(struct outbuf *text)
{
	while (text->len && (text->data[--text->len] & 0xc0) == 0x80)
		continue;
}

char *popup__input(struct view *under, const char *title, const char *initial)
{
	struct popup popup = POPUP(under, title, draw_input);
	struct outbuf text __outbuf = {};

	outbuf__puts(&text, initial ?: "");
	for (;;) {
		int key;

		popup.text = outbuf__str(&text);
		key = popup__next_key(&popup);
		if (key == KEY_ENTER)
			return xstrdup(popup.text);
		if (key == KEY_ESCAPE || key == KEY_CLOSE)
			return NULL;

		if (key == KEY_BACKSPACE)
			erase_character(&text);
		else if (key == KEY_CONTROL('u'))
			text.len = 0;
		else if (key >= ' ' && key <= UINT8_MAX && text.len < MAX_INPUT_LEN)
			outbuf__putc(&text, (char)key);
	}
}
