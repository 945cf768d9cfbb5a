// SPDX-License-Identifier: GPL-2.0
/* The table on the screen. */
#include "util/ui/browser/parts.h"

#define MARK_WIDTH 2
#define GAP 2
#define INDENT 2
#define MIN_KEY_WIDTH 8
#define MAX_COLUMNS 128

struct painter {
	struct browser *browser;
	struct shown_table *shown;
	size_t nr_columns;
	int widths[MAX_COLUMNS];
	u32 hidden_depth; /* of indentation, so that the cursor's row stays in sight */
};

static bool is_cuttable(const struct table_column *column)
{
	return !column__is_measure(column->column) && !column->is_cut;
}

/* Narrows the widest keys until the last one, which is usually the symbol, has its share of the screen. */
static void painter__squeeze(struct painter *painter, int screen_width)
{
	const struct table_column *columns = painter->shown->table.columns.at;
	size_t last = painter->nr_columns - 1;
	int excess = MARK_WIDTH + min(painter->widths[last], screen_width * 2 / 5) - screen_width;

	for (size_t i = 0; i < last; i++)
		excess += painter->widths[i] + GAP;
	for (; excess > 0; excess--) {
		int *widest = NULL;

		for (size_t i = 0; i < last; i++) {
			if (is_cuttable(&columns[i]) &&
			    painter->widths[i] > (widest ? *widest : MIN_KEY_WIDTH))
				widest = &painter->widths[i];
		}
		if (!widest)
			return;
		--*widest;
	}
}

static void painter__init(struct painter *painter, struct browser *browser)
{
	const struct table *table = &browser->shown.table;

	*painter = (struct painter){ browser, &browser->shown, min(table->columns.nr, (size_t)MAX_COLUMNS) };
	for (size_t i = 0; i < painter->nr_columns; i++)
		painter->widths[i] = table__width(table, &table->columns.at[i]);
}

static void draw_mark(const struct outline_row *row, struct pen *pen)
{
	pen__text(pen, STYLE_DIM, !row->can_open ? "  " : row->is_open ? "- " : "+ ");
}

static void draw_measure(struct shown_table *shown, const struct table_column *column,
			 const struct hist_entry *entry, struct pen *pen)
{
	const struct hists *hists = &shown->hists;
	enum style style = STYLE_NORMAL;

	if (column->column->kind == MEASURE_PERCENT)
		style = style__of_percent(hists__percent(hists, entry, column->column, 0));
	shown->text.len = 0;
	table__print_cell(&shown->table, column, entry, false, &shown->text);
	pen__text(pen, style, outbuf__str(&shown->text));
}

static void draw_key(const struct painter *painter, size_t index, enum style style, const char *text,
		     struct pen *pen)
{
	const struct table_column *column = &painter->shown->table.columns.at[index];
	int width = painter->widths[index], gap = width - canvas__text_width(pen->canvas, text, strlen(text));

	if (column->column->aligns_right && gap > 0) {
		pen__pad(pen, style, pen->position + gap);
		width -= gap;
	}
	if (index + 1 == painter->nr_columns && !column->is_cut)
		pen__text(pen, style, text);
	else
		pen__field(pen, style, text, width);
}

static void draw_cells(const struct painter *painter, const struct outline_row *row, struct pen *pen)
{
	struct shown_table *shown = painter->shown;
	const char *text;

	draw_mark(row, pen);
	for (size_t i = 0; i < painter->nr_columns; i++) {
		const struct table_column *column = &shown->table.columns.at[i];

		if (row->kind == ROW_GROUP && !column__is_measure(column->column))
			continue;
		pen__repeat(pen, STYLE_NORMAL, " ", i ? GAP : 0);
		if (column__is_measure(column->column))
			draw_measure(shown, column, row->entry, pen);
		else
			draw_key(painter, i, STYLE_NORMAL,
				 shown_table__cell(shown, row->entry, column->column), pen);
	}
	if (row->kind == ROW_GROUP) {
		text = shown_table__cell(shown, row->entry, shown->keys.at[row->node]);
		pen__printf(pen, STYLE_NORMAL, "%*s%s", GAP, "", text + strspn(text, " "));
	}
}

static void draw_weight(const struct painter *painter, const struct outline_row *row,
			const struct call_tree *tree, struct pen *pen)
{
	const struct hists *hists = &painter->shown->hists;
	const struct call_graph_config *config = &hists->profile->config->call_graph;
	const struct call_node *node = &tree->nodes.at[row->node];
	struct counts counts = row->kind == ROW_CHAIN ? node->own : node->total;
	double percent = percent_of(counts.period, hists->totals->period);
	enum style style = style__of_percent(percent);

	if (config->style == CALL_STYLE_FRACTAL)
		percent = percent_of(counts.period, tree->nodes.at[node->parent].total.period);
	if (config->value == CALL_VALUE_PERCENT)
		pen__printf(pen, style, "%.2f%% ", percent);
	else
		pen__printf(pen, style, "%" PRIu64 " ",
			    config->value == CALL_VALUE_PERIOD ? counts.period : counts.nr_samples);
}

static void draw_hist_frame(const struct painter *painter, u32 id, struct pen *pen)
{
	const struct hist_frame *frame = profile__hist_frame(painter->browser->profile, id);

	pen__text(pen, frame->in_kernel ? STYLE_ACCENT : STYLE_NORMAL,
		  shown_table__label(painter->shown, id));
	if (painter->browser->is_verbose && frame->object)
		pen__printf(pen, STYLE_DIM, " %s", frame->object->short_name);
}

static void draw_call(const struct painter *painter, const struct outline_row *row, struct pen *pen)
{
	const struct call_tree *tree = shown_table__tree(painter->shown, row->entry);
	u32_vec path __cleanup(vec__exit) = {};

	draw_mark(row, pen);
	if (row->kind != ROW_FRAME)
		draw_weight(painter, row, tree, pen);
	for (u32 id = row->node; id != CALL_TREE_ROOT; id = tree->nodes.at[id].parent) {
		vec__push(&path, tree->nodes.at[id].hist_frame);
		if (row->kind != ROW_CHAIN)
			break;
	}
	while (path.nr) {
		draw_hist_frame(painter, path.at[--path.nr], pen);
		pen__text(pen, STYLE_DIM, path.nr ? ";" : "");
	}
}

static void draw_row(void *context, size_t index, struct pen *pen)
{
	const struct painter *painter = context;
	const struct outline_row *row = &painter->browser->outline.rows.at[index];

	if (row->kind <= ROW_GROUP) {
		pen__pad(pen, STYLE_NORMAL, INDENT * (int)row->depth);
		draw_cells(painter, row, pen);
		return;
	}
	if (painter->hidden_depth)
		pen__text(pen, STYLE_DIM, "…");
	pen__pad(pen, STYLE_NORMAL, INDENT * max((int)row->depth - (int)painter->hidden_depth, 1));
	draw_call(painter, row, pen);
}

static void draw_headings(const struct painter *painter, struct pen *pen)
{
	const struct shown_table *shown = painter->shown;

	pen__pad(pen, STYLE_HEADING, MARK_WIDTH);
	for (size_t i = 0; i < painter->nr_columns; i++) {
		const struct column *column = shown->table.columns.at[i].column;
		const char *header = column->header;

		if (shown->keys.nr && !column__is_measure(column))
			continue;
		pen__repeat(pen, STYLE_HEADING, " ", i ? GAP : 0);
		if (column__is_measure(column))
			pen__printf(pen, STYLE_HEADING, "%*s", painter->widths[i], header);
		else
			draw_key(painter, i, STYLE_HEADING, header, pen);
	}
	vec__for_each(key, &shown->keys)
		pen__printf(pen, STYLE_HEADING, "%s%s", key == shown->keys.at ? "  " : " / ",
			    (*key)->header + strspn((*key)->header, " "));
}

static void print_title(struct browser *browser, struct outbuf *out)
{
	const struct table *table = &browser->shown.table;

	table__print_samples(table, out);
	if (browser->host->print_state)
		browser->host->print_state(browser->host, out);
	else
		outbuf__printf(out, ", Event count (approx.): %" PRIu64, table__sum(table).period);
}

void browser__draw_title(struct browser *browser)
{
	struct outbuf title __outbuf = {};

	print_title(browser, &title);
	screen__draw_title(browser->view.screen, "%s", outbuf__str(&title));
}

static void print_zooms(const struct browser *browser, struct outbuf *out)
{
	if (browser->profile->config->own_code.is_set)
		outbuf__puts(out, "own code · ");
	vec__for_each(zoom, &browser->config.zooms)
		outbuf__printf(out, "%s: %s · ", zoom__noun(zoom, browser->profile), zoom->text);
	if (browser->config.zooms.nr && browser->config.relative)
		outbuf__puts(out, "relative · ");
	if (browser->config.table.percent_limit > 0)
		outbuf__printf(out, "limit: %g%% · ", browser->config.table.percent_limit);
}

static void draw_status(struct browser *browser)
{
	struct outbuf text __outbuf = {};
	size_t nr_tables = 0;

	for (size_t table = 0; table < browser->tables.nr; table++)
		nr_tables += browser__offers_table(browser, table);

	print_zooms(browser, &text);
	outbuf__puts(&text, browser->config.zooms.nr ? "Esc back · ? help" : "? help");
	if (nr_tables > 1)
		outbuf__printf(&text, " · Tab %zu events", nr_tables);
	if (browser->profile->has_call_trees)
		outbuf__printf(&text, " · + %s", browser->order == CALL_ORDER_CALLER ? "callees" : "callers");
	screen__draw_status(browser->view.screen, "%s · a annotate · g flame graph · q quit",
			    outbuf__str(&text));
}

void browser__draw(struct view *view)
{
	struct browser *browser = container_of(view, struct browser, view);
	struct area body = screen__body(view->screen, !browser->hides_headings);
	struct pen pen = screen__pen(view->screen, 1);
	const struct outline_row *row = browser__row(browser);
	u32 max_depth = max(body.width / 2 / INDENT, 2);
	struct painter painter;

	painter__init(&painter, browser);
	if (painter.nr_columns && !browser->is_verbose)
		painter__squeeze(&painter, body.width);
	if (row && row->depth > max_depth)
		painter.hidden_depth = (row->depth / (max_depth / 2) - 1) * (max_depth / 2);

	pen.shift = browser->list.shift;
	if (!browser->hides_headings)
		draw_headings(&painter, &pen);
	list__draw(&browser->list, view->screen, body, draw_row, &painter);
	if (!browser->list.nr) {
		pen = screen__pen(view->screen, body.row);
		pen__text(&pen, STYLE_DIM,
			  browser->shown.all_entries.nr ? "  No entry is left to show." : "  No samples.");
	}
	browser__draw_title(browser);
	draw_status(browser);
}

void browser__print_rows(struct browser *browser, struct outbuf *out)
{
	const struct pen start = { .canvas = &browser->view.screen->canvas, .copy = out };
	struct painter painter;
	struct pen pen = start;

	painter__init(&painter, browser);
	print_title(browser, out);
	outbuf__putc(out, '\n');
	draw_headings(&painter, &pen);
	outbuf__putc(out, '\n');
	for (size_t i = 0; i < browser->list.nr; i++) {
		pen = start;
		draw_row(&painter, i, &pen);
		outbuf__putc(out, '\n');
	}
}
