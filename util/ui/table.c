// SPDX-License-Identifier: GPL-2.0
#include "util/ui/table.h"

#include "lib/color.h"
#include "lib/escape.h"
#include "lib/text.h"

static int cell_width(const struct table *table, const struct cell *cell, const struct column *key)
{
	int width = key->width ? key->width(cell) : -1;

	if (width >= 0)
		return width;
	table->text->len = 0;
	key->print(cell, table->text);
	return (int)table->text->len;
}

static void fit_to_cells(struct table *table)
{
	const struct hists *hists = table->hists;
	u64 *previous __free = xcalloc(table->columns.nr + 1, sizeof(*previous));

	vec__for_each(entry, &hists->entries) {
		hists__prefetch_after(hists, entry - hists->entries.at);
		for (size_t i = 0; i < table->columns.nr; i++) {
			struct table_column *column = &table->columns.at[i];
			struct cell cell;

			if (column->is_cut || column__is_measure(column->column))
				continue;
			cell = hists__cell(hists, entry, column->column);
			if (cell.value != previous[i] || entry == hists->entries.at)
				column->width = max(column->width, cell_width(table, &cell, column->column));
			previous[i] = cell.value;
		}
	}
}

static bool has_any(const struct hists *hists, const struct column *column)
{
	for (u32 member = 0; member < hists->nr_events; member++) {
		if (*hists__measure_total(hists, member, column->slot))
			return true;
	}
	return false;
}

void table__init(struct table *table, const struct hists *hists, const struct table_config *config)
{
	const struct profile *profile = hists->profile;

	*table = (struct table){ .hists = hists, .config = config, .text = xnew(struct outbuf) };
	for (size_t i = 0; i < profile->layout.shown.nr; i++) {
		struct column *column = profile->layout.shown.at[i];
		int chosen = i < config->widths.nr ? (int)config->widths.at[i] : 0;

		if (column->is_left_out ||
		    (column->field && column->event - hists->first_event >= hists->nr_events))
			continue;
		if (column->group && !has_any(hists, column))
			continue;
		if (chosen && column__is_measure(column))
			chosen = max(chosen, (int)strlen(column->header));
		*vec__add(&table->columns) = (struct table_column){
			.column = column,
			.width = chosen ?: max(column->min_width, (int)strlen(column->header)),
			.is_cut = chosen,
		};
	}
	fit_to_cells(table);

	for (u32 member = 0; member < hists->nr_events; member++) {
		if (config->skip_empty == TRISTATE_OFF ||
		    profile__has_samples(hists->profile, hists->first_event + member, 1))
			vec__push(&table->members, member);
	}
}

void table__exit(struct table *table)
{
	vec__exit(&table->columns);
	vec__exit(&table->members);
	outbuf__exit(table->text);
	free(table->text);
}

bool table__shows(const struct table *table, const struct hist_entry *entry)
{
	const struct table_config *config = table->config;

	return (config->percent_limit <= 0 ||
		hists__leading_percent(table->hists, entry) >= config->percent_limit) &&
	       (!config->min_samples ||
		hists__stats(table->hists, entry)->self.nr_samples >= config->min_samples);
}

int table__width(const struct table *table, const struct table_column *column)
{
	return column->width * (column__is_measure(column->column) ? (int)table->members.nr : 1);
}

/* Cuts between characters, so that the text stays valid UTF-8. */
static void cut_text(struct outbuf *text, size_t len)
{
	if (text->len <= len)
		return;
	while (len && (text->data[len] & 0xc0) == 0x80)
		len--;
	text->len = len;
}

void outbuf__hide_separator(struct outbuf *text, char separator)
{
	for (size_t i = 0; i < text->len; i++) {
		if (text->data[i] == separator)
			text->data[i] = separator == '.' ? '_' : '.';
	}
}

void outbuf__make_field(struct outbuf *text, char separator)
{
	outbuf__hide_separator(text, separator);
	if (!text__is_formula(outbuf__str(text)))
		return;
	outbuf__putc(text, '\0');
	memmove(text->data + 1, text->data, text->len - 1);
	text->data[0] = '\'';
}

static void print_aligned(const struct table *table, const struct table_column *column, struct outbuf *text,
			  bool pads, struct outbuf *out)
{
	s64 gap;

	if (table->config->separator)
		outbuf__make_field(text, table->config->separator[0]);
	if (column->is_cut)
		cut_text(text, column->width);
	gap = column->width - (s64)text->len;
	outbuf__repeat(out, ' ', column->column->aligns_right ? gap : 0);
	outbuf__write(out, text->data, text->len);
	outbuf__repeat(out, ' ', !column->column->aligns_right && pads ? gap : 0);
}

void table__print_header(const struct table *table, const struct table_column *column, struct outbuf *out)
{
	struct outbuf text __outbuf = {};

	outbuf__escaped(&text, column->column->header);
	if (column__is_measure(column->column))
		outbuf__padded(out, outbuf__str(&text), table__width(table, column));
	else
		print_aligned(table, column, &text, true, out);
}

void outbuf__percent(struct outbuf *out, double percent, int width)
{
	double scaled = percent * 100 + 0.5;
	u64 hundredths = scaled < 1e9 ? (u64)scaled : 0;
	double excess = scaled - (double)hundredths;

	/* Near a tie, only exact arithmetic tells which way to round. */
	if (excess < 1e-6 || excess > 1 - 1e-6) {
		outbuf__printf(out, "%*.2f%%", max(width, 0), percent);
		return;
	}
	outbuf__unsigned(out, hundredths / 100, max(width - 3, 0));
	outbuf__putc(out, '.');
	outbuf__zero_padded(out, hundredths % 100, 2);
	outbuf__putc(out, '%');
}

static void print_measure(const struct table *table, const struct table_column *column,
			  const struct hist_entry *entry, struct outbuf *out)
{
	const struct hists *hists = table->hists;
	int width = table->config->separator ? 0 : column->width - 1;

	vec__for_each(member, &table->members) {
		double percent;
		enum color color;

		if (column->column->is_average) {
			outbuf__printf(
				out, " %*.1f", width,
				(double)hists__number(hists, entry, column->column, *member) /
					(double)max(hists__stats(hists, entry)[*member].self.nr_samples, 1));
			continue;
		}
		if (column->column->kind == MEASURE_COUNT) {
			outbuf__putc(out, ' ');
			outbuf__unsigned(out, hists__number(hists, entry, column->column, *member), width);
			continue;
		}
		percent = hists__percent(hists, entry, column->column, *member);
		color = table->config->separator ? COLOR_NONE : color__of_percent(percent);
		outbuf__begin_color(out, color);
		outbuf__putc(out, ' ');
		outbuf__percent(out, percent, width - 1);
		outbuf__end_color(out, color);
	}
}

void table__print_cell(const struct table *table, const struct table_column *column,
		       const struct hist_entry *entry, bool ends_line, struct outbuf *out)
{
	struct outbuf *text = table->text;
	u64 start = outbuf__position(out);
	struct cell cell;

	if (column__is_measure(column->column)) {
		print_measure(table, column, entry, out);
		if (!ends_line)
			outbuf__repeat(out, ' ',
				       table__width(table, column) - (s64)(outbuf__position(out) - start));
		return;
	}

	cell = hists__cell(table->hists, entry, column->column);
	text->len = 0;
	column->column->print(&cell, text);
	print_aligned(table, column, text, !ends_line || !column->column->is_ragged, out);
}
