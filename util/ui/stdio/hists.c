// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stdio/hists.h"

#include "lib/parallel-text.h"
#include "util/hist/hierarchy.h"
#include "util/ui/stdio/call-tree.h"

#define LEVEL_INDENT 3

/*
 * A part of the table, which one thread formats, has so many entries, or call trees for so much of the total.
 */
#define ENTRIES_PER_PART 256
#define PERCENT_PER_PART 20

/* What a thread needs to format entries. */
struct entry_formatter {
	_Alignas(2 * CACHE_LINE_SIZE) struct call_tree tree;
	struct outbuf cell;
};

struct hists_printer {
	const struct table *table;
	struct outbuf *out;
	const char *gap; /* between columns */
	struct parallel_text parts;
	u32_vec part_starts; /* the first entry of each, and then the number of entries */

	/* In a hierarchy: */
	struct hierarchy hierarchy;
	size_t nr_measures; /* the columns that come before the keys */
	size_t nr_levels;

	struct entry_formatter formatters[PARALLEL_MAX_THREADS];
};

static void hists_printer__exit(struct hists_printer *printer)
{
	array__for_each(formatter, printer->formatters) {
		call_tree__exit(&formatter->tree);
		outbuf__exit(&formatter->cell);
	}
	vec__exit(&printer->part_starts);
	hierarchy__exit(&printer->hierarchy);
}

static void print_headers(const struct hists_printer *printer, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		outbuf__puts(printer->out, i ? printer->gap : "");
		table__print_header(printer->table, &printer->table->columns.at[i], printer->out);
	}
}

static void print_flat_heading(const struct hists_printer *printer)
{
	const struct table *table = printer->table;
	struct outbuf *out = printer->out;

	outbuf__puts(out, "# ");
	print_headers(printer, table->columns.nr);
	outbuf__putc(out, '\n');
	if (table->config->separator)
		return;

	vec__for_each(column, &table->columns) {
		outbuf__puts(out, column == table->columns.at ? "# " : printer->gap);
		outbuf__repeat(out, '.', table__width(table, column));
	}
	outbuf__puts(out, "\n#\n");
}

static void print_cells(const struct table *table, const char *gap, const struct hist_entry *entry, size_t nr,
			struct outbuf *out)
{
	size_t gap_len = strlen(gap);

	for (size_t i = 0; i < nr; i++) {
		outbuf__write(out, gap, i || !table->config->separator ? gap_len : 0);
		table__print_cell(table, &table->columns.at[i], entry, i + 1 == table->columns.nr, out);
	}
}

static void format_part(struct parallel_text *text, size_t part, unsigned int worker, struct outbuf *out)
{
	struct hists_printer *printer = container_of(text, struct hists_printer, parts);
	struct entry_formatter *formatter = &printer->formatters[worker];
	const struct hists *hists = printer->table->hists;
	struct table table = *printer->table;

	table.text = &formatter->cell;
	for (u32 i = printer->part_starts.at[part]; i < printer->part_starts.at[part + 1]; i++) {
		const struct hist_entry *entry = &hists->entries.at[i];

		hists__prefetch_after(hists, i);
		if (!table__shows(&table, entry))
			continue;
		print_cells(&table, printer->gap, entry, table.columns.nr, out);
		outbuf__putc(out, '\n');
		if (hists->profile->has_call_trees)
			call_tree__print(&formatter->tree, hists, entry, out);
	}
}

static void cut_into_parts(struct hists_printer *printer)
{
	const struct hists *hists = printer->table->hists;
	u64 most = hists->profile->has_call_trees ? hists->totals->period / (100 / PERCENT_PER_PART) :
						    UINT64_MAX;
	u64 period = 0;

	for (u32 i = 0; i < hists->entries.nr; i++) {
		if (!i || period > most || i - vec__last(&printer->part_starts) == ENTRIES_PER_PART) {
			vec__push(&printer->part_starts, i);
			period = 0;
		}
		period += hists__period(hists, &hists->entries.at[i]);
	}
	printer->parts = (struct parallel_text){ printer->part_starts.nr, format_part };
	vec__push(&printer->part_starts, hists->entries.nr);
}

static void print_flat(struct hists_printer *printer)
{
	if (!printer->table->config->quiet)
		print_flat_heading(printer);
	cut_into_parts(printer);
	parallel_text__print(&printer->parts, printer->out);
}

static void print_hierarchy_heading(const struct hists_printer *printer)
{
	const struct table *table = printer->table;
	const char *separator = table->config->separator;
	int indent = separator ? 0 : LEVEL_INDENT * ((int)printer->nr_levels - 1), width = 0;
	struct outbuf *out = printer->out;
	u64 start;

	outbuf__puts(out, "# ");
	outbuf__repeat(out, ' ', indent);
	print_headers(printer, printer->nr_measures);
	outbuf__puts(out, printer->gap);
	start = outbuf__position(out);
	for (size_t level = 0; level < printer->nr_levels; level++) {
		const struct table_column *key = &table->columns.at[printer->nr_measures + level];
		const char *header = key->column->header;

		outbuf__printf(out, "%s%s", level ? " / " : "", header + strspn(header, " "));
		width = max(width, key->width + LEVEL_INDENT * (int)level);
	}
	width = max(width, (int)(outbuf__position(out) - start));

	outbuf__puts(out, "\n# ");
	outbuf__repeat(out, '.', indent);
	for (size_t i = 0; i < printer->nr_measures; i++) {
		outbuf__puts(out, i ? separator ?: ".." : "");
		outbuf__repeat(out, '.', table__width(table, &table->columns.at[i]));
	}
	outbuf__puts(out, printer->gap);
	outbuf__repeat(out, '.', width);
	outbuf__puts(out, "\n#\n");
}

static void print_group(const struct hists_printer *printer, const struct hierarchy_node *node)
{
	const struct table *table = printer->table;
	struct outbuf key __outbuf = {};
	const char *text;

	outbuf__repeat(printer->out, ' ', LEVEL_INDENT * (s64)node->level);
	print_cells(table, printer->gap, &node->entry, printer->nr_measures, printer->out);
	if (!table->config->separator)
		outbuf__repeat(printer->out, ' ', LEVEL_INDENT * ((s64)printer->nr_levels - 1));
	outbuf__puts(printer->out, printer->gap);

	/* Blanks before a key would hide its level. */
	table__print_cell(table, &table->columns.at[printer->nr_measures + node->level], &node->entry, true,
			  &key);
	outbuf__putc(&key, '\n');
	text = outbuf__str(&key);
	outbuf__puts(printer->out, text + strspn(text, " "));
}

/* Stands where the keys of the group's children would. */
static void print_all_hidden(const struct hists_printer *printer, const struct hierarchy_node *node)
{
	const struct table *table = printer->table;

	if (!table->config->separator)
		outbuf__repeat(printer->out, ' ', LEVEL_INDENT * (s64)(printer->nr_levels + node->level));
	for (size_t i = 0; i < printer->nr_measures; i++)
		outbuf__repeat(printer->out, ' ', table__width(table, &table->columns.at[i]) + 2);
	outbuf__printf(printer->out, "  no entry >= %.2f%%\n", table->config->percent_limit);
}

static void print_groups(struct hists_printer *printer)
{
	const struct hierarchy_node *nodes = printer->hierarchy.nodes.at;
	const struct hists *hists = printer->table->hists;
	u32_vec pending __cleanup(vec__exit) = {};

	vec__push(&pending, 0);
	while (pending.nr) {
		const struct hierarchy_node *node = &nodes[pending.at[--pending.nr]];
		size_t nr_before = pending.nr;

		for (u32 id = node->first_child + node->nr_children; id-- > node->first_child;) {
			if (table__shows(printer->table, &nodes[id].entry))
				vec__push(&pending, id);
		}
		if (node == nodes)
			continue;

		print_group(printer, node);
		if (!node->nr_children && hists->profile->has_call_trees)
			call_tree__print(&printer->formatters->tree, hists, &node->entry, printer->out);
		else if (node->nr_children && pending.nr == nr_before)
			print_all_hidden(printer, node);
	}
}

static void print_hierarchy(struct hists_printer *printer, struct hists *hists)
{
	column_vec keys __cleanup(vec__exit) = {};

	vec__for_each(shown, &printer->table->columns) {
		if (!column__is_measure(shown->column))
			vec__push(&keys, shown->column);
	}
	if (!keys.nr) {
		print_flat(printer);
		return;
	}

	printer->nr_levels = keys.nr;
	printer->nr_measures = printer->table->columns.nr - keys.nr;
	hierarchy__build(&printer->hierarchy, hists, &keys);
	if (!printer->table->config->quiet)
		print_hierarchy_heading(printer);
	print_groups(printer);
}

void hists__print(struct hists *hists, const struct table *table, struct outbuf *out)
{
	struct hists_printer printer __cleanup(hists_printer__exit) = {
		.table = table,
		.out = out,
		.gap = table->config->separator ?: "  ",
	};

	if (hists->profile->config->hierarchy)
		print_hierarchy(&printer, hists);
	else
		print_flat(&printer);
}
