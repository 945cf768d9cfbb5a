// SPDX-License-Identifier: GPL-2.0
/* The aggregation and the call trees, against twins that go through every sample for every answer. */
#include "tests/test.h"
#include "util/hist/call-tree.h"
#include "util/hist/hierarchy.h"
#include "util/symbol/objects.h"

#define CODE_START 0x10000
#define FUNCTION_SIZE 16
#define NR_THREADS 3
#define NR_EVENTS 2
#define INLINED_NAME "inlined"

/* Lines of a chain are functions' numbers; this bit marks the function that is inlined into one. */
#define INLINED 0x40000000U

struct twin_sample {
	u32 event, thread, leaf;
	u64 period;
	u32_vec chain; /* outermost first */
};

/*
 * A made-up program. Each function has four instructions, and the last of them is in inlined code: that of
 * one function for the even ones, and of its namesake for the odd ones.
 */
struct world {
	struct symbol_config symbol_config;
	struct objects *objects;
	struct maps *maps;
	struct thread *threads[NR_THREADS];
	struct symbol *symbols;
	struct source_chain *inlined[2];
	struct arena names;
	struct evlist evlist;
	struct frames frames;
	struct hist_config config;
	struct profile profile;
	struct hists hists;
	VEC(struct twin_sample) samples;
};

static void world__init(struct world *world, u32 nr_functions, const struct hist_config *config)
{
	static const char *const comms[NR_THREADS] = { "one", "two", "three" };
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE, .sample_type = PERF_SAMPLE_CALLCHAIN };
	struct mmap_record mmap = {
		.cpumode = PERF_RECORD_MISC_USER,
		.start = CODE_START,
		.len = (u64)nr_functions * FUNCTION_SIZE,
		.path = "/nonexistent/program",
	};
	struct map *map __cleanup(map__putp) = NULL;

	*world = (struct world){ .config = *config, .maps = maps__new() };
	CHECK_OK(objects__new(&world->symbol_config, NULL, &world->objects));
	map = map__new(&mmap, objects__findnew(world->objects, &mmap));
	maps__insert(world->maps, map);

	for (int i = 0; i < NR_THREADS; i++) {
		world->threads[i] = thread__new(i, i, i, maps__get(world->maps));
		world->threads[i]->comm = comms[i];
	}
	world->symbols = xcalloc(nr_functions, sizeof(*world->symbols));
	for (u64 i = 0; i < nr_functions; i++) {
		char *name __free = xasprintf("f%" PRIu64, i);
		const char *kept = arena__strdup(&world->names, name);

		world->symbols[i] = (struct symbol){ i * FUNCTION_SIZE, (i + 1) * FUNCTION_SIZE, kept, kept };
	}
	for (u32 i = 0; i < 2; i++) {
		world->inlined[i] = xcalloc(1, sizeof(struct source_chain) + 2 * sizeof(struct source_frame));
		world->inlined[i]->nr = 2;
		world->inlined[i]->at[0] = (struct source_frame){ INLINED_NAME, .declared_line = 1 + i };
	}

	for (int i = 0; i < NR_EVENTS; i++)
		evlist__add(&world->evlist, evsel__new(&attr, sizeof(attr)));
	frames__init(&world->frames);
	CHECK_OK(profile__init(&world->profile, &world->config, &world->evlist, &world->frames, NULL));
}

static void world__exit(struct world *world)
{
	vec__for_each(sample, &world->samples)
		vec__exit(&sample->chain);
	vec__exit(&world->samples);
	hists__exit(&world->hists);
	profile__exit(&world->profile);
	frames__exit(&world->frames);
	evlist__exit(&world->evlist);
	array__for_each(thread, world->threads)
		thread__put(*thread);
	maps__put(world->maps);
	objects__delete(world->objects);
	arena__exit(&world->names);
	free(world->symbols);
	free(world->inlined[0]);
	free(world->inlined[1]);
}

static u32 world__frame(struct world *world, u32 function, u32 instruction)
{
	u64 address = CODE_START + (u64)function * FUNCTION_SIZE + instruction;
	u32 frame = frames__intern(&world->frames, world->maps, address, PERF_RECORD_MISC_USER, FRAME_EXACT);
	struct location *location =
		&world->frames.locations.at[frames__frame(&world->frames, frame)->location];

	location->symbol = &world->symbols[function];
	location->source = instruction == 3 ? world->inlined[function % 2] : NULL;
	location->known = DETAIL_LINES;
	return frame;
}

static void world__add(struct world *world, const struct twin_sample *sample, u32 leaf, u32 stack)
{
	struct task_view task;
	struct resolved_sample resolved = {
		.task = &task, .frames = &world->frames, .leaf = leaf, .stack = stack
	};

	task_view__init(&task, world->threads[sample->thread], NULL);
	profile__add(&world->profile, &resolved, sample->event, sample->period);
}

/* Few functions make much recursion. Some samples have no stack, and some lie beside their stack's end. */
static void world__add_random(struct world *world, u32 nr_functions)
{
	struct twin_sample sample = {
		.event = test__random(NR_EVENTS),
		.thread = test__random(NR_THREADS),
		.leaf = test__random(nr_functions),
		.period = 1 + test__random(5),
	};
	u32 frames[12], depth = test__random(ARRAY_SIZE(frames) + 1),
			leaf = world__frame(world, sample.leaf, 0);
	bool skids = !test__random(10);

	for (u32 i = depth; i--;) {
		u32 function = test__random(nr_functions), instruction = test__random(4);

		frames[i] = world__frame(world, function, instruction);
		vec__push(&sample.chain, function);
		if (instruction == 3 && world->profile.naming.inlines)
			vec__push(&sample.chain, function % 2 | INLINED);
		if (!i && !skids) {
			sample.leaf = function;
			leaf = frames[i];
		}
	}
	world__add(world, &sample, leaf, frames__intern_stack(&world->frames, frames, depth));
	vec__push(&world->samples, sample);
}

static u32 line_of(const struct world *world, u32 id)
{
	const struct hist_frame *frame = profile__hist_frame(&world->profile, id);

	u32 function = frame->symbol - world->symbols;

	return frame->inlined ? function % 2 | INLINED : function;
}

static bool same_label(u32 a, u32 b)
{
	return a == b || (a & b & INLINED);
}

static bool is_in_thread_of(const struct world *world, const struct twin_sample *sample,
			    const struct hist_entry *entry)
{
	return world->threads[sample->thread] == world->profile.threads.at[entry->context];
}

/* The part of a sample's chain that an entry shows, in the order shown. Returns whether it is credited. */
static bool twin__chain(const struct world *world, const struct twin_sample *sample,
			const struct hist_entry *entry, u32_vec *shown)
{
	u32 line = line_of(world, entry->hist_frame), nr = sample->chain.nr;
	bool reached = sample->leaf == line;

	shown->nr = 0;
	if (!is_in_thread_of(world, sample, entry))
		return false;
	for (u32 i = 0; i < nr; i++) {
		u32 next = sample->chain.at[world->profile.order == CALL_ORDER_CALLER ? i : nr - 1 - i];

		reached |= world->profile.children && next == line;
		if (reached)
			vec__push(shown, next);
	}
	return reached;
}

static void check_stats(const struct world *world, const struct hist_entry *entry)
{
	struct hist_stats expected[NR_EVENTS] = {};
	u32_vec shown __cleanup(vec__exit) = {};
	u32 depth = 0;

	vec__for_each(sample, &world->samples) {
		if (!twin__chain(world, sample, entry, &shown))
			continue;
		expected[sample->event].children += sample->period;
		if (sample->leaf == line_of(world, entry->hist_frame))
			counts__add(&expected[sample->event].self, (struct counts){ sample->period, 1 });
		if (!sample->event)
			depth = max(depth, (u32)shown.nr);
	}
	for (int i = 0; i < NR_EVENTS; i++) {
		const struct hist_stats *got = &hists__stats(&world->hists, entry)[i];

		CHECK_EQ(got->self.period, expected[i].self.period);
		CHECK_EQ(got->self.nr_samples, expected[i].self.nr_samples);
		CHECK_EQ(got->children, expected[i].children);
	}
	CHECK_EQ(entry->depth, depth);

	/* Every sample is in user space, so that measure must add up as the periods do. */
	for (u32 member = 0; world->hists.nr_measures && member < NR_EVENTS; member++) {
		u32 slot = layout__find(&world->profile.layout, "overhead_us")->slot;

		CHECK_EQ(hists__sums(&world->hists, entry, member, slot)->self, expected[member].self.period);
		CHECK_EQ(hists__sums(&world->hists, entry, member, slot)->children,
			 expected[member].children);
		CHECK_EQ(hists__sums(&world->hists, entry, member, !slot)->children, 0);
	}
}

/* How many pairs of a thread and a line the samples have. */
static u32 twin__nr_entries(const struct world *world)
{
	struct tuples seen __cleanup(tuples__exit) = { .width = 2 };

	vec__for_each(sample, &world->samples) {
		tuples__id(&seen, (u64[]){ sample->thread, sample->leaf });
		for (size_t i = 0; world->profile.children && i < sample->chain.nr; i++)
			tuples__id(&seen, (u64[]){ sample->thread, sample->chain.at[i] });
	}
	return seen.nr;
}

static bool starts_with(const u32_vec *chain, const u32_vec *path)
{
	for (size_t i = 0; i < path->nr; i++) {
		if (i >= chain->nr || !same_label(chain->at[i], path->at[i]))
			return false;
	}
	return true;
}

#define MAX_FUNCTIONS 8

/* Checks that a node has just the children that reach the threshold, and all that is below them. */
static void check_node(const struct world *world, const struct hist_entry *entry,
		       const struct call_tree *tree, const struct call_node *node, u32_vec *path)
{
	u64 below[MAX_FUNCTIONS + 1] = {}, own = 0, sum = 0, whole = world->hists.totals->period;
	u32_vec shown __cleanup(vec__exit) = {};
	u32 nr_children = 0;

	vec__for_each(sample, &world->samples) {
		if (sample->event || !twin__chain(world, sample, entry, &shown) || !starts_with(&shown, path))
			continue;
		if (shown.nr > path->nr) {
			below[min(shown.at[path->nr], (u32)MAX_FUNCTIONS)] += sample->period;
			sum += sample->period;
		} else if (path->nr) {
			own += sample->period;
		}
	}
	CHECK_EQ(node->own.period, own);
	if (world->config.call_graph.style == CALL_STYLE_FRACTAL)
		whole = sum;
	array__for_each(period, below)
		nr_children += *period &&
			       *period >= (u64)((double)whole * (world->config.call_graph.threshold / 100));
	CHECK_EQ(node->nr_children, nr_children);

	for (u32 i = 0; i < node->nr_children; i++) {
		const struct call_node *child = &tree->nodes.at[node->first_child + i];

		vec__push(path, line_of(world, child->hist_frame));
		CHECK_EQ(child->total.period, below[min(vec__last(path), (u32)MAX_FUNCTIONS)]);
		CHECK(!i || child[-1].total.period >= child->total.period);
		check_node(world, entry, tree, child, path);
		path->nr--;
	}
}

static void check_random_world(u32 round)
{
	struct hist_config config = HIST_CONFIG_DEFAULTS;
	struct call_tree tree __cleanup(call_tree__exit) = {};
	struct world world __cleanup(world__exit);
	u32_vec path __cleanup(vec__exit) = {};
	u32 nr_functions = 1 + test__random(MAX_FUNCTIONS);

	config.sort = "comm,sym";
	config.show_cpu_modes = round & 32;
	config.children = round & 1 ? TRISTATE_ON : TRISTATE_OFF;
	config.inlines = round & 2 ? TRISTATE_ON : TRISTATE_OFF;
	config.call_graph.order = round & 4 ? CALL_ORDER_CALLER : CALL_ORDER_CALLEE;
	config.call_graph.style = round & 8 ? CALL_STYLE_FRACTAL : CALL_STYLE_GRAPH;
	config.call_graph.threshold = round & 16 ? 0 : round & 8 ? 20 : 1.5;
	world__init(&world, nr_functions, &config);
	for (u64 nr = 1 + test__random(200); nr; nr--)
		world__add_random(&world, nr_functions);

	hists__build(&world.hists, &world.profile, 0, NR_EVENTS);
	CHECK_EQ(world.hists.entries.nr, twin__nr_entries(&world));
	vec__for_each(entry, &world.hists.entries) {
		check_stats(&world, entry);
		CHECK(entry == world.hists.entries.at ||
		      hists__period(&world.hists, entry - 1) >= hists__period(&world.hists, entry));
		call_tree__build(&tree, &world.hists, entry);
		check_node(&world, entry, &tree, tree.nodes.at, &path);
	}
}

TEST(hist_twin, "report: entries and call trees equal a naive twin's on random stacks")
{
	for (u32 round = 0; round < 96; round++)
		check_random_world(round);
}

TEST(hist_hierarchy, "report: each group of a hierarchy is the sum of its parts, the heaviest first")
{
	struct hist_config config = { .sort = "sym,comm", .hierarchy = true };
	struct hierarchy hierarchy __cleanup(hierarchy__exit);
	column_vec keys __cleanup(vec__exit) = {};
	struct world world __cleanup(world__exit);

	world__init(&world, MAX_FUNCTIONS, &config);
	for (int i = 0; i < 2000; i++)
		world__add_random(&world, MAX_FUNCTIONS);
	hists__build(&world.hists, &world.profile, 0, 1);
	vec__push(&keys, layout__find(&world.profile.layout, "symbol"));
	vec__push(&keys, layout__find(&world.profile.layout, "comm"));
	hierarchy__build(&hierarchy, &world.hists, &keys);

	CHECK_EQ(hierarchy.nodes.at->nr_children, MAX_FUNCTIONS);
	for (u32 i = 1; i <= MAX_FUNCTIONS; i++) {
		const struct hierarchy_node *group = &hierarchy.nodes.at[i];
		u64 expected = 0, period = hists__period(&world.hists, &group->entry);

		vec__for_each(sample, &world.samples)
			expected +=
				!sample->event && sample->leaf == line_of(&world, group->entry.hist_frame) ?
					sample->period :
					0;
		CHECK_EQ(period, expected);
		CHECK(i == 1 || hists__period(&world.hists, &group[-1].entry) >= period);
		CHECK_EQ(group->nr_children, NR_THREADS);
		for (u32 j = 0; j < NR_THREADS; j++)
			expected -= hists__period(&world.hists,
						  &hierarchy.nodes.at[group->first_child + j].entry);
		CHECK_EQ(expected, 0);
	}
}

/* Function 0 calls itself `depth` times, and then each of the others. Quadratic work would take hours. */
static void check_extreme(enum call_order order, u32 depth, u32 width, enum tree_style style)
{
	struct hist_config config = { .call_graph = { .style = style, .order = order, .threshold = 0.5 } };
	struct call_tree tree __cleanup(call_tree__exit) = {};
	struct twin_sample sample = { .period = 1 };
	struct world world __cleanup(world__exit);
	u32 trunk = EMPTY_STACK;
	size_t nr_nodes = 0;

	world__init(&world, width + 1, &config);
	for (u32 i = 0; i < depth; i++)
		trunk = frames__intern_node(&world.frames, trunk, world__frame(&world, 0, 0));
	for (u32 function = 1; function <= width; function++) {
		u32 leaf = world__frame(&world, function, 0);

		world__add(&world, &sample, leaf, frames__intern_node(&world.frames, trunk, leaf));
	}

	hists__build(&world.hists, &world.profile, 0, 1);
	CHECK_EQ(world.hists.entries.nr, width + 1);
	CHECK_EQ(hists__period(&world.hists, world.hists.entries.at), width);
	vec__for_each(entry, &world.hists.entries) {
		call_tree__build(&tree, &world.hists, entry);
		nr_nodes += tree.nodes.nr - 1;
	}
	CHECK_EQ(nr_nodes, depth + (style == CALL_STYLE_FRACTAL ? width * (depth + 1) : 0));
}

TEST(hist_extremes, "report: 100,000 stacks, and a recursion as deep, take linear work")
{
	for (enum call_order order = CALL_ORDER_CALLER; order <= CALL_ORDER_CALLEE; order++) {
		check_extreme(order, 100000, 100000, CALL_STYLE_GRAPH);
		check_extreme(order, 2, 100000, CALL_STYLE_FRACTAL);
	}
}

TEST(hist_large_sort, "threads: a table of many tied entries has one order at any number of threads")
{
	static const char *const settings[] = { "1", "8" };
	const u32 nr_functions = 6000;

	array__for_each(setting, settings) {
		struct hist_config config = { .sort = "sym", .children = TRISTATE_OFF };
		struct world world __cleanup(world__exit);

		setenv("PERF_THREADS", *setting, true);
		world__init(&world, nr_functions, &config);
		for (u32 function = 0; function < nr_functions; function++)
			world__add(&world, &(struct twin_sample){ .period = 1 + function % 20 },
				   world__frame(&world, function, 0), EMPTY_STACK);
		hists__build(&world.hists, &world.profile, 0, 1);

		CHECK_EQ(world.hists.entries.nr, nr_functions);
		for (const struct hist_entry *entry = world.hists.entries.at + 1;
		     entry <= &vec__last(&world.hists.entries); entry++) {
			int by_period = COMPARE(hists__period(&world.hists, entry),
						hists__period(&world.hists, entry - 1));
			const char *name = profile__hist_frame(&world.profile, entry->hist_frame)->name;
			const char *before = profile__hist_frame(&world.profile, entry[-1].hist_frame)->name;

			CHECK((by_period ?: strcmp(before, name)) < 0);
		}
	}
}
