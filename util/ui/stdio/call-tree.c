// SPDX-License-Identifier: GPL-2.0
#include "util/ui/stdio/call-tree.h"

#include "lib/color.h"
#include "lib/text.h"
#include "util/ui/table.h"

#define MARGIN 12
#define TRUNK_INDENT 3
#define BRANCH_INDENT 10

/* A node whose children are being printed. */
struct tree_fork {
	const struct call_node *node;
	u32 nr_printed;
	u64 whole;	    /* what their percentages are of */
	struct counts left; /* in a fractal, what the children so far do not account for */
	size_t margin_len;
};

struct tree_printer {
	const struct call_tree *tree;
	const struct hists *hists;
	const struct call_graph_config *config;
	struct outbuf *out;
	struct outbuf margin; /* what starts each line */
	VEC(struct tree_fork) forks;
};

static void tree_printer__exit(struct tree_printer *printer)
{
	outbuf__exit(&printer->margin);
	vec__exit(&printer->forks);
}

static void print_value(const struct tree_printer *printer, struct counts counts, u64 whole)
{
	enum call_value value = printer->config->value;
	double percent = percent_of(counts.period, whole);
	enum color color = color__of_percent(percent);

	if (value != CALL_VALUE_PERCENT) {
		outbuf__unsigned(printer->out, value == CALL_VALUE_PERIOD ? counts.period : counts.nr_samples,
				 0);
		return;
	}
	outbuf__begin_color(printer->out, color);
	outbuf__percent(printer->out, percent, 0);
	outbuf__end_color(printer->out, color);
}

static void print_label(const struct tree_printer *printer, const struct call_node *node, struct outbuf *out)
{
	profile__print_label(printer->hists->profile, node->hist_frame, out);
}

static void start_line(const struct tree_printer *printer, const char *text)
{
	outbuf__write(printer->out, printer->margin.data, printer->margin.len);
	outbuf__puts(printer->out, text);
}

/*
 * Ends the current line with a node, and goes on for as long as the chain does not fork. Returns the
 * node where it does, or NULL if `max_lines` did not reach that far.
 */
static const struct call_node *print_run(const struct tree_printer *printer, const struct call_node *node,
					 u32 max_lines)
{
	for (const struct call_node *next;; node = next) {
		print_label(printer, node, printer->out);
		outbuf__putc(printer->out, '\n');
		next = call_tree__sequel(printer->tree, node);
		if (!next || !--max_lines)
			return next ? NULL : node;
		start_line(printer, "");
	}
}

static void open_fork(struct tree_printer *printer, const struct call_node *node, u64 fractal_whole)
{
	bool is_fractal = printer->config->style == CALL_STYLE_FRACTAL;
	struct tree_fork fork = {
		.node = node,
		.whole = is_fractal ? fractal_whole : printer->hists->totals->period,
		.margin_len = printer->margin.len,
	};

	if (is_fractal)
		fork.left = (struct counts){ fractal_whole, node->total.nr_samples };
	if (is_fractal && fractal_whole != node->total.period)
		fork.left.nr_samples -= node->own.nr_samples;
	vec__push(&printer->forks, fork);
}

static void print_branch(struct tree_printer *printer, struct tree_fork *fork)
{
	const struct call_node *node = &printer->tree->nodes.at[fork->node->first_child + fork->nr_printed++];
	bool is_last;

	if (printer->config->style == CALL_STYLE_FRACTAL)
		fork->left = counts__minus(fork->left, node->total);
	is_last = fork->nr_printed == fork->node->nr_children && !fork->left.period;

	start_line(printer, "|          \n");
	outbuf__putc(&printer->margin, is_last ? ' ' : '|');
	start_line(printer, "--");
	print_value(printer, node->total, fork->whole);
	outbuf__puts(printer->out, "--");
	outbuf__repeat(&printer->margin, ' ', BRANCH_INDENT);
	node = print_run(printer, node, UINT32_MAX);
	open_fork(printer, node, node->total.period - node->own.period);
}

static void print_forks(struct tree_printer *printer)
{
	while (printer->forks.nr) {
		struct tree_fork *fork = &vec__last(&printer->forks);
		u32 limit = printer->config->print_limit ?: UINT32_MAX;

		printer->margin.len = fork->margin_len;
		if (fork->nr_printed < min(fork->node->nr_children, limit)) {
			print_branch(printer, fork);
			continue;
		}
		if (fork->left.period && fork->nr_printed) {
			start_line(printer, " --");
			print_value(printer, fork->left, fork->whole);
			outbuf__puts(printer->out, "--[...]\n");
		}
		printer->forks.nr--;
	}
}

/* Where the symbol leads the sort keys, a tree does not start by repeating it. */
static bool repeats_entry(const struct profile *profile, const struct hist_entry *entry,
			  const struct call_node *node)
{
	const struct hist_config *config = profile->config;
	const char *keys = config->sort ?: config->default_keys;

	return !config->fields && keys && text__starts_with(keys, "sym") &&
	       config->call_graph.key == CALL_KEY_FUNCTION &&
	       profile__hist_frame(profile, node->hist_frame)->label ==
		       profile__hist_frame(profile, entry->hist_frame)->label;
}

static void print_graph(struct tree_printer *printer, const struct hist_entry *entry)
{
	const struct call_node *node = printer->tree->nodes.at, *first = node + node->first_child;
	u64 period = hists__period(printer->hists, entry), start = outbuf__position(printer->out);

	outbuf__repeat(&printer->margin, ' ', MARGIN);
	if (node->nr_children == 1 && first->total.period == period) {
		node = first;
		if (repeats_entry(printer->hists->profile, entry, first))
			first = call_tree__sequel(printer->tree, first);
		if (first) {
			start_line(printer, "|\n");
			start_line(printer, "---");
			outbuf__repeat(&printer->margin, ' ', TRUNK_INDENT);
			node = print_run(printer, first, printer->config->print_limit ?: UINT32_MAX);
		}
	}
	if (node)
		open_fork(printer, node, period);
	print_forks(printer);
	if (outbuf__position(printer->out) != start)
		outbuf__putc(printer->out, '\n');
}

static void print_chain(const struct tree_printer *printer, u32 end, u32_vec *path)
{
	const struct call_node *nodes = printer->tree->nodes.at;
	bool is_flat = printer->config->style == CALL_STYLE_FLAT;
	struct outbuf label __outbuf = {};

	for (u32 id = end; id != CALL_TREE_ROOT; id = nodes[id].parent)
		vec__push(path, id);

	outbuf__repeat(printer->out, ' ', is_flat ? MARGIN - 1 : 0);
	print_value(printer, nodes[end].own, printer->hists->totals->period);
	for (const char *before = " "; path->nr; before = ";") {
		outbuf__puts(printer->out, is_flat ? "\n                " : before);
		label.len = 0;
		print_label(printer, &nodes[path->at[--path->nr]], &label);
		if (!is_flat)
			outbuf__hide_separator(&label, ';');
		outbuf__write(printer->out, label.data, label.len);
	}
	outbuf__puts(printer->out, is_flat ? "\n\n" : "\n");
}

static void print_chains(const struct tree_printer *printer)
{
	u32_vec ends __cleanup(vec__exit) = {}, path __cleanup(vec__exit) = {};

	call_tree__list_chains(printer->tree, &ends);
	if (printer->config->print_limit)
		ends.nr = min(ends.nr, printer->config->print_limit);
	vec__for_each(end, &ends)
		print_chain(printer, *end, &path);
}

void call_tree__print(struct call_tree *tree, const struct hists *hists, const struct hist_entry *entry,
		      struct outbuf *out)
{
	struct tree_printer printer __cleanup(tree_printer__exit) = {
		.tree = tree,
		.hists = hists,
		.config = &hists->profile->config->call_graph,
		.out = out,
	};

	call_tree__build(tree, hists, entry);
	if (!tree->nodes.at[CALL_TREE_ROOT].nr_children)
		return;
	if (printer.config->style == CALL_STYLE_FLAT || printer.config->style == CALL_STYLE_FOLDED)
		print_chains(&printer);
	else
		print_graph(&printer, entry);
}
