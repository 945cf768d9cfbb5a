// SPDX-License-Identifier: GPL-2.0
/* A flame graph as a still picture: it has no script, so it can go wherever an image can. */
#include <math.h>

#include "lib/embed.h"
#include "lib/escape.h"
#include "lib/text.h"
#include "util/pages/flame-graph.h"
#include "util/pages/svg.h"

DECLARE_EMBEDDED(flame_svg_css);

/* In pixels. */
#define PICTURE_WIDTH 1200
#define MARGIN 12
#define HEADING_HEIGHT 56
#define ROW_HEIGHT 17
#define TEXT_INSET 4
#define LEGEND_STEP 84
#define MIN_BOX_WIDTH 0.1

#define NR_SHADES 4 /* as in the style sheet */
#define ROOT_BOX 0

static const char *const kind_names[NR_CODE_KINDS] = { "user", "kernel", "jit", "waiting" };

struct box {
	u32 parent, depth;
	u32 function; /* 0 for the root and for threads */
	const char *name;
	struct counts total;
	u64 baseline;
	u64 start, next_start; /* the period to its left, and to the left of its next child */
};

struct picture {
	const struct flame_graph *graph;
	const struct flame_style *style;
	struct outbuf *out;
	struct tuples keys; /* by box: the parent, the function and the name */
	VEC(struct box) boxes;
	struct strpool thread_names;
	u32_vec path;
	u32 nr_rows;
};

static void picture__exit(struct picture *picture)
{
	tuples__exit(&picture->keys);
	vec__exit(&picture->boxes);
	strpool__exit(&picture->thread_names);
	vec__exit(&picture->path);
}

static u64 function_slot(const struct picture *picture, u32 function, u32 slot)
{
	return tuples__value(&picture->graph->functions, function, slot);
}

static u32 box_below(struct picture *picture, u32 parent, u32 function, const char *name)
{
	u32 id = tuples__id(&picture->keys, (u64[]){ parent, function, (uintptr_t)name });

	if (id == picture->boxes.nr)
		vec__push(&picture->boxes,
			  (struct box){ .parent = parent,
					.depth = id ? picture->boxes.at[parent].depth + 1 : 0,
					.function = function,
					.name = name });
	return id;
}

static u32 thread_box(struct picture *picture, u32 thread)
{
	const struct flame_graph *graph = picture->graph;
	const char *name = graph->strings.strings.at[tuples__value(&graph->threads, thread, THREAD_COMM)];

	if (!picture->style->by_thread)
		return ROOT_BOX;

	/* Two runs have no tid in common. */
	if (!graph->is_differential) {
		char *text __free =
			xasprintf("%s %d", name, (s32)tuples__value(&graph->threads, thread, THREAD_TID));

		name = strpool__intern(&picture->thread_names, text);
	}
	return box_below(picture, ROOT_BOX, 0, name);
}

static struct box *box_of_cell(struct picture *picture, const struct flame_cell *cell)
{
	const struct flame_graph *graph = picture->graph;
	u32 box = thread_box(picture, cell->thread);
	u32_vec *path = &picture->path;

	path->nr = 0;
	for (u32 stack = cell->stack; stack; stack = graph->stacks.nodes.at[stack].parent)
		vec__push(path,
			  tuples__value(&graph->lines, graph->stacks.nodes.at[stack].key, LINE_FUNCTION));
	for (size_t i = 0; i < path->nr; i++) {
		u32 function = path->at[picture->style->inverted ? i : path->nr - 1 - i];

		box = box_below(picture, box, function,
				graph->strings.strings.at[function_slot(picture, function, FUNCTION_NAME)]);
	}
	return &picture->boxes.at[box];
}

static void add_up(struct picture *picture)
{
	const struct flame_recording *recordings = picture->graph->recordings.at;

	box_below(picture, ROOT_BOX, 0, "all");
	vec__for_each(cell, &recordings[0].cells)
		counts__add(&box_of_cell(picture, cell)->total, cell->counts);
	if (picture->graph->is_differential) {
		vec__for_each(cell, &recordings[1].cells)
			box_of_cell(picture, cell)->baseline += cell->counts.period;
	}
	for (struct box *box = &vec__last(&picture->boxes); box->depth; box--) {
		counts__add(&picture->boxes.at[box->parent].total, box->total);
		picture->boxes.at[box->parent].baseline += box->baseline;
	}
}

static double pixels(const struct picture *picture, u64 period)
{
	return percent_of(period, picture->boxes.at[ROOT_BOX].total.period) / 100 *
	       (PICTURE_WIDTH - 2 * MARGIN);
}

static int compare_boxes(const void *first, const void *second)
{
	const struct box *a = *(struct box *const *)first, *b = *(struct box *const *)second;

	return COMPARE(a->depth, b->depth) ?: COMPARE(b->total.period, a->total.period) ?: COMPARE(a, b);
}

/* Outer scopes are the first to go. */
static const char *caption_of(const struct picture *picture, const struct box *box, size_t nr_letters)
{
	const struct flame_graph *graph = picture->graph;
	const char *caption =
		box->function ? graph->strings.strings.at[graph->captions.at[box->function]] : box->name;

	for (const char *colons; strlen(caption) > nr_letters && (colons = strstr(caption, "::"));)
		caption = colons + 2;
	return caption;
}

static void put_class(const struct picture *picture, const struct box *box, double share, double old_share)
{
	if (picture->graph->is_differential) {
		int shade = (int)ceil(NR_SHADES * fabs(share - old_share) / fmax(share, old_share) - 0.2);

		outbuf__printf(picture->out, "%s%d",
			       shade < 1	 ? "same" :
			       share > old_share ? "more" :
						   "less",
			       max(shade - 1, 0));
	} else if (box->function) {
		outbuf__printf(picture->out, "%s%u",
			       kind_names[function_slot(picture, box->function, FUNCTION_KIND)],
			       (u32)(hash__bytes(box->name, strlen(box->name)) % NR_SHADES));
	} else {
		outbuf__puts(picture->out, "same0");
	}
}

static void put_box(const struct picture *picture, const struct box *box)
{
	const struct box *root = &picture->boxes.at[ROOT_BOX];
	double share = percent_of(box->total.period, root->total.period);
	double old_share = percent_of(box->baseline, root->baseline);
	double x = MARGIN + pixels(picture, box->start), width = pixels(picture, box->total.period);
	u32 y = HEADING_HEIGHT + box->depth * ROW_HEIGHT;
	int nr_letters = (int)((width - 2 * TEXT_INSET) / SVG_LETTER_WIDTH);
	bool is_inlined = function_slot(picture, box->function, FUNCTION_IS_INLINED);
	struct outbuf *out = picture->out;

	outbuf__puts(out, "<g class=\"");
	put_class(picture, box, share, old_share);
	outbuf__printf(out, "%s\"><title>", is_inlined ? " inlined" : "");
	svg__put_text(out, box->name, strlen(box->name));
	outbuf__printf(out, "%s: %.2f%%, period %" PRIu64 ", %" PRIu64 " sample%s",
		       is_inlined ? " (inlined)" : "", share, box->total.period, box->total.nr_samples,
		       text__plural(box->total.nr_samples));
	if (picture->graph->is_differential)
		outbuf__printf(out, "; was %.2f%%", old_share);
	outbuf__printf(out, "</title><rect x=\"%.1f\" y=\"%u\" width=\"%.2f\" height=\"%d\"/>", x, y,
		       width - fmin(width / 4, 1), ROW_HEIGHT - 1);
	if (nr_letters >= SVG_MIN_LETTERS) {
		outbuf__printf(out, "<text x=\"%.1f\" y=\"%u\">", x + TEXT_INSET, y + ROW_HEIGHT - 5);
		svg__put_fitted(out, caption_of(picture, box, nr_letters), nr_letters);
		outbuf__puts(out, "</text>");
	}
	outbuf__puts(out, "</g>\n");
}

static void put_legend(const struct picture *picture)
{
	static const struct legend_item {
		const char *class, *text;
	} kinds[] = { { "user1", "user" }, { "user1 inlined", "inlined" }, { "kernel1", "kernel" },
		      { "jit1", "JIT" },   { "waiting1", "waiting" },	   {} },
	  changes[] = { { "less2", "shrank" }, { "same0", "same" }, { "more2", "grew" }, {} };
	int x = PICTURE_WIDTH - MARGIN - (int)(ARRAY_SIZE(kinds) - 1) * LEGEND_STEP;

	for (const struct legend_item *item = picture->graph->is_differential ? changes : kinds; item->text;
	     item++, x += LEGEND_STEP)
		outbuf__printf(picture->out,
			       "<g class=\"%s\"><rect x=\"%d\" y=\"34\" width=\"11\" height=\"11\"/>"
			       "<text class=\"note\" x=\"%d\" y=\"44\">%s</text></g>\n",
			       item->class, x, x + 16, item->text);
}

static void put_heading(const struct picture *picture)
{
	const struct flame_recording *recording = picture->graph->recordings.at;
	char *title __free = escape__dup(picture->style->title ?: recording->subject);
	u32 height = HEADING_HEIGHT + picture->nr_rows * ROW_HEIGHT + MARGIN;
	struct outbuf *out = picture->out;

	outbuf__printf(
		out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" viewBox=\"0 0 %d %u\">\n"
		"<title>",
		PICTURE_WIDTH, height, PICTURE_WIDTH, height);

	/* Without a title of the whole, Chromium searches the picture for one at the title of every box. */
	svg__put_fitted(out, title, 120);
	outbuf__printf(
		out,
		"</title>\n<style>\n%s</style>\n<rect class=\"paper\" width=\"100%%\" height=\"100%%\"/>\n"
		"<text class=\"title\" x=\"%d\" y=\"24\">",
		EMBEDDED(flame_svg_css), MARGIN);
	svg__put_fitted(out, title, 120);
	outbuf__printf(out, "</text>\n<text class=\"note\" x=\"%d\" y=\"44\">%" PRIu64 " sample%s of ",
		       MARGIN, recording->shown.nr_samples, text__plural(recording->shown.nr_samples));
	svg__put_fitted(out, recording->event, 60);
	if (recording->hidden.period)
		outbuf__printf(out, "; filters hide %.1f%%",
			       percent_of(recording->hidden.period,
					  recording->hidden.period + recording->shown.period));
	outbuf__puts(out, "</text>\n");
	put_legend(picture);
}

void flame_graph__write_svg(const struct flame_graph *graph, const struct flame_style *style,
			    struct outbuf *out)
{
	struct picture picture __cleanup(picture__exit) = { graph, style, out, .keys.width = 3 };
	VEC(struct box *) order __cleanup(vec__exit) = {};

	add_up(&picture);
	vec__for_each(box, &picture.boxes) {
		vec__push(&order, box);
		if (pixels(&picture, box->total.period) >= MIN_BOX_WIDTH)
			picture.nr_rows = max(picture.nr_rows, box->depth + 1);
	}
	vec__sort(&order, compare_boxes);

	put_heading(&picture);
	vec__for_each(each, &order) {
		struct box *box = *each, *parent = &picture.boxes.at[box->parent];

		if (box->depth) {
			box->start = box->next_start = parent->next_start;
			parent->next_start += box->total.period;
		}
		if (pixels(&picture, box->total.period) >= MIN_BOX_WIDTH)
			put_box(&picture, box);
	}
	outbuf__puts(out, "</svg>\n");
}
