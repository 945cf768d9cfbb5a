// SPDX-License-Identifier: GPL-2.0
/* A flame graph's tables, as flame-profile.js reads them. */
#include <stdio.h>

#include "util/annotate/sources.h"
#include "util/pages/flame-graph.h"
#include "util/pages/page.h"

DECLARE_EMBEDDED(flame_html);
DECLARE_EMBEDDED(flame_css);
DECLARE_EMBEDDED(prefix_tree_js);
DECLARE_EMBEDDED(flame_profile_js);
DECLARE_EMBEDDED(flame_tree_js);
DECLARE_EMBEDDED(flame_view_js);
DECLARE_EMBEDDED(flame_canvas_js);
DECLARE_EMBEDDED(flame_panels_js);
DECLARE_EMBEDDED(flame_details_js);
DECLARE_EMBEDDED(flame_tasks_js);
DECLARE_EMBEDDED(flame_js);

/* How many lines of source are included on either side of one that has samples. */
#define SOURCE_CONTEXT 2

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

static int compare_numbers(const void *first, const void *second)
{
	return COMPARE(*(const u64 *)first, *(const u64 *)second);
}

/* `lines` are those of one file that have samples, in order: its string above, and the number below. */
static void put_source_file(struct json *json, const struct source_file *file, const u64 *lines,
			    const u64 *end)
{
	char key[sizeof("4294967295")];
	u64 next = 1;

	snprintf(key, sizeof(key), "%u", (u32)(*lines >> 32));
	json__begin_object(json, key);
	for (; lines < end; lines++) {
		u64 sampled = (u32)*lines;

		for (next = max(next, sampled - min(sampled, SOURCE_CONTEXT));
		     next <= min(sampled + SOURCE_CONTEXT, file->lines.nr); next++) {
			snprintf(key, sizeof(key), "%u", (u32)next);
			json__string(json, key, source_file__indented_line(file, next));
		}
	}
	json__end_object(json);
}

/* Only the lines that the page can show leave the machine. */
static void put_sources(struct json *json, const struct flame_graph *graph, const struct flame_style *style,
			struct log *log)
{
	struct sources sources __cleanup(sources__exit) = { .config = &style->annotate };
	u64_vec lines __cleanup(vec__exit) = {};
	const struct source_file *missing = NULL;
	size_t nr_found = 0;

	for (u32 line = 0; line < graph->lines.nr; line++) {
		u64 file = tuples__value(&graph->lines, line, LINE_FILE);

		if (file)
			vec__push(&lines, file << 32 | tuples__value(&graph->lines, line, LINE_NUMBER));
	}
	vec__sort(&lines, compare_numbers);

	json__unsigned(json, "sourceContext", SOURCE_CONTEXT);
	json__begin_object(json, "sources");
	for (size_t first = 0, end = 0; first < lines.nr; first = end) {
		const struct source_file *file =
			sources__find(&sources, graph->strings.strings.at[lines.at[first] >> 32]);

		while (end < lines.nr && lines.at[end] >> 32 == lines.at[first] >> 32)
			end++;
		if (file->is_found)
			put_source_file(json, file, lines.at + first, lines.at + end);
		else
			missing = missing ?: file;
		nr_found += file->is_found;
	}
	json__end_object(json);

	if (!lines.nr)
		log__warning(log, "no source lines are known: compile with -g");
	if (missing)
		log__error(log, LOG_LEVEL_WARNING,
			   error__prefix(sources__caveat(&sources, missing, NULL),
					 "%zu of %zu source files are included", nr_found, sources.files.nr));
}

void flame_graph__write_page(const struct flame_graph *graph, const struct flame_style *style,
			     struct log *log, struct outbuf *out)
{
	static const char *const modules[] = { EMBEDDED(prefix_tree_js),   EMBEDDED(flame_profile_js),
					       EMBEDDED(flame_tree_js),	   EMBEDDED(flame_view_js),
					       EMBEDDED(flame_canvas_js),  EMBEDDED(flame_panels_js),
					       EMBEDDED(flame_details_js), EMBEDDED(flame_tasks_js),
					       EMBEDDED(flame_js),	   NULL };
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

	if (style->includes_sources)
		put_sources(&json, graph, style, log);

	json__begin_array(&json, "recordings");
	vec__for_each(recording, &graph->recordings)
		put_recording(&json, recording);
	json__end_array(&json);
	page__end(&json, &page);
}
