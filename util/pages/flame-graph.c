// SPDX-License-Identifier: GPL-2.0
#include "util/pages/flame-graph.h"

#include "util/data/marks.h"
#include "util/hist/clones.h"
#include "util/hist/short-name.h"
#include "util/session/whole-stack.h"

/* Turns one session's ids into the graph's. In the three vectors, 0 stands for not yet known. */
struct translator {
	struct flame_graph *graph;
	struct profile *profile;
	u32_vec functions; /* by a site's function */
	u32_vec places;	   /* by site */
	u32_vec stacks;	   /* by the session's stack */
	u32_vec path;
};

static void translator__exit(struct translator *translator)
{
	vec__exit(&translator->functions);
	vec__exit(&translator->places);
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
		.places.width = NR_PLACE_SLOTS,
		.threads.width = NR_THREAD_SLOTS,
	};
	string_id(graph, "");
	tuples__id(&graph->functions, zeros);
	vec__push(&graph->captions, 0);
	tuples__id(&graph->places, zeros);
	vec__add(&graph->stacks);
}

void flame_graph__exit(struct flame_graph *graph)
{
	vec__for_each(recording, &graph->recordings) {
		free(recording->subject);
		free(recording->event);
		vec__exit(&recording->cells);
	}
	vec__exit(&graph->recordings);
	strpool__exit(&graph->strings);
	vec__exit(&graph->captions);
	tuples__exit(&graph->functions);
	tuples__exit(&graph->places);
	vec__exit(&graph->stacks);
	hashidx__exit(&graph->stack_index);
	tuples__exit(&graph->threads);
}

/* In a comparison, a compiler's copies of a function are that function. */
static u32 name_of(struct flame_graph *graph, const struct site *site, enum code_kind kind)
{
	char *made __free = NULL;

	if (!site->name)
		made = code_kind__stand_in(kind, site->object);
	else if (graph->is_differential)
		made = clone__origin(site->name);
	return string_id(graph, made ?: site->name);
}

static u32 function_of(struct translator *translator, const struct site *site)
{
	struct flame_graph *graph = translator->graph;
	enum code_kind kind =
		code_kind__of(translator->profile->frames, &translator->profile->merge, site->frame);

	/* The two builds of a comparison may have different file names, and a JIT's objects have a pid. */
	bool has_object =
		site->object && !graph->is_differential && (kind == CODE_USER || kind == CODE_KERNEL);
	const u64 function[NR_FUNCTION_SLOTS] = {
		[FUNCTION_NAME] = name_of(graph, site, kind),
		[FUNCTION_OBJECT] = has_object ? string_id(graph, site->object->short_name) : 0,
		[FUNCTION_KIND] = kind,
		[FUNCTION_IS_INLINED] = site->inlined,
	};
	u32 id = tuples__id(&graph->functions, function);

	if (id == graph->captions.nr) {
		char *caption __free = kind == CODE_USER && site->name ? short_name__of(site->name) : NULL;

		vec__push(&graph->captions, caption ? string_id(graph, caption) : function[FUNCTION_NAME]);
	}
	return id;
}

static u32 place_of(struct translator *translator, u32 site_id)
{
	const struct site *site = profile__site(translator->profile, site_id);
	u32 *place = vec__slot(&translator->places, site_id), *function;

	if (*place)
		return *place;

	/* Outside any object, the kind of code goes by the frame. */
	function = vec__slot(&translator->functions, site->function);
	if (!*function || !site->object)
		*function = function_of(translator, site);
	return *place =
		       tuples__id(&translator->graph->places,
				  (u64[]){ *function, string_id(translator->graph, site->file), site->line });
}

static u32 push_place(struct flame_graph *graph, u32 caller, u32 place)
{
	struct flame_stack *stacks = graph->stacks.at;
	u32 first = stacks[caller].first_callee, hash = hash__pair(caller, place);

	if (!first) {
		stacks[caller].first_callee = graph->stacks.nr;
	} else if (stacks[first].place == place) {
		return first;
	} else {
		hashidx__for_each_match(id, &graph->stack_index, hash) {
			if (stacks[id].caller == caller && stacks[id].place == place)
				return id;
		}
		hashidx__add(&graph->stack_index, hash, graph->stacks.nr);
	}
	vec__push(&graph->stacks, (struct flame_stack){ caller, place });
	return graph->stacks.nr - 1;
}

static u32 push_frame(struct translator *translator, u32 stack, u32 frame)
{
	struct frame_sites sites = profile__frame_sites(translator->profile, frame);

	for (u32 i = 0; i < sites.nr; i++)
		stack = push_place(translator->graph, stack, place_of(translator, sites.first + i));
	return stack;
}

static u32 translate_stack(struct translator *translator, u32 id)
{
	const struct stack_node *nodes = translator->profile->frames->stacks.at;
	u32 *known, stack;

	vec__slot(&translator->stacks, id);
	known = translator->stacks.at;
	for (; id != EMPTY_STACK && !known[id]; id = nodes[id].caller)
		vec__push(&translator->path, id);
	for (stack = known[id]; translator->path.nr; known[id] = stack) {
		id = translator->path.at[--translator->path.nr];
		stack = push_frame(translator, stack, nodes[id].frame);
	}
	return stack;
}

static const struct site *own_site(struct profile *profile, u32 frame)
{
	return profile__site(profile, profile__frame_sites(profile, frame).own);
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

	if (filter__hides_thread(&config->filter, comm, (s32)pid, (s32)tid) ||
	    profile__frame_sites(translator->profile, cell->leaf).hidden ||
	    (config->hide_unresolved && !own_site(translator->profile, cell->leaf)->symbol)) {
		counts__add(&recording->hidden, cell->counts);
		return;
	}

	counts__add(&recording->shown, cell->counts);
	vec__push(
		&recording->cells,
		(struct flame_cell){
			.stack = translate_stack(translator, frames__whole_stack(translator->profile->frames,
										 cell->stack, cell->leaf)),
			.thread = tuples__id(&graph->threads, (u64[]){ string_id(graph, comm), pid, tid }),
			.first_slice = cell->first_slice - samples->first_slice,
			.last_slice = cell->last_slice - samples->first_slice,
			.counts = cell->counts,
		});
}

const struct flame_recording *flame_graph__add(struct flame_graph *graph, struct flame_samples *samples,
					       u32 tally, char *subject)
{
	struct profile *profile = &samples->profile;
	struct translator translator __cleanup(translator__exit) = { .graph = graph, .profile = profile };
	const struct evsel *evsel = evlist__at(profile->evlist, tally);
	bool is_wall = evsel == profile->merge.wall;

	vec__push(&graph->recordings,
		  (struct flame_recording){
			  .subject = subject,
			  .event = xstrdup(merge__name(&profile->merge, evsel)),
			  .counts_time = is_wall || evsel__is_clock(evsel) || evsel__is_off_cpu(evsel),
			  .start = samples->first_slice * samples->slice_nsec,
			  .slice_nsec = samples->slice_nsec,
			  .nr_slices = samples->last_slice - samples->first_slice + 1,
		  });

	frames__resolve_all(profile->frames, profile->detail);
	vec__for_each(cell, &samples->cells) {
		if (cell->tally == tally)
			add_cell(&translator, samples, cell);
	}
	return &vec__last(&graph->recordings);
}
