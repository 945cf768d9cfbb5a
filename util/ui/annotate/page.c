// SPDX-License-Identifier: GPL-2.0
#include "util/ui/annotate/page.h"

#define NR_HEADINGS 2

const struct instruction *code_page__selected(const struct code_page *page)
{
	const struct annotation_line *line = code_page__line(page, page->list.cursor);

	return line->kind == LINE_INSTRUCTION ?
		       annotation__instruction(&page->annotation, line->instruction) :
		       NULL;
}

/* This row's part of the line from the selected jump to its target. */
static const char *code_page__gutter(const struct code_page *page, size_t row)
{
	const struct instruction *jump = code_page__selected(page);
	size_t from = page->list.cursor, to;

	if (!jump || jump->target == NO_INSTRUCTION || page->text.style->hides_jumps)
		return "  ";
	to = page->instruction_rows.at[jump->target];
	if (row == to)
		return to < from ? "┌→" : "└→";
	if (row == from)
		return to < from ? "└─" : "┌─";
	return row > min(from, to) && row < max(from, to) ? "│ " : "  ";
}

static void pen__take(struct pen *pen, enum style style, struct outbuf *text)
{
	pen__text(pen, style, outbuf__str(text));
	text->len = 0;
}

static void draw_row(void *context, size_t row, struct pen *pen)
{
	const struct code_page *page = context;
	const struct annotation *annotation = &page->annotation;
	const struct annotation_line *line = code_page__line(page, row);
	struct percent_type type = page->text.style->percent_type;
	struct outbuf text __outbuf = {};
	enum style style = line->kind == LINE_SOURCE ? STYLE_SOURCE : STYLE_DIM;

	if (line->kind == LINE_INSTRUCTION)
		style = style__of_percent(annotation__heat(annotation, line->instruction, type));
	for (u32 member = 0; member < annotation->events.nr; member++) {
		code_view__print_sparse_value(&page->text, line, member, &text);
		outbuf__putc(&text, ' ');
		pen__take(pen,
			  style__of_percent(annotation__percent(annotation, line->instruction, member, type)),
			  &text);
	}
	pen__text(pen, STYLE_DIM, "│");
	code_view__print_label(&page->text, line, &text);
	pen__take(pen, STYLE_ACCENT, &text);
	pen__text(pen, STYLE_ACCENT, code_page__gutter(page, row));
	if (line->kind == LINE_INSTRUCTION)
		pen__printf(pen, STYLE_ACCENT, "%s ", code_view__arrow(&page->text, line));
	code_view__print_text(&page->text, line, &text);
	pen__take(pen, style, &text);
}

static void code_page__draw_headings(const struct code_page *page)
{
	const struct annotation *annotation = &page->annotation;
	struct pen name = screen__pen(page->view.screen, 1), columns = screen__pen(page->view.screen, 2);
	struct outbuf text __outbuf = {};

	code_view__print_totals(&page->text, &text);
	screen__draw_title(page->view.screen, "%s", outbuf__str(&text));

	text.len = 0;
	code_view__print_percent_type(&page->text, &text);
	pen__printf(&name, STYLE_HEADING, "%s  %s [Percent: %s]", annotation->symbol->name,
		    annotation->object->name, outbuf__str(&text));

	columns.shift = page->list.shift;
	for (u32 member = 0; member < annotation->events.nr; member++)
		pen__printf(&columns, STYLE_HEADING, "%*s ", code_view__value_width(&page->text),
			    code_view__value_header(&page->text));
	pen__text(&columns, STYLE_DIM, "│");
	if (annotation->caveat)
		pen__printf(&columns, STYLE_WARNING, " %s ('i' for more)", annotation->caveat->message);
}

static void code_page__draw(struct view *view)
{
	struct code_page *page = container_of(view, struct code_page, view);
	struct outbuf location __outbuf = {};

	list__draw(&page->list, view->screen, screen__body(view->screen, NR_HEADINGS), draw_row, page);
	code_page__draw_headings(page);
	code_view__print_location(&page->text, code_page__line(page, page->list.cursor)->instruction, false,
				  &location);
	screen__draw_status(view->screen, "%s  %s", page->keys, outbuf__str(&location));
}

void code_page__init(struct code_page *page, struct screen *screen)
{
	*page = (struct code_page){ .view = { screen, code_page__draw } };
	page->list.height = screen__body(screen, NR_HEADINGS).height;
}

/* The cursor stays on its instruction, and in its place on the screen. */
void code_page__lay_out(struct code_page *page, const struct code_style *style)
{
	const struct annotation *annotation = &page->annotation;
	u32 selected = page->rows.nr ? code_page__line(page, page->list.cursor)->instruction : 0;
	size_t rows_above = page->list.cursor - min(page->list.top, page->list.cursor);

	code_view__init(&page->text, annotation, style);
	page->rows.nr = page->instruction_rows.nr = 0;
	vec__for_each(line, &annotation->lines) {
		if (line->kind == LINE_INSTRUCTION)
			vec__push(&page->instruction_rows, page->rows.nr);
		if (code_view__shows(&page->text, line))
			vec__push(&page->rows, line - annotation->lines.at);
	}
	page->list.nr = page->rows.nr;
	page->list.cursor = page->instruction_rows.at[selected];
	page->list.top = page->list.cursor - min(rows_above, page->list.cursor);
}

void code_page__exit(struct code_page *page)
{
	annotation__exit(&page->annotation);
	vec__exit(&page->rows);
	vec__exit(&page->instruction_rows);
}

bool code_page__search(struct code_page *page, const char *wanted, bool backwards)
{
	struct outbuf text __outbuf = {};
	size_t nr = page->rows.nr;

	for (size_t step = 1; step <= nr; step++) {
		size_t row = (page->list.cursor + (backwards ? nr - step : step)) % nr;

		text.len = 0;
		code_view__print_text(&page->text, code_page__line(page, row), &text);
		if (strstr(outbuf__str(&text), wanted)) {
			list__jump(&page->list, row);
			return true;
		}
	}
	return false;
}
