// SPDX-License-Identifier: GPL-2.0
/* A flame graph's tables, as flame-tree.js reads them. */
#include "util/pages/flame-graph.h"
#include "util/pages/page.h"

DECLARE_EMBEDDED(flame_html);
DECLARE_EMBEDDED(flame_css);
DECLARE_EMBEDDED(prefix_tree_js);
DECLARE_EMBEDDED(flame_tree_js);
DECLARE_EMBEDDED(flame_canvas_js);
DECLARE_EMBEDDED(flame_panels_js);
DECLARE_EMBEDDED(flame_js);

static void put_tuples(struct json *json, const char *key, const struct tuples *tuples)
{
	json__begin_array(json, key);
	vec__for_each(value, &tuples->values)
		json__signed(json, NULL, (s32)*value);
	json__end_array(json);
}

/* A caller is usually the row before, so its distance is shorter to write than its id. */
static void put_stacks(struct json *json, const struct flame_graph *graph)
{
	json__begin_array(json, "stacks");
	vec__for_each(stack, &graph->stacks.nodes) {
		json__unsigned(json, NULL, stack - graph->stacks.nodes.at - stack->parent);
		json__unsigned(json, NULL, stack->key);
	}
	json__end_array(json);
}

static void put_recording(struct json *json, const struct flame_recording *recording)
{
	json__begin_object(json, NULL);
	json__string(json, "subject", recording->subject);
	json__string(json, "event", recording->event);
	json__bool(json, "countsTime", recording->counts_time);
	json__unsigned(json, "runs", recording->nr_runs);
	json__unsigned(json, "period", recording->shown.period);
	json__unsigned(json, "samples", recording->shown.nr_samples);
	json__unsigned(json, "hiddenPeriod", recording->hidden.period);
	json__unsigned(json, "start", recording->start);
	json__unsigned(json, "sliceLength", recording->slice_nsec);
	json__unsigned(json, "sliceCount", recording->nr_slices);
	json__begin_array(json, "cells");
	vec__for_each(cell, &recording->cells) {
		json__unsigned(json, NULL, cell->stack);
		json__unsigned(json, NULL, cell->thread);
		json__unsigned(json, NULL, cell->first_slice);
		json__unsigned(json, NULL, cell->last_slice - cell->first_slice + 1);
		json__unsigned(json, NULL, cell->counts.period);
		json__unsigned(json, NULL, cell->counts.nr_samples);
	}
	json__end_array(json);
	json__end_object(json);
}

void flame_graph__write_page(const struct flame_graph *graph, const struct flame_style *style,
			     struct outbuf *out)
{
	static const char *const modules[] = { EMBEDDED(prefix_tree_js),  EMBEDDED(flame_tree_js),
					       EMBEDDED(flame_canvas_js), EMBEDDED(flame_panels_js),
					       EMBEDDED(flame_js),	  NULL };
	static const struct page page = { EMBEDDED(flame_html), EMBEDDED(flame_css), modules };
	struct json json;

	page__begin(&json, out);
	json__string(&json, "title", style->title ?: graph->recordings.at[0].subject);
	json__bool(&json, "inverted", style->inverted);
	json__bool(&json, "byThread", style->by_thread);

	json__begin_array(&json, "strings");
	vec__for_each(text, &graph->strings.strings)
		json__string(&json, NULL, *text);
	json__end_array(&json);
	json__begin_array(&json, "captions");
	vec__for_each(caption, &graph->captions)
		json__unsigned(&json, NULL, *caption);
	json__end_array(&json);
	put_tuples(&json, "functions", &graph->functions);
	put_tuples(&json, "lines", &graph->lines);
	put_stacks(&json, graph);
	put_tuples(&json, "threads", &graph->threads);

	json__begin_array(&json, "recordings");
	vec__for_each(recording, &graph->recordings)
		put_recording(&json, recording);
	json__end_array(&json);
	page__end(&json, &page);
}
