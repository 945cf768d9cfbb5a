// SPDX-License-Identifier: GPL-2.0
#include "util/ui/diff.h"

#include <math.h>

#include "lib/color.h"
#include "lib/escape.h"
#include "util/ui/table.h"

#define NOISE_MARK "~"
#define PERIOD_WIDTH 14
#define FORMULA_WIDTH 70

/* What a cell is about. In the baseline's own columns, both sides are the baseline. */
struct comparison {
	const struct diff_method *method;
	struct diff_side base, other;
};

struct value_kind {
	const char *header;
	int min_width;
	void (*print)(const struct comparison *comparison, struct outbuf *text);
	bool may_be_noise;
};

struct value_column {
	const struct value_kind *kind;
	u32 file;
	char *header;
	int width;
};

struct diff_printer {
	const struct diff *diff;
	const struct diff_layout *layout;
	VEC(struct value_column) columns;
	struct outbuf text, *out;
	bool has_marked;
};

static bool comparison__is_empty(const struct comparison *comparison)
{
	return !comparison->base.entry.nr_samples && !comparison->other.entry.nr_samples;
}

static void print_share(const struct comparison *comparison, struct outbuf *text)
{
	outbuf__percent(text, diff_side__percent(comparison->base), 0);
}

static void print_period(const struct comparison *comparison, struct outbuf *text)
{
	outbuf__unsigned(text, comparison->other.entry.period, 0);
}

static void print_result(const struct comparison *comparison, struct outbuf *text)
{
	double value = diff_method__compare(comparison->method, comparison->base, comparison->other);

	if (isnan(value))
		outbuf__puts(text, "N/A");
	else if (comparison->method->kind == DIFF_RATIO)
		outbuf__printf(text, "%.6f", value);
	else if (comparison->method->kind == DIFF_WEIGHTED)
		outbuf__printf(text, "%.0f", value);
	else
		outbuf__printf(text, "%+.2f%%", value);
}

static void print_formula(const struct comparison *comparison, struct outbuf *text)
{
	const struct diff_method *method = comparison->method;
	u64 base = comparison->base.entry.period, other = comparison->other.entry.period;

	if (method->kind == DIFF_RATIO)
		outbuf__printf(text, "%" PRIu64 " / %" PRIu64, other, base);
	else if (method->kind == DIFF_WEIGHTED)
		outbuf__printf(text, "(%" PRIu64 " * %u) - (%" PRIu64 " * %u)", other, method->other_weight,
			       base, method->base_weight);
	else
		outbuf__printf(text, "(%" PRIu64 " * 100 / %" PRIu64 ") - (%" PRIu64 " * 100 / %" PRIu64 ")",
			       other, comparison->other.total.period, base, comparison->base.total.period);
}

static const struct value_kind baseline = { "Baseline", 0, print_share };
static const struct value_kind base_period = { "Base period", PERIOD_WIDTH, print_period };
static const struct value_kind period = { "Period", PERIOD_WIDTH, print_period };
static const struct value_kind formula = { "Formula", FORMULA_WIDTH, print_formula };
static const struct value_kind results[] = {
	[DIFF_DELTA_ABS] = { "Delta Abs", 0, print_result, true },
	[DIFF_DELTA] = { "Delta", sizeof("+99.99%") - 1, print_result, true },
	[DIFF_RATIO] = { "Ratio", PERIOD_WIDTH, print_result, true },
	[DIFF_WEIGHTED] = { "Weighted diff", PERIOD_WIDTH, print_result, true },
};

static void diff_printer__add_column(struct diff_printer *printer, const struct value_kind *kind, u32 file)
{
	char *header =
		printer->diff->nr_files > 2 ? xasprintf("%s/%u", kind->header, file) : xstrdup(kind->header);

	vec__push(&printer->columns,
		  (struct value_column){ kind, file, header, max(kind->min_width, (int)strlen(header)) });
}

static void diff_printer__choose_columns(struct diff_printer *printer)
{
	const struct diff_layout *layout = printer->layout;

	diff_printer__add_column(printer, &baseline, 0);
	if (layout->shows_periods)
		diff_printer__add_column(printer, &base_period, 0);
	for (u32 file = 1; file < printer->diff->nr_files; file++) {
		diff_printer__add_column(printer, &results[printer->diff->method.kind], file);
		if (layout->shows_formulas)
			diff_printer__add_column(printer, &formula, file);
		if (layout->shows_periods)
			diff_printer__add_column(printer, &period, file);
	}
}

static void diff_printer__exit(struct diff_printer *printer)
{
	vec__for_each(column, &printer->columns)
		free(column->header);
	vec__exit(&printer->columns);
	outbuf__exit(&printer->text);
}

static void diff_printer__key(struct diff_printer *printer, const struct diff_key *key, const char *text,
			      bool pads)
{
	printer->text.len = 0;
	outbuf__puts(&printer->text, text);
	if (printer->layout->separator)
		outbuf__make_field(&printer->text, printer->layout->separator[0]);
	outbuf__padded(printer->out, outbuf__str(&printer->text),
		       key->aligns_right ? key->width :
		       pads		 ? -key->width :
					   0);
}

static void diff_printer__heading(struct diff_printer *printer, const struct diff_table *table)
{
	const struct diff_layout *layout = printer->layout;
	const char *gap = layout->separator ?: "  ";
	struct outbuf rule __outbuf = {}, *out = printer->out;

	outbuf__printf(out, "%s# Event '%s'\n#\n", table == printer->diff->tables.at ? "" : "\n",
		       table->event);
	for (u32 file = 0; layout->paths && file < printer->diff->nr_files; file++) {
		outbuf__printf(out, "%s#  [%u] ", file ? "" : "# Data files:\n", file);
		outbuf__escaped(out, layout->paths[file]);
		outbuf__printf(out, " %s\n%s", file ? "" : "(Baseline)",
			       file + 1 == printer->diff->nr_files ? "#\n" : "");
	}

	vec__for_each(column, &printer->columns) {
		outbuf__puts(out, column == printer->columns.at ? "# " : gap);
		outbuf__padded(out, column->header, column->width);
		outbuf__puts(&rule, column == printer->columns.at ? "# " : gap);
		outbuf__repeat(&rule, '.', column->width);
	}
	vec__for_each(key, &table->keys) {
		outbuf__puts(out, gap);
		diff_printer__key(printer, key, key->header, true);
		outbuf__puts(&rule, gap);
		outbuf__repeat(&rule, '.', key->width);
	}
	outbuf__putc(out, '\n');
	if (!layout->separator)
		outbuf__printf(out, "%s\n#\n", outbuf__str(&rule));
}

/* Shares and their differences are coloured by their size. */
static enum color comparison__color(const struct comparison *comparison, const struct value_kind *kind)
{
	if (kind == &baseline)
		return color__of_percent(diff_side__percent(comparison->base));
	if (kind == &results[DIFF_DELTA] || kind == &results[DIFF_DELTA_ABS])
		return color__of_percent(
			diff_method__compare(comparison->method, comparison->base, comparison->other));
	return COLOR_NONE;
}

/* Returns how much of the following gap it has taken: the mark stands there, so the digits stay in line. */
static size_t diff_printer__value(struct diff_printer *printer, const struct diff_table *table, u32 row,
				  const struct value_column *column)
{
	const struct diff *diff = printer->diff;
	struct comparison comparison = { &diff->method, diff__side(diff, table, row, 0),
					 diff__side(diff, table, row, column->file) };
	bool has_value = table->totals[column->file].has_event &&
			 (column->kind->print == print_period || !comparison__is_empty(&comparison));
	bool is_noise = has_value && column->kind->may_be_noise && printer->layout->marks_noise &&
			diff_method__is_noise(&diff->method, comparison.base, comparison.other);
	enum color color = has_value && !is_noise ? comparison__color(&comparison, column->kind) : COLOR_NONE;
	struct outbuf *text = &printer->text;

	text->len = 0;
	if (has_value)
		column->kind->print(&comparison, text);
	printer->has_marked |= is_noise;

	if (printer->layout->separator) {
		text->len -=
			has_value && column->kind == &baseline; /* as upstream, without the percent sign */
		outbuf__puts(text, is_noise ? NOISE_MARK : "");
		outbuf__padded(printer->out, outbuf__str(text), -column->width);
		return 0;
	}
	outbuf__begin_color(printer->out, color);
	outbuf__padded(printer->out, outbuf__str(text), column->width);
	outbuf__end_color(printer->out, color);
	outbuf__puts(printer->out, is_noise ? NOISE_MARK : "");
	return is_noise;
}

static void diff_printer__row(struct diff_printer *printer, const struct diff_table *table, u32 row)
{
	const char *gap = printer->layout->separator ?: "  ";
	size_t taken = printer->layout->separator ? strlen(gap) : 0;

	vec__for_each(column, &printer->columns) {
		outbuf__puts(printer->out, gap + taken);
		taken = diff_printer__value(printer, table, row, column);
	}
	for (u32 i = 0; i < table->keys.nr; i++) {
		const struct diff_key *key = &table->keys.at[i];

		outbuf__puts(printer->out, gap + (i ? 0 : taken));
		diff_printer__key(printer, key, diff_table__text(table, row, i),
				  !key->is_ragged || i + 1 < table->keys.nr);
	}
	outbuf__putc(printer->out, '\n');
}

void diff__print(const struct diff *diff, const struct diff_layout *layout, struct outbuf *out)
{
	struct diff_printer printer __cleanup(
		diff_printer__exit) = { .diff = diff, .layout = layout, .out = out };

	diff_printer__choose_columns(&printer);
	vec__for_each(table, &diff->tables) {
		if (!layout->quiet)
			diff_printer__heading(&printer, table);
		vec__for_each(row, &table->order)
			diff_printer__row(&printer, table, *row);
	}
	if (printer.has_marked && !layout->quiet)
		outbuf__puts(out, "#\n# " NOISE_MARK " is within sampling noise, at 95% confidence.\n");
}
