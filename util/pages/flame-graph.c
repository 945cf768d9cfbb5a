// SPDX-License-Identifier: GPL-2.0
#include "util/pages/flame-graph.h"

#include "lib/text.h"
#include "util/hist/clones.h"
#include "util/hist/short-name.h"
#include "util/session/whole-stack.h"

/* Turns one session's ids into the graph's. In the three vectors, 0 stands for not yet known. */
struct translator {
	struct flame_graph *graph;
	struct profile *profile;
	struct hist_frames *hist_frames;
	u32_vec functions; /* by a hist frame's function */
	u32_vec lines;	   /* by hist frame */
	u32_vec stacks;	   /* by the session's stack */
	u32_vec path;
};

static void translator__exit(struct translator *translator)
{
	vec__exit(&translator->functions);
	vec__exit(&translator->lines);
	vec__exit(&translator->stacks);
	vec__exit(&translator->path);
}

static u32 string_id(struct flame_graph *graph, const char *text)
{
	return text ? strpool__id(&graph->strings, text, strlen(text)) : 0;
}

void flame_graph__init(struct flame_graph *graph, bool is_differential)
{
	static const u64 zeros[NR_FUNCTION_SLOTS];

	*graph = (struct flame_graph){
		.is_differential = is_differential,
		.functions.width = NR_FUNCTION_SLOTS,
		.lines.width = NR_LINE_SLOTS,
		.threads.width = NR_THREAD_SLOTS,
	};
	string_id(graph, "");
	tuples__id(&graph->functions, zeros);
	vec__push(&graph->captions, 0);
	tuples__id(&graph->lines, zeros);
	prefix_tree__init(&graph->stacks);
}

static void flame_recording__exit(struct flame_recording *recording)
{
	free(recording->subject);
	free(recording->event);
	vec__exit(&recording->cells);
}

void flame_graph__exit(struct flame_graph *graph)
{
	vec__for_each(recording, &graph->recordings)
		flame_recording__exit(recording);
	vec__exit(&graph->recordings);
	strpool__exit(&graph->strings);
	vec__exit(&graph->captions);
	tuples__exit(&graph->functions);
	tuples__exit(&graph->lines);
	prefix_tree__exit(&graph->stacks);
	tuples__exit(&graph->threads);
}

/* In a comparison, a compiler's copies of a function are that function. */
static u32 name_of(struct flame_graph *graph, const struct hist_frame *frame, enum code_kind kind)
{
	char *made __free = NULL;

	if (!frame->name)
		made = code_kind__stand_in(kind, frame->object);
	else if (graph->is_differential)
		made = clone__origin(frame->name);
	return string_id(graph, made ?: frame->name);
}

static u32 function_of(struct translator *translator, const struct hist_frame *frame)
{
	struct flame_graph *graph = translator->graph;
	enum code_kind kind =
		code_kind__of(translator->profile->frames, &translator->profile->merge, frame->session_frame);

	/* The two builds of a comparison may have different file names, and a JIT's objects have a pid. */
	bool has_object =
		frame->object && !graph->is_differential && (kind == CODE_USER || kind == CODE_KERNEL);
	const u64 function[NR_FUNCTION_SLOTS] = {
		[FUNCTION_NAME] = name_of(graph, frame, kind),
		[FUNCTION_OBJECT] = has_object ? string_id(graph, frame->object->short_name) : 0,
		[FUNCTION_KIND] = kind,
		[FUNCTION_IS_INLINED] = frame->inlined,
	};
	u32 id = tuples__id(&graph->functions, function);

	if (id == graph->captions.nr) {
		char *caption __free = kind == CODE_USER && frame->name ? short_name__of(frame->name) : NULL;

		vec__push(&graph->captions, caption ? string_id(graph, caption) : function[FUNCTION_NAME]);
	}
	return id;
}

static u32 line_of(struct translator *translator, u32 id)
{
	const struct hist_frame *frame = profile__hist_frame(translator->profile, id);
	u32 *line = vec__slot(&translator->lines, id), *function;

	if (*line)
		return *line;

	/* Outside any object, the kind of code goes by the frame. */
	function = vec__slot(&translator->functions, frame->function);
	if (!*function || !frame->object)
		*function = function_of(translator, frame);
	return *line = tuples__id(
		       &translator->graph->lines,
		       (u64[]){ *function, string_id(translator->graph, frame->file), frame->line });
}

static u32 push_frame(struct translator *translator, u32 stack, u32 session_frame)
{
	struct frame_expansion expansion = hist_frames__expand(translator->hist_frames, session_frame);

	for (u32 i = 0; i < expansion.nr; i++)
		stack = prefix_tree__child(&translator->graph->stacks, stack,
					   line_of(translator, expansion.first + i));
	return stack;
}

static u32 translate_stack(struct translator *translator, u32 id)
{
	const struct frames *frames = translator->profile->frames;
	u32 *known, stack;

	vec__slot(&translator->stacks, id);
	known = translator->stacks.at;
	for (; id != EMPTY_STACK && !known[id]; id = frames__callers(frames, id))
		vec__push(&translator->path, id);
	for (stack = known[id]; translator->path.nr; known[id] = stack) {
		id = translator->path.at[--translator->path.nr];
		stack = push_frame(translator, stack, frames__innermost(frames, id));
	}
	return stack;
}

static void add_cell(struct translator *translator, const struct flame_samples *samples,
		     const struct sample_cell *cell)
{
	struct flame_graph *graph = translator->graph;
	struct flame_recording *recording = &vec__last(&graph->recordings);
	const struct hist_config *config = &samples->config;
	const char *comm =
		(const char *)(uintptr_t)tuples__value(&samples->threads, cell->thread, THREAD_COMM);
	u64 pid = tuples__value(&samples->threads, cell->thread, THREAD_PID);
	u64 tid = tuples__value(&samples->threads, cell->thread, THREAD_TID);
	struct hist_frames *table = translator->hist_frames;
	struct frame_expansion leaf =
		hist_frames__expand(table, hist_frames__charged(table, cell->leaf, cell->stack));
	u32 stack;

	if (filter__hides_thread(&config->filter, comm, (s32)pid, (s32)tid) || leaf.is_hidden ||
	    !stack_pattern__keeps(&translator->profile->parents, table, cell->stack) ||
	    (config->hide_unresolved && !hist_frames__at(table, leaf.own)->symbol)) {
		counts__add(&recording->hidden, cell->counts);
		return;
	}

	/* A stack without any of the user's own code has only its leaf left. */
	stack = translate_stack(translator, frames__whole_stack(table->setup.frames, cell->stack, cell->leaf)) ?:
			prefix_tree__child(&graph->stacks, 0, line_of(translator, leaf.own));
	counts__add(&recording->shown, cell->counts);
	vec__push(&recording->cells,
		  (struct flame_cell){
			  .stack = stack,
			  .thread = tuples__id(&graph->threads, (u64[]){ string_id(graph, comm), pid, tid }),
			  .first_slice = cell->first_slice - samples->first_slice,
			  .last_slice = cell->last_slice - samples->first_slice,
			  .counts = cell->counts,
		  });
}

const struct flame_recording *flame_graph__add(struct flame_graph *graph, struct flame_samples *samples,
					       u32 event_index, char *subject)
{
	struct profile *profile = &samples->profile;
	struct translator translator __cleanup(translator__exit) = {
		.graph = graph, .profile = profile, .hist_frames = &profile->state.hist_frames
	};
	const struct evsel *evsel = evlist__at(profile->evlist, event_index);

	vec__push(&graph->recordings, (struct flame_recording){
					      .subject = subject,
					      .event = xstrdup(merge__name(&profile->merge, evsel)),
					      .counts_time = merge__counts_time(&profile->merge, evsel),
					      .start = samples->first_slice * samples->slice_nsec,
					      .nr_runs = 1,
					      .slice_nsec = samples->slice_nsec,
					      .nr_slices = samples->last_slice - samples->first_slice + 1,
				      });

	frames__resolve_all(profile->frames, naming__detail(profile->naming));
	vec__for_each(cell, &samples->cells) {
		if (cell->event_index == event_index)
			add_cell(&translator, samples, cell);
	}
	return &vec__last(&graph->recordings);
}

/* Every length of a slice is a multiple of the shorter ones. */
static void flame_recording__lengthen_slices(struct flame_recording *recording, u64 slice_nsec)
{
	u64 factor = max(slice_nsec / recording->slice_nsec, 1);

	vec__for_each(cell, &recording->cells) {
		cell->first_slice /= factor;
		cell->last_slice /= factor;
	}
	recording->nr_slices = (recording->nr_slices - 1) / factor + 1;
	recording->slice_nsec *= factor;
}

struct error *flame_graph__join_run(struct flame_graph *graph)
{
	struct flame_recording run __cleanup(flame_recording__exit) =
		graph->recordings.at[--graph->recordings.nr];
	struct flame_recording *sum = &vec__last(&graph->recordings);

	if (!text__equals(run.event, sum->event))
		return error__new("it has %s, and the runs before it have %s", run.event, sum->event);
	flame_recording__lengthen_slices(sum, run.slice_nsec);
	flame_recording__lengthen_slices(&run, sum->slice_nsec);
	vec__for_each(cell, &run.cells)
		vec__push(&sum->cells, *cell);
	counts__add(&sum->shown, run.shown);
	counts__add(&sum->hidden, run.hidden);
	sum->nr_slices = max(sum->nr_slices, run.nr_slices);
	sum->nr_runs++;
	return NULL;
}
