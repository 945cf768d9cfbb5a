// SPDX-License-Identifier: GPL-2.0
/* The Gecko profile that the Firefox Profiler loads. Each thread has tables of its own. */
#include "lib/json.h"
#include "util/convert/paths.h"
#include "util/data/marks.h"

#define GECKO_VERSION 24

/* Its samples have no weight, so a wait is drawn as samples at the usual interval, up to this many. */
#define MAX_SAMPLES_OF_WAIT 100000

struct firefox_sample {
	u64 time;
	u64 lasted; /* 0 for a sample that counts once */
	u32 stack;
	bool is_wait;
};

struct firefox_thread {
	s32 pid, tid;
	const char *comm; /* the last */
	VEC(struct firefox_sample) samples;
};

struct firefox {
	const struct conversion *conversion;
	struct outbuf *out;
	struct paths paths;
	struct tuples thread_keys;
	VEC(struct firefox_thread) threads;
	u64 start_time, interval;

	/* Of the thread being written: the ids of paths and of functions, in the order of its tables. */
	struct tuples stacks, frames;
	u32_vec nodes;
};

static void firefox__exit(struct firefox *firefox)
{
	vec__for_each(thread, &firefox->threads)
		vec__exit(&thread->samples);
	vec__exit(&firefox->threads);
	vec__exit(&firefox->nodes);
	tuples__exit(&firefox->thread_keys);
	paths__exit(&firefox->paths);
}

static void firefox__take(void *state, const struct resolved_sample *resolved, u64 weight)
{
	struct firefox *firefox = state;
	const struct sample *sample = resolved->sample;
	u32 id = tuples__id(&firefox->thread_keys, &resolved->task->serial);
	struct firefox_thread *thread = vec__slot(&firefox->threads, id);
	bool is_wait = evsel__is_off_cpu(sample->evsel);
	u64 waited = is_wait ? min(weight, sample->time) : 0, lasted = waited;

	/* Beside waits, a counter's samples must stand for the usual interval too. */
	if (firefox->conversion->event == firefox->conversion->merge.wall &&
	    evsel__is_timed_counter(sample->evsel))
		lasted = weight ?: 1;

	thread->pid = sample->pid;
	thread->tid = sample->tid;
	thread->comm = resolved->task->comm;
	vec__push(&thread->samples,
		  (struct firefox_sample){ sample->time - waited, lasted, resolved->stack, is_wait });
	firefox->start_time = min(firefox->start_time, sample->time - waited);
}

static void put_milliseconds(struct outbuf *out, u64 nsec)
{
	outbuf__unsigned(out, nsec / NSEC_PER_MSEC, 0);
	outbuf__putc(out, '.');
	outbuf__zero_padded(out, nsec % NSEC_PER_MSEC, 6);
}

/* A stack's callers come before it in the table. */
static u32 firefox__stack_index(struct firefox *firefox, u32 stack)
{
	u32 index = 0;

	prefix_tree__path(&firefox->paths.tree, paths__of_stack(&firefox->paths, stack), &firefox->nodes);
	vec__for_each(node, &firefox->nodes)
		index = tuples__id(&firefox->stacks, &(u64){ *node });
	return index;
}

static void firefox__put_samples(struct firefox *firefox, const struct firefox_thread *thread)
{
	struct outbuf *out = firefox->out;
	const char *separator = "";
	u64 owed_waiting = 0, owed_running = 0; /* what short times have added up to */

	outbuf__puts(out, "\"samples\":{\"schema\":{\"stack\":0,\"time\":1,\"eventDelay\":2},\"data\":[");
	vec__for_each(sample, &thread->samples) {
		u32 index = firefox__stack_index(firefox, sample->stack);
		u64 *owed = sample->is_wait ? &owed_waiting : &owed_running;
		u64 nr = sample->lasted ?
				 min((*owed + sample->lasted) / firefox->interval, MAX_SAMPLES_OF_WAIT) :
				 1;
		u64 step = sample->is_wait && nr ? sample->lasted / nr : 0;

		*owed = (*owed + sample->lasted) % firefox->interval;
		for (u64 i = 0; i < nr; i++, separator = ",") {
			outbuf__printf(out, "%s[%u,", separator, index);
			put_milliseconds(out, sample->time + step * i - firefox->start_time);
			outbuf__puts(out, ",0]");
		}
	}
	outbuf__puts(out, "]},\n");
}

static void firefox__put_stacks(struct firefox *firefox)
{
	struct outbuf *out = firefox->out;

	outbuf__puts(out, "\"stackTable\":{\"schema\":{\"prefix\":0,\"frame\":1},\"data\":[");
	for (u32 index = 0; index < firefox->stacks.nr; index++) {
		const struct prefix_node *node =
			&firefox->paths.tree.nodes.at[tuples__value(&firefox->stacks, index, 0)];

		outbuf__puts(out, index ? ",[" : "[");
		if (node->parent == EMPTY_PATH)
			outbuf__puts(out, "null");
		else
			outbuf__unsigned(out, tuples__id(&firefox->stacks, &(u64){ node->parent }), 0);
		outbuf__printf(out, ",%u]", tuples__id(&firefox->frames, &(u64){ node->key }));
	}
	outbuf__puts(out, "]},\n");
}

/* A frame's name has the frame's own index among the strings. */
static void firefox__put_frames(struct firefox *firefox)
{
	const struct path_function *functions = firefox->paths.functions.at;
	struct outbuf *out = firefox->out;

	outbuf__puts(out,
		     "\"frameTable\":{\"schema\":{\"location\":0,\"relevantForJS\":1,\"innerWindowID\":2,"
		     "\"implementation\":3,\"optimizations\":4,\"line\":5,\"column\":6,\"category\":7,"
		     "\"subcategory\":8},\"data\":[");
	for (u32 index = 0; index < firefox->frames.nr; index++)
		outbuf__printf(out, "%s[%u,false,0,null,null,null,null,%u,0]", index ? "," : "", index,
			       1 + functions[tuples__value(&firefox->frames, index, 0)].kind);

	outbuf__puts(out, "]},\n\"stringTable\":[");
	for (u32 index = 0; index < firefox->frames.nr; index++) {
		const struct path_function *function = &functions[tuples__value(&firefox->frames, index, 0)];
		char *text __free = xasprintf("%s (in %s)", function->name,
					      function->object ? function->object->short_name : "unknown");

		outbuf__puts(out, index ? "," : "");
		outbuf__json_string(out, text);
	}
	outbuf__puts(out, "]");
}

static void firefox__put_thread(struct firefox *firefox, const struct firefox_thread *thread)
{
	struct outbuf *out = firefox->out;

	outbuf__puts(out, "{\"name\":");
	outbuf__json_string(out, thread->comm);
	outbuf__printf(
		out,
		",\"pid\":%d,\"tid\":%d,\"processType\":\"default\",\"registerTime\":0,\"unregisterTime\":null,\n"
		"\"markers\":{\"schema\":{\"name\":0,\"startTime\":1,\"endTime\":2,\"phase\":3,\"category\":4,"
		"\"data\":5},\"data\":[]},\n",
		thread->pid, thread->tid);

	firefox->stacks = firefox->frames = (struct tuples){ .width = 1 };
	firefox__put_samples(firefox, thread);
	firefox__put_stacks(firefox);
	firefox__put_frames(firefox);
	tuples__exit(&firefox->stacks);
	tuples__exit(&firefox->frames);
	outbuf__putc(out, '}');
}

static void firefox__put_meta(struct firefox *firefox, const struct conversion *conversion)
{
	/* The profiler wants a grey one for its default; the rest are by enum code_kind. */
	static const char *const categories[][2] = {
		{ "Other", "grey" }, { "User", "yellow" },  { "Kernel", "orange" },
		{ "JIT", "green" },  { "Waiting", "blue" },
	};
	struct outbuf *out = firefox->out;

	outbuf__printf(out, "{\"meta\":{\"version\":%d,\"interval\":", GECKO_VERSION);
	put_milliseconds(out, firefox->interval);
	outbuf__printf(
		out,
		",\"startTime\":%" PRId64
		"000,\"shutdownTime\":null,\"processType\":0,\"stackwalk\":1,\"debug\":0,"
		"\"gcpoison\":0,\"asyncstack\":0,\"presymbolicated\":true,\"markerSchema\":[],\"product\":",
		max(conversion->session->reader->modified, 1));
	outbuf__json_string(out, conversion__event_name(conversion));
	outbuf__puts(out, ",\"categories\":[");
	array__for_each(category, categories)
		outbuf__printf(out, "%s{\"name\":\"%s\",\"color\":\"%s\",\"subcategories\":[\"Other\"]}",
			       category == categories ? "" : ",", (*category)[0], (*category)[1]);
	outbuf__puts(out, "]},\n");
}

static struct error *firefox__write(struct conversion *conversion)
{
	struct firefox firefox __cleanup(firefox__exit) = {
		.conversion = conversion,
		.out = conversion->out,
		.paths.conversion = conversion,
		.thread_keys.width = 1,
		.start_time = UINT64_MAX,
		.interval = evsel__sampling_interval(conversion->event) ?: NSEC_PER_MSEC,
	};

	conversion->tool.keeps_exited_names = true;
	TRY(conversion__run(conversion, firefox__take, &firefox));

	firefox__put_meta(&firefox, conversion);
	outbuf__puts(firefox.out, "\"libs\":[],\"processes\":[],\"pausedRanges\":[],\"threads\":[\n");
	vec__for_each(thread, &firefox.threads) {
		outbuf__puts(firefox.out, thread == firefox.threads.at ? "" : ",\n");
		firefox__put_thread(&firefox, thread);
	}
	outbuf__puts(firefox.out, "]}\n");
	return NULL;
}

const struct export_format firefox_format = { .title = "a Firefox profile", .write = firefox__write };
