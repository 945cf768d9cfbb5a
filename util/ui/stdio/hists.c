// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stdio/hists.h"

#include "lib/parallel-text.h"
#include "util/hist/hierarchy.h"
#include "util/ui/stdio/call-tree.h"

#define LEVEL_INDENT 3

struct printer {
	const struct table *table;
	struct parallel_text entries;
	struct call_tree trees[PARALLEL_MAX_THREADS];
	struct outbuf *out;
	const char *gap; /* between columns */

	/* In a hierarchy: */
	struct hierarchy hierarchy;
	size_t nr_measures; /* the columns that come before the keys */
	size_t nr_levels;
};

static void printer__exit(struct printer *printer)
{
	array__for_each(tree, printer->trees)
		call_tree__exit(tree);
	hierarchy__exit(&printer->hierarchy);
}

static void print_headers(const struct printer *printer, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		outbuf__puts(printer->out, i ? printer->gap : "");
		table__print_header(printer->table, &printer->table->columns.at[i], printer->out);
	}
}

static void print_flat_heading(const struct printer *printer)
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

static void print_cells(const struct printer *printer, const struct hist_entry *entry, size_t nr)
{
	const struct table *table = printer->table;

	for (size_t i = 0; i < nr; i++) {
		outbuf__puts(printer->out, i || !table->config->separator ? printer->gap : "");
		table__print_cell(table, &table->columns.at[i], entry, i + 1 == table->columns.nr,
				  printer->out);
	}
}

static void print_entry_line(struct parallel_text *text, size_t item)
{
	const struct printer *printer = container_of(text, struct printer, entries);
	const struct table *table = printer->table;
	const struct hist_entry *entry = &table->hists->entries.at[item];

	if (table__shows(table, entry)) {
		print_cells(printer, entry, table->columns.nr);
		outbuf__putc(printer->out, '\n');
	}
}

static void print_entry_tree(struct parallel_text *text, size_t item, unsigned int worker, struct outbuf *out)
{
	struct printer *printer = container_of(text, struct printer, entries);
	const struct hists *hists = printer->table->hists;

	if (table__shows(printer->table, &hists->entries.at[item]))
		call_tree__print(&printer->trees[worker], hists, &hists->entries.at[item], out);
}

static void print_flat(struct printer *printer)
{
	const struct hists *hists = printer->table->hists;

	if (!printer->table->config->quiet)
		print_flat_heading(printer);

	printer->entries = (struct parallel_text){ hists->entries.nr, print_entry_tree, print_entry_line };
	if (hists->profile->has_call_trees) {
		parallel_text__print(&printer->entries, printer->out);
		return;
	}
	for (size_t item = 0; item < hists->entries.nr && !printer->out->write_errno; item++)
		print_entry_line(&printer->entries, item);
}

static void print_hierarchy_heading(const struct printer *printer)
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

static void print_group(const struct printer *printer, const struct hierarchy_node *node)
{
	const struct table *table = printer->table;
	struct outbuf key __outbuf = {};
	const char *text;

	outbuf__repeat(printer->out, ' ', LEVEL_INDENT * (s64)node->level);
	print_cells(printer, &node->entry, printer->nr_measures);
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
static void print_all_hidden(const struct printer *printer, const struct hierarchy_node *node)
{
	const struct table *table = printer->table;

	if (!table->config->separator)
		outbuf__repeat(printer->out, ' ', LEVEL_INDENT * (s64)(printer->nr_levels + node->level));
	for (size_t i = 0; i < printer->nr_measures; i++)
		outbuf__repeat(printer->out, ' ', table__width(table, &table->columns.at[i]) + 2);
	outbuf__printf(printer->out, "  no entry >= %.2f%%\n", table->config->percent_limit);
}

static void print_groups(struct printer *printer)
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
			call_tree__print(printer->trees, hists, &node->entry, printer->out);
		else if (node->nr_children && pending.nr == nr_before)
			print_all_hidden(printer, node);
	}
}

static void print_hierarchy(struct printer *printer, struct hists *hists)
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
	struct printer printer __cleanup(printer__exit) = {
		.table = table,
		.out = out,
		.gap = table->config->separator ?: "  ",
	};

	if (hists->profile->config->hierarchy)
		print_hierarchy(&printer, hists);
	else
		print_flat(&printer);
}
