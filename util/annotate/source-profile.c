// SPDX-License-Identifier: GPL-2.0
#include "util/annotate/source-profile.h"

#include "util/hist/clones.h"
#include "util/session/whole-stack.h"

#define NO_LINE UINT32_MAX

struct line_gatherer {
	struct source_profile *source;
	struct hist_frames table; /* the profile's own may have neither lines nor inlined functions */
	struct tuples function_keys, line_keys;
	u32_vec line_plus_1; /* by hist frame */

	/* By function and by line: the last row that has counted there, so that recursion counts once. */
	u32_vec function_rows, line_rows;
	u32 row;
};

static void line_gatherer__exit(struct line_gatherer *gatherer)
{
	hist_frames__exit(&gatherer->table);
	tuples__exit(&gatherer->function_keys);
	tuples__exit(&gatherer->line_keys);
	vec__exit(&gatherer->line_plus_1);
	vec__exit(&gatherer->function_rows);
	vec__exit(&gatherer->line_rows);
}

static u32 find_function(struct line_gatherer *gatherer, const struct hist_frame *frame)
{
	struct source_profile *source = gatherer->source;
	char *origin __free = clone__origin(frame->name);
	struct sampled_function function = { strpool__intern(&source->texts, origin),
					     strpool__intern(&source->texts, frame->file), frame->object };
	u32 id = tuples__id(&gatherer->function_keys,
			    (u64[]){ (uintptr_t)function.name, (uintptr_t)function.file });

	if (id == source->functions.nr)
		vec__push(&source->functions, function);
	return id;
}

static u32 find_line(struct line_gatherer *gatherer, u32 hist_frame)
{
	const struct hist_frame *frame = hist_frames__at(&gatherer->table, hist_frame);
	u32 *known = vec__slot(&gatherer->line_plus_1, hist_frame);

	if (!*known && frame->name && frame->file) {
		struct sampled_line line = { find_function(gatherer, frame), frame->line };

		*known = tuples__id(&gatherer->line_keys, (u64[]){ line.function, line.number }) + 1;
		if (*known > gatherer->source->lines.nr)
			vec__push(&gatherer->source->lines, line);
	}
	return *known ? *known - 1 : NO_LINE;
}

static void credit(struct source_counts *sum, u32 *last_row, u32 row, struct counts counts, bool is_innermost)
{
	if (is_innermost)
		counts__add(&sum->self, counts);
	if (*last_row != row)
		counts__add(&sum->total, counts);
	*last_row = row;
}

static void add_row(struct line_gatherer *gatherer, const struct profile_row *row)
{
	struct source_profile *source = gatherer->source;
	struct frames *frames = gatherer->table.setup.frames;
	u32 nr_seen = 0;

	gatherer->row++;
	for (u32 stack = frames__whole_stack(frames, row->stack, row->leaf); stack != EMPTY_STACK;
	     stack = frames__callers(frames, stack)) {
		struct frame_expansion expansion =
			hist_frames__expand(&gatherer->table, frames__innermost(frames, stack));

		for (u32 i = expansion.nr; i--; nr_seen++) {
			u32 id = find_line(gatherer, expansion.first + i), function;

			if (id == NO_LINE)
				continue;
			function = source->lines.at[id].function;
			credit(&source->lines.at[id].counts, vec__slot(&gatherer->line_rows, id),
			       gatherer->row, row->counts, !nr_seen);
			credit(&source->functions.at[function].counts,
			       vec__slot(&gatherer->function_rows, function), gatherer->row, row->counts,
			       !nr_seen);
		}
	}
}

static int compare_lines(const void *first, const void *second)
{
	const struct sampled_line *a = first, *b = second;

	return COMPARE(a->function, b->function) ?: COMPARE(a->number, b->number);
}

static int compare_functions(const void *first, const void *second)
{
	const struct sampled_function *a = first, *b = second;

	if (a->counts.self.period != b->counts.self.period)
		return COMPARE(b->counts.self.period, a->counts.self.period);
	return COMPARE(b->counts.total.period, a->counts.total.period) ?:
									 COMPARE(a->first_line, b->first_line);
}

static void source_profile__sort(struct source_profile *source)
{
	vec__sort(&source->lines, compare_lines);
	vec__for_each(line, &source->lines) {
		struct sampled_function *function = &source->functions.at[line->function];

		if (!function->nr_lines++)
			function->first_line = line - source->lines.at;
	}
	vec__sort(&source->functions, compare_functions);
}

void source_profile__gather(struct source_profile *source, struct profile *profile, u32 event)
{
	struct line_gatherer gatherer __cleanup(line_gatherer__exit) = { source, .function_keys.width = 2,
									 .line_keys.width = 2 };
	const struct hist_config config = { .own_code = profile->config->own_code };
	const struct event_rows *samples = profile__rows(profile, event);

	hist_frames__init(&gatherer.table,
			  &(struct hist_frames_setup){ .config = &config,
						       .frames = profile->frames,
						       .merge = &profile->merge,
						       .naming = { .inlines = true, .lines = true } });
	frames__resolve_all(profile->frames, DETAIL_LINES);
	source->event = merge__name(&profile->merge, evlist__at(profile->evlist, event));
	source->total = samples->hidden;
	vec__for_each(row, &samples->rows) {
		counts__add(&source->total, row->counts);
		if (!filter__hides_object(&profile->config->filter,
					  frames__frame(profile->frames, row->leaf)))
			add_row(&gatherer, row);
	}
	source_profile__sort(source);
}

void source_profile__exit(struct source_profile *source)
{
	vec__exit(&source->functions);
	vec__exit(&source->lines);
	strpool__exit(&source->texts);
}
