// SPDX-License-Identifier: GPL-2.0
#include "util/hist/counts.h"
#include "util/ui/c2c/view.h"

#define TITLE_WIDTH 49
#define LABEL_WIDTH 34
#define RULE_WIDTH 70

#define LLC_HITS (BIT(LOADS_FROM_LLC) | BIT(LOCAL_HITMS))
#define LLC_MISSES                                                                               \
	(BIT(LOADS_FROM_LOCAL_RAM) | BIT(LOADS_FROM_REMOTE_RAM) | BIT(LOADS_FROM_REMOTE_CACHE) | \
	 BIT(REMOTE_HITMS))

struct total_row {
	const char *label;
	u64 classes;
	u64 whole; /* the classes that it is a percentage of; or 0 */
};

static const struct total_row all_totals[] = {
	{ "Total records", BIT(ALL_ACCESSES) },
	{ "Locked Load/Store Operations", BIT(LOCKED_ACCESSES) },
	{ "Load Operations", BIT(LOADS) },
	{ "Loads - uncacheable", BIT(LOADS_UNCACHED) },
	{ "Loads - IO", BIT(LOADS_OF_IO) },
	{ "Loads - Miss", BIT(LOADS_MISSED) },
	{ "Loads - no mapping", BIT(LOADS_WITHOUT_ADDRESS) },
	{ "Load Fill Buffer Hit", BIT(LOADS_FROM_FILL_BUFFER) },
	{ "Load L1D hit", BIT(LOADS_FROM_L1) },
	{ "Load L2D hit", BIT(LOADS_FROM_L2) },
	{ "Load LLC hit", LLC_HITS },
	{ "Load Local HITM", BIT(LOCAL_HITMS) },
	{ "Load Remote HITM", BIT(REMOTE_HITMS) },
	{ "Load Remote HIT", BIT(LOADS_FROM_REMOTE_CACHE) },
	{ "Load Local DRAM", BIT(LOADS_FROM_LOCAL_RAM) },
	{ "Load Remote DRAM", BIT(LOADS_FROM_REMOTE_RAM) },
	{ "Load MESI State Exclusive", BIT(LOADS_EXCLUSIVE) },
	{ "Load MESI State Shared", BIT(LOADS_SHARED) },
	{ "Load LLC Misses", LLC_MISSES },
	{ "Load access blocked by data", BIT(LOADS_BLOCKED_BY_DATA) },
	{ "Load access blocked by address", BIT(LOADS_BLOCKED_BY_ADDRESS) },
	{ "Load HIT Local Peer", BIT(LOCAL_PEERS) },
	{ "Load HIT Remote Peer", BIT(REMOTE_PEERS) },
	{ "LLC Misses to Local DRAM", BIT(LOADS_FROM_LOCAL_RAM), LLC_MISSES },
	{ "LLC Misses to Remote DRAM", BIT(LOADS_FROM_REMOTE_RAM), LLC_MISSES },
	{ "LLC Misses to Remote cache (HIT)", BIT(LOADS_FROM_REMOTE_CACHE), LLC_MISSES },
	{ "LLC Misses to Remote cache (HITM)", BIT(REMOTE_HITMS), LLC_MISSES },
	{ "Store Operations", BIT(STORES) },
	{ "Store - uncacheable", BIT(STORES_UNCACHED) },
	{ "Store - no mapping", BIT(STORES_WITHOUT_ADDRESS) },
	{ "Store L1D Hit", BIT(STORES_HIT_L1) },
	{ "Store L1D Miss", BIT(STORES_MISSED_L1) },
	{ "Store No available memory level", BIT(STORES_OF_NO_LEVEL) },
	{ "No Page Map Rejects", BIT(UNMAPPED_ACCESSES) },
	{ "Unable to parse data source", BIT(UNPARSED_ACCESSES) },
	{},
};

static const struct total_row shared_totals[] = {
	{ "Load HITs on shared lines", BIT(LOADS) },
	{ "Fill Buffer Hits on shared lines", BIT(LOADS_FROM_FILL_BUFFER) },
	{ "L1D hits on shared lines", BIT(LOADS_FROM_L1) },
	{ "L2D hits on shared lines", BIT(LOADS_FROM_L2) },
	{ "LLC hits on shared lines", LLC_HITS },
	{ "Load hits on peer cache or nodes", ALL_PEERS },
	{ "Locked Access on shared lines", BIT(LOCKED_ACCESSES) },
	{ "Blocked Access on shared lines", BIT(LOADS_BLOCKED_BY_DATA) | BIT(LOADS_BLOCKED_BY_ADDRESS) },
	{ "Store HITs on shared lines", BIT(STORES) },
	{ "Store L1D hits on shared lines", BIT(STORES_HIT_L1) },
	{ "Store No available memory level", BIT(STORES_OF_NO_LEVEL) },
	{ "Total Merged records", ALL_HITMS | BIT(STORES) },
	{},
};

static void print_title(const char *title, int indent, struct outbuf *out)
{
	outbuf__repeat(out, '=', TITLE_WIDTH);
	outbuf__printf(out, "\n%*s%-*s\n", indent, "", TITLE_WIDTH - indent, title);
	outbuf__repeat(out, '=', TITLE_WIDTH);
	outbuf__putc(out, '\n');
}

static void print_label(const char *label, struct outbuf *out)
{
	outbuf__printf(out, "  %-*s: ", LABEL_WIDTH, label);
}

static void print_totals(const struct total_row *rows, const struct access_counts *counts, struct outbuf *out)
{
	for (const struct total_row *row = rows; row->label; row++) {
		u64 nr = access_counts__sum(counts, row->classes);

		print_label(row->label, out);
		if (row->whole)
			outbuf__printf(out, "%10.1f%%\n",
				       percent_of(nr, access_counts__sum(counts, row->whole)));
		else
			outbuf__printf(out, "%10" PRIu64 "\n", nr);
	}
	outbuf__putc(out, '\n');
}

static void c2c__print_totals(const struct c2c *c2c, struct outbuf *out)
{
	static const char *const orders[] = {
		[CONTENTION_TOTAL] = "Total HITMs", "Local HITMs", "Remote HITMs", "Peer Snoop"
	};
	struct access_counts shared = {};
	int by = c2c->config.group_by;

	vec__for_each(line, &c2c->shared) {
		for (int kind = 0; kind < NR_ACCESS_CLASSES; kind++)
			shared.nr[kind] += line->all.counts.nr[kind];
	}
	print_title("Trace Event Information", 12, out);
	print_totals(all_totals, &c2c->totals, out);
	print_title("Global Shared Cache Line Event Information", 4, out);
	print_label("Total Shared Cache Lines", out);
	outbuf__printf(out, "%10zu\n", c2c->shared.nr);
	print_totals(shared_totals, &shared, out);

	print_title("c2c details", 17, out);
	evlist__for_each(evsel, c2c->session->evlist) {
		print_label(evsel->index ? "" : "Events", out);
		outbuf__printf(out, "%s\n", evsel->name);
	}
	print_label("Cachelines sort on", out);
	outbuf__printf(out, "%s\n", orders[c2c->config.contention]);
	print_label("Cacheline data grouping", out);
	outbuf__printf(out, "offset%s%s%s%s\n", by & GROUP_BY_TID ? ",tid" : "",
		       by & GROUP_BY_PID ? ",pid" : "", by & GROUP_BY_CODE ? ",iaddr" : "",
		       by & GROUP_BY_OBJECT ? ",dso" : "");
}

static void print_table_heading(const char *title, int indent, const struct text_grid *grid,
				struct outbuf *out)
{
	outbuf__putc(out, '\n');
	print_title(title, indent, out);
	outbuf__puts(out, "#\n");
	if (grid->columns.nr) {
		text_grid__print_heading(grid, out);
		outbuf__puts(out, "#\n");
	}
}

static void c2c__print_lines(const struct c2c *c2c, struct outbuf *out)
{
	struct text_grid grid __cleanup(text_grid__exit) = {};

	/* The heading stands even over no line. */
	text_grid__add_line(&grid, c2c, &(struct shared_line){});
	text_grid__clear(&grid);
	vec__for_each(line, &c2c->shared)
		text_grid__add_line(&grid, c2c, line);
	print_table_heading("Shared Data Cache Line Table", 11, &grid, out);
	for (size_t row = 0; row < grid.nr_rows; row++)
		text_grid__print_row(&grid, row, out);
}

static void print_rule(struct outbuf *out)
{
	outbuf__puts(out, "  ");
	outbuf__repeat(out, '-', RULE_WIDTH);
	outbuf__putc(out, '\n');
}

static void c2c__print_groups(struct c2c *c2c, const struct c2c_style *style, struct outbuf *out)
{
	const u64 sums[] = { c2c->remote, c2c->local, BIT(STORES_HIT_L1), BIT(STORES_MISSED_L1),
			     BIT(STORES_OF_NO_LEVEL) };
	struct text_grid grid __cleanup(text_grid__exit) = {};
	size_t row = 0;

	vec__for_each(line, &c2c->shared) {
		vec__for_each(group, &line->groups)
			text_grid__add_group(&grid, c2c, style, line, group);
	}
	print_table_heading("Shared Cache Line Distribution Pareto", 6, &grid, out);
	vec__for_each(line, &c2c->shared) {
		print_rule(out);
		outbuf__printf(out, "  %5td", line - c2c->shared.at);
		array__for_each(classes, sums)
			outbuf__unsigned(out, access_counts__sum(&line->all.counts, *classes), 9);
		outbuf__printf(out, "%#20" PRIx64 "\n", line->address);
		print_rule(out);
		for (size_t end = row + line->groups.nr; row < end; row++)
			text_grid__print_row(&grid, row, out);
		outbuf__putc(out, '\n');
	}
}

void c2c__print(struct c2c *c2c, const struct c2c_style *style, struct outbuf *out)
{
	c2c__print_totals(c2c, out);
	if (style->only_totals)
		return;
	c2c__print_lines(c2c, out);
	c2c__print_groups(c2c, style, out);
	if (c2c->shared.nr)
		print_title("Shared Cache Line Fields", 12, out);
	vec__for_each(line, &c2c->shared) {
		shared_line__print_fields(line, c2c, out);
		outbuf__putc(out, '\n');
	}
}
