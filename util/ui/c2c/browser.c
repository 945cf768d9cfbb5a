// SPDX-License-Identifier: GPL-2.0
/* Two pages: the contended lines, and the fields and the code of one of them. */
#include "util/ui/c2c/view.h"
#include "util/ui/screen/list.h"
#include "util/ui/screen/popup.h"

#define NR_HEADINGS 2

struct c2c_browser {
	struct view view;
	struct c2c *c2c;
	struct c2c_style *style;
	bool shows_counts;
	const struct shared_line *opened; /* NULL on the first page */
	struct list lines, details;
	string_vec text; /* of the page at hand */
};

static const struct key_help help[] = {
	{ "Enter, d", "show the fields of a line, and the code that uses them" },
	{ "c", "switch between the lines' fields and all their counts" },
	{ "n", "show the nodes by number, with their shares, or with their CPUs" },
	{ "s", "show whole symbols" },
	{ "<, >", "scroll sideways" },
	{ "l", "show the warnings" },
	{ "q, Esc", "go back, or quit" },
	{},
};

static void c2c_browser__write_page(struct c2c_browser *browser)
{
	const struct shared_line *opened = browser->opened;
	struct text_grid grid __cleanup(text_grid__exit) = {};
	struct outbuf page __outbuf = {};
	struct c2c *c2c = browser->c2c;

	if (opened) {
		shared_line__print_fields(opened, c2c, &page);
		outbuf__putc(&page, '\n');
		vec__for_each(group, &opened->groups)
			text_grid__add_group(&grid, c2c, browser->style, opened, group);
	} else {
		vec__for_each(line, &c2c->shared)
			(browser->shows_counts ? text_grid__add_line :
						 text_grid__add_line_in_brief)(&grid, c2c, line);
	}
	text_grid__print_heading(&grid, &page);
	for (size_t row = 0; row < grid.nr_rows; row++)
		text_grid__print_row(&grid, row, &page);

	string_vec__exit(&browser->text);
	browser->text = (string_vec){};
	for (const char *next = outbuf__str(&page), *end; (end = strchr(next, '\n')); next = end + 1) {
		if (!text__starts_with(next, "# ."))
			vec__push(&browser->text, xstrndup(next, end - next));
	}
	browser->details.nr = browser->text.nr;
}

static void draw_text(const char *text, struct pen *pen)
{
	enum style style = *text == '#' ? STYLE_HEADING : STYLE_NORMAL;

	pen__text(pen, style, *text ? text + 1 : text);
	pen__fill(pen, style);
}

static void draw_row(void *context, size_t index, struct pen *pen)
{
	const struct c2c_browser *browser = context;

	draw_text(browser->text.at[browser->opened ? index : NR_HEADINGS + index], pen);
}

static void c2c_browser__draw(struct view *view)
{
	struct c2c_browser *browser = container_of(view, struct c2c_browser, view);
	const struct c2c *c2c = browser->c2c;
	struct screen *screen = view->screen;

	if (browser->opened) {
		screen__draw_title(screen, "Cacheline %#" PRIx64, browser->opened->address);
		list__draw(&browser->details, screen, screen__body(screen, 0), draw_row, browser);
		screen__draw_status(screen, "q: back  <, >: scroll  ?: help");
		return;
	}
	screen__draw_title(screen, "Shared Data Cache Line Table: %zu line%s, of %" PRIu64 " samples",
			   c2c->shared.nr, text__plural(c2c->shared.nr), c2c->totals.nr[ALL_ACCESSES]);
	list__draw(&browser->lines, screen, screen__body(screen, NR_HEADINGS), draw_row, browser);
	for (int row = 0; row < NR_HEADINGS; row++) {
		struct pen pen = screen__pen(screen, 1 + row);

		pen.shift = browser->lines.shift;
		draw_text(browser->text.at[row], &pen);
	}
	screen__draw_status(screen, "Enter: fields and code  c: all counts  q: quit  ?: help");
}

/* Returns false to quit. */
static bool c2c_browser__handle_key(struct c2c_browser *browser, int key)
{
	if (list__handle_key(browser->opened ? &browser->details : &browser->lines, key))
		return true;
	if (key == 'q' || key == KEY_ESCAPE || (key == KEY_LEFT && browser->opened)) {
		if (!take(browser->opened))
			return false;
	} else if (!browser->opened && (key == KEY_ENTER || key == KEY_RIGHT || key == 'd')) {
		browser->opened = &browser->c2c->shared.at[browser->lines.cursor];
		browser->details = (struct list){ .is_text = true };
	} else if (key == 'c') {
		browser->shows_counts ^= true;
	} else if (key == 'n') {
		browser->style->nodes = (browser->style->nodes + 1) % NR_NODE_STYLES;
	} else if (key == 's') {
		browser->style->full_symbols ^= true;
	} else if (key == 'l') {
		popup__notes(&browser->view);
	} else if (key == '?' || key == 'h' || key == KEY_F1) {
		popup__help(&browser->view, "Keys", help);
	}
	c2c_browser__write_page(browser);
	return key != KEY_CLOSE;
}

void c2c__browse(struct c2c *c2c, struct c2c_style *style, struct screen *screen)
{
	struct c2c_browser browser = {
		{ screen, c2c_browser__draw }, c2c, style, .lines.nr = c2c->shared.nr
	};

	c2c_browser__write_page(&browser);
	while (c2c_browser__handle_key(&browser, view__next_key(&browser.view)))
		;
	string_vec__exit(&browser.text);
}
