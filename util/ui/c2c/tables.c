// SPDX-License-Identifier: GPL-2.0
#include "lib/file.h"
#include "lib/text.h"
#include "util/hist/counts.h"
#include "util/ui/c2c/view.h"

#define ADDRESS_WIDTH 18
#define MAX_SYMBOL_WIDTH 30
#define MAX_NAMED 3

#define COLUMN(upper, lower, width) ((struct grid_column){ upper, lower, width })

static const char *const sharing_names[] = { "unknown", "true", "false", "true and false" };

static bool c2c__counts_peers(const struct c2c *c2c)
{
	return c2c->config.contention == CONTENTION_PEER;
}

static double share_of(const struct access_counts *part, const struct access_counts *whole, u64 classes)
{
	return percent_of(access_counts__sum(part, classes), access_counts__sum(whole, classes));
}

/* The nodes that the memory is on, and how many physical addresses were seen. */
static void text_grid__add_memory(struct text_grid *grid, const struct c2c *c2c,
				  const struct access_group *group)
{
	struct tuples addresses __cleanup(tuples__exit) = { .width = 1 };
	struct cpu_map nodes __cleanup(cpu_map__exit) = {};
	struct outbuf text __outbuf = {};

	vec__for_each(access, &group->accesses) {
		u64 address = (*access)->physical_address;
		int node = address ? numa_nodes__of_memory(&c2c->nodes, address) : NO_NODE_KNOWN;

		if (address)
			tuples__id(&addresses, &address);
		if (node != NO_NODE_KNOWN)
			cpu_map__add(&nodes, node);
	}
	cpu_map__print(&nodes, &text);
	text_grid__add(grid, COLUMN(NULL, "Node", 4), "%s", cpu_map__nr(&nodes) ? outbuf__str(&text) : "N/A");
	text_grid__add(grid, COLUMN(NULL, "PA cnt", 6), "%u", addresses.nr);
}

static void text_grid__add_share_of_line(struct text_grid *grid, const struct c2c *c2c,
					 const struct shared_line *line)
{
	static const char *const names[] = { [CONTENTION_TOTAL] = "Tot", "Lcl", "Rmt", "Peer" };

	text_grid__add(grid,
		       COLUMN(names[c2c->config.contention], c2c__counts_peers(c2c) ? "Snoop" : "Hitm", 7),
		       "%.2f%%", share_of(&line->all.counts, &c2c->totals, c2c->contended));
}

void text_grid__add_line(struct text_grid *grid, const struct c2c *c2c, const struct shared_line *line)
{
	bool peers = c2c__counts_peers(c2c);
	const struct {
		struct grid_column column;
		u64 classes;
	} counts[] = {
		{ { peers ? "Load Peer" : "Load Hitm", "Total", 7 }, c2c->local | c2c->remote },
		{ { NULL, peers ? "Local" : "LclHitm", 7 }, c2c->local },
		{ { NULL, peers ? "Remote" : "RmtHitm", 7 }, c2c->remote },
		{ { "Total", "records", 7 }, BIT(ALL_ACCESSES) },
		{ { "Total", "Loads", 7 }, BIT(LOADS) },
		{ { "Total", "Stores", 7 }, BIT(STORES) },
		{ { "Stores", "L1Hit", 7 }, BIT(STORES_HIT_L1) },
		{ { NULL, "L1Miss", 7 }, BIT(STORES_MISSED_L1) },
		{ { NULL, "N/A", 7 }, BIT(STORES_OF_NO_LEVEL) },
		{ { "Core Load Hit", "FB", 7 }, BIT(LOADS_FROM_FILL_BUFFER) },
		{ { NULL, "L1", 7 }, BIT(LOADS_FROM_L1) },
		{ { NULL, "L2", 7 }, BIT(LOADS_FROM_L2) },
		{ { "LLC Load Hit", "LclHit", 8 }, BIT(LOADS_FROM_LLC) },
		{ { NULL, "LclHitm", 7 }, BIT(LOCAL_HITMS) },
		{ { "RMT Load Hit", "RmtHit", 8 }, BIT(LOADS_FROM_REMOTE_CACHE) },
		{ { NULL, "RmtHitm", 7 }, BIT(REMOTE_HITMS) },
		{ { "Load Dram", "Lcl", 8 }, BIT(LOADS_FROM_LOCAL_RAM) },
		{ { NULL, "Rmt", 8 }, BIT(LOADS_FROM_REMOTE_RAM) },
	};

	text_grid__add(grid, COLUMN("", "Index", 5), "%zu", grid->nr_rows);
	text_grid__add(grid,
		       COLUMN(c2c->config.doubles_lines ? "Double-Cacheline" : "Cacheline", "Address",
			      ADDRESS_WIDTH),
		       "%#" PRIx64, line->address);
	text_grid__add_memory(grid, c2c, &line->all);
	text_grid__add_share_of_line(grid, c2c, line);
	array__for_each(count, counts)
		text_grid__add(grid, count->column, "%" PRIu64,
			       access_counts__sum(&line->all.counts, count->classes));
	text_grid__end_row(grid);
}

static void line_field__print_name(const struct line_field *field, struct outbuf *out)
{
	if (*field->name)
		outbuf__puts(out, field->name);
	else
		outbuf__printf(out, "+0x%x", field->offset);
}

void text_grid__add_line_in_brief(struct text_grid *grid, const struct c2c *c2c,
				  const struct shared_line *line)
{
	struct outbuf names __outbuf = {};

	vec__for_each(field, &line->fields) {
		outbuf__puts(&names, names.len ? ", " : "");
		line_field__print_name(field, &names);
	}
	text_grid__add(grid, COLUMN("", "Index", 5), "%zu", grid->nr_rows);
	text_grid__add(grid, COLUMN("Cacheline", "Address", (int)strlen("Cacheline")), "%#" PRIx64,
		       line->address);
	text_grid__add_share_of_line(grid, c2c, line);
	text_grid__add(grid, COLUMN("", "Loads", 1), "%" PRIu64, line->all.counts.nr[LOADS]);
	text_grid__add(grid, COLUMN("", "Stores", 1), "%" PRIu64, line->all.counts.nr[STORES]);
	text_grid__add(grid, COLUMN("", "Sharing", -1), "%s", sharing_names[line->sharing]);
	text_grid__add(grid, COLUMN("", "Fields", -1), "%s", outbuf__str(&names));
	text_grid__end_row(grid);
}

struct node_use {
	struct cpu_map cpus;
	struct access_counts counts;
};

static void print_node_share(const struct access_counts *part, const struct access_counts *whole, u64 classes,
			     struct outbuf *out)
{
	if (access_counts__sum(whole, classes))
		outbuf__printf(out, " %5.1f%%", share_of(part, whole, classes));
	else
		outbuf__puts(out, "    n/a");
}

/* The nodes that the accesses came from. Returns the number of CPUs. */
static size_t access_group__print_nodes(const struct access_group *group, const struct c2c *c2c, int style,
					struct outbuf *out)
{
	VEC(struct node_use) nodes __cleanup(vec__exit) = {};
	size_t nr_cpus = 0;

	vec__for_each(each, &group->accesses) {
		struct node_use *use =
			vec__slot(&nodes, max(numa_nodes__of_cpu(&c2c->nodes, (*each)->cpu), 0));

		if ((*each)->cpu <= CPU_MAX)
			cpu_map__add(&use->cpus, (*each)->cpu);
		access_counts__add(&use->counts, (*each)->classes, (*each)->nr);
	}
	vec__for_each(use, &nodes) {
		if (!cpu_map__nr(&use->cpus))
			continue;
		outbuf__printf(out, "%s%2td%s", nr_cpus ? " " : "", use - nodes.at, style ? "{" : "");
		nr_cpus += cpu_map__nr(&use->cpus);
		if (style == NODES_WITH_CPUS) {
			cpu_map__print(&use->cpus, out);
		} else if (style == NODES_WITH_SHARES) {
			outbuf__unsigned(out, cpu_map__nr(&use->cpus), 2);
			print_node_share(&use->counts, &group->counts, c2c->contended, out);
			print_node_share(&use->counts, &group->counts, BIT(STORES), out);
		}
		outbuf__puts(out, style ? "}" : "");
		cpu_map__exit(&use->cpus);
	}
	return nr_cpus;
}

static void text_grid__add_code(struct text_grid *grid, struct c2c *c2c, const struct c2c_style *style,
				u32 leaf)
{
	struct frames *frames = &c2c->session->frames;
	const struct frame *frame = frames__frame(frames, leaf);
	bool shows_code = c2c->config.group_by & GROUP_BY_CODE;
	const char *object = frame->map ? frame->map->object->short_name : "[unknown]";
	const struct symbol *symbol = shows_code ? frames__symbol(frames, frame->location) : NULL;
	char level = frame->cpumode == PERF_RECORD_MISC_KERNEL ? 'k' : '.';
	const struct source_chain *source;

	if (symbol)
		text_grid__add(grid, COLUMN("", "Symbol", -1), "[%c] %.*s", level,
			       style->full_symbols ? INT32_MAX : MAX_SYMBOL_WIDTH - 4, symbol->name);
	else if (shows_code)
		text_grid__add(grid, COLUMN("", "Symbol", -1), "[%c] %#.16" PRIx64, level,
			       frame->map ? map__offset(frame->map, frame->address) : frame->address);
	if (c2c->config.group_by & (GROUP_BY_CODE | GROUP_BY_OBJECT))
		text_grid__add(grid, COLUMN("Shared", "Object", -1), "%s", object);
	if (!shows_code || style->no_source)
		return;
	source = frames__source(frames, frame->location, DETAIL_LINES);
	if (source && source->at->file)
		text_grid__add(grid, COLUMN("", "Source:Line", -1), "%s:%u", path__basename(source->at->file),
			       source->at->line);
	else
		text_grid__add(grid, COLUMN("", "Source:Line", -1), "??:0");
}

void text_grid__add_group(struct text_grid *grid, struct c2c *c2c, const struct c2c_style *style,
			  const struct shared_line *line, const struct access_group *group)
{
	bool peers = c2c__counts_peers(c2c);
	const char *const node_headings[] = {
		"Node", peers ? "Node{cpus %peers %stores}" : "Node{cpus %hitms %stores}", "Node{cpu list}"
	};
	const struct {
		struct grid_column column;
		u64 classes;
	} shares[] = {
		{ { peers ? "Peer Snoop" : "HITM", peers ? "Rmt" : "RmtHitm", 7 }, c2c->remote },
		{ { NULL, peers ? "Lcl" : "LclHitm", 7 }, c2c->local },
		{ { "Store Refs", "L1 Hit", 7 }, BIT(STORES_HIT_L1) },
		{ { NULL, "L1 Miss", 7 }, BIT(STORES_MISSED_L1) },
		{ { NULL, "N/A", 7 }, BIT(STORES_OF_NO_LEVEL) },
	};
	const struct c2c_access *first = group->accesses.at[0];
	const struct c2c_thread *thread = &c2c->threads.at[first->thread];
	struct outbuf nodes __outbuf = {};
	size_t nr_cpus = access_group__print_nodes(group, c2c, style->nodes, &nodes);

	text_grid__add(grid, COLUMN("", "Num", 5), "%s", "");
	array__for_each(share, shares)
		text_grid__add(grid, share->column, "%.2f%%",
			       share_of(&group->counts, &line->all.counts, share->classes));
	text_grid__add(grid, COLUMN("Data address", "Offset", ADDRESS_WIDTH), "0x%x", first->offset);
	text_grid__add_memory(grid, c2c, group);
	if (c2c->config.group_by & GROUP_BY_PID)
		text_grid__add(grid, COLUMN("", "Pid", 7), "%d", thread->pid);
	if (c2c->config.group_by & GROUP_BY_TID)
		text_grid__add(grid, COLUMN("", "Tid", -1), "%7d:%s", thread->tid, thread->comm);
	if (c2c->config.group_by & GROUP_BY_CODE)
		text_grid__add(grid, COLUMN("", "Code address", ADDRESS_WIDTH), "%#" PRIx64,
			       frames__frame(&c2c->session->frames, first->leaf)->address);
	text_grid__add(grid, COLUMN("cycles", peers ? "rmt peer" : "rmt hitm", 8), "%" PRIu64,
		       access_group__mean_weight(group, c2c->remote, 0));
	text_grid__add(grid, COLUMN(NULL, peers ? "lcl peer" : "lcl hitm", 8), "%" PRIu64,
		       access_group__mean_weight(group, c2c->local, 0));
	text_grid__add(grid, COLUMN(NULL, "load", 8), "%" PRIu64,
		       access_group__mean_weight(group, BIT(LOADS), c2c->remote | c2c->local));
	text_grid__add(grid, COLUMN("Total", "records", 7), "%" PRIu64, group->counts.nr[ALL_ACCESSES]);
	text_grid__add(grid, COLUMN("cpu", "cnt", 8), "%zu", nr_cpus);
	text_grid__add_code(grid, c2c, style, first->leaf);
	text_grid__add(grid, COLUMN("", node_headings[style->nodes], -1), "%s", outbuf__str(&nodes));
	text_grid__end_row(grid);
}

/* "2 threads: produce, flush" */
static void text_grid__add_users(struct text_grid *grid, const char *heading, struct frames *frames,
				 size_t nr_threads, const u32_vec *code)
{
	struct outbuf text __outbuf = {};

	for (size_t i = 0; i < min(code->nr, MAX_NAMED); i++) {
		const struct symbol *symbol =
			frames__symbol(frames, frames__frame(frames, code->at[i])->location);

		outbuf__printf(&text, "%s%s", i ? ", " : "", symbol ? symbol->name : "[unknown]");
	}
	if (code->nr > MAX_NAMED)
		outbuf__printf(&text, " and %zu more", code->nr - MAX_NAMED);
	text_grid__add(grid, COLUMN(heading, "Threads", 1), "%zu", nr_threads);
	text_grid__add(grid, COLUMN(NULL, "Code", -1), "%s", code->nr ? outbuf__str(&text) : "-");
}

void shared_line__print_fields(const struct shared_line *line, struct c2c *c2c, struct outbuf *out)
{
	static const char *const verdicts[] = {
		[SHARING_UNKNOWN] =
			"unknown sharing. The samples show no second thread, or no writer: record for longer, with stores.",
		[SHARING_TRUE] =
			"true sharing. Threads write and use the same data, so padding will not help: share it less often.",
		[SHARING_FALSE] =
			"false sharing. Threads use different data in one line: give each written field a line of its own.",
		[SHARING_BOTH] =
			"true and false sharing. Move the written fields away from those that other threads use.",
	};
	struct frames *frames = &c2c->session->frames;
	struct text_grid grid __cleanup(text_grid__exit) = {};

	vec__for_each(field, &line->fields) {
		text_grid__add(&grid, COLUMN("", "Offset", 1), "0x%x", field->offset);
		text_grid__add(&grid, COLUMN("", "Size", 1), field->size ? "%u" : "?", field->size);
		text_grid__add(&grid, COLUMN("", c2c__counts_peers(c2c) ? "Peers" : "HITMs", 1), "%" PRIu64,
			       access_counts__sum(&field->counts, c2c->contended));
		text_grid__add(&grid, COLUMN("", "Loads", 1), "%" PRIu64, field->counts.nr[LOADS]);
		text_grid__add(&grid, COLUMN("", "Stores", 1), "%" PRIu64, field->counts.nr[STORES]);
		text_grid__add(&grid, COLUMN("", "Field", -1), "%s",
			       *field->name ? field->name : "[unknown]");
		text_grid__add(&grid, COLUMN("", "Type", -1), "%s", *field->type ? field->type : "?");
		text_grid__add_users(&grid, "Written", frames, field->writers.nr, &field->writing_code);
		text_grid__add_users(&grid, "Read", frames, field->readers.nr, &field->reading_code);
		text_grid__end_row(&grid);
	}
	outbuf__printf(out, "  Line %td at %#" PRIx64 ": %s\n", line - c2c->shared.at, line->address,
		       verdicts[line->sharing]);
	text_grid__print_heading(&grid, out);
	for (size_t row = 0; row < grid.nr_rows; row++)
		text_grid__print_row(&grid, row, out);
}
