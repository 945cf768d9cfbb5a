// SPDX-License-Identifier: GPL-2.0
/* What perf ftrace makes of a trace. */
#include "lib/file.h"
#include "lib/text.h"
#include "util/event/parse.h"
#include "util/event/tracefs.h"
#include "util/probe/syntax.h"
#include "util/spans/handlers.h"
#include "util/spans/kernel/ftrace.h"
#include "util/spans/live.h"

static void print_line(struct ftrace_reader *reader, char *line)
{
	outbuf__puts(reader->out, line);
	outbuf__putc(reader->out, '\n');
}

struct error *ftrace__trace(struct ftrace_config *config, struct log *log, struct outbuf *out,
			    int *exit_status)
{
	return ftrace__run(config, &(struct ftrace_reader){ print_line, out }, log, exit_status);
}

struct error *ftrace__list_functions(const char *tracefs, const char *filter, struct outbuf *out)
{
	struct outbuf text __outbuf = {};
	char *path __free = NULL;
	const char *root;

	TRY(name_filter__check(filter));
	TRY(tracefs__find(tracefs, &root));
	path = xasprintf("%s/available_filter_functions", root);
	TRY(error__hint(file__read(path, &text), "It needs root, and a kernel with CONFIG_DYNAMIC_FTRACE."));
	for (char *rest = (char *)outbuf__str(&text); rest && *rest;) {
		const char *line = strsep(&rest, "\n");

		if (name_filter__matches(filter, line))
			outbuf__printf(out, "%s\n", line);
	}
	return NULL;
}

struct profiled_function {
	const char *name;
	struct span_sum sum;
	u64 rank;
};

struct function_profile {
	struct ftrace_reader reader;
	struct strpool names;
	VEC(struct profiled_function) functions; /* by the id of the name */
};

static void function_profile__take(struct ftrace_reader *reader, char *line)
{
	struct function_profile *profile = container_of(reader, struct function_profile, reader);
	const char *name;
	u64 nsec;
	u32 id;

	if (!graph_line__parse(line, &name, &nsec))
		return;
	id = strpool__id(&profile->names, name, strlen(name));
	vec__slot(&profile->functions, id)->name = profile->names.strings.at[id];
	span_sum__add(&profile->functions.at[id].sum, nsec);
}

static void function_profile__exit(struct function_profile *profile)
{
	strpool__exit(&profile->names);
	vec__exit(&profile->functions);
}

static int compare_functions(const void *first, const void *second)
{
	const struct profiled_function *a = first, *b = second;

	return COMPARE(b->rank, a->rank) ?: strcmp(a->name, b->name);
}

struct error *ftrace__profile(struct ftrace_config *config, const char *sort_key, struct log *log,
			      struct outbuf *out, int *exit_status)
{
	/* In the order of enum span_measure, but for the last. */
	static const char *const keys[] = { "count", "total", "avg", "max", "name", NULL };
	struct function_profile profile __cleanup(
		function_profile__exit) = { { function_profile__take, .wants_calls = true } };
	int key;

	TRY(option__choose(sort_key, keys, "sort key", &key));
	TRY(ftrace__run(config, &profile.reader, log, exit_status));
	vec__for_each(function, &profile.functions)
		function->rank = key > SPAN_MAX ? 0 : span_sum__measure(&function->sum, key);
	vec__sort(&profile.functions, compare_functions);
	outbuf__puts(out, "# Total (us)   Avg (us)   Max (us)      Count   Function\n");
	vec__for_each(function, &profile.functions)
		outbuf__printf(out, "%12.3f %10.3f %10.3f %10" PRIu64 "   %s\n", function->sum.total / 1e3,
			       span_sum__measure(&function->sum, SPAN_AVERAGE) / 1e3, function->sum.max / 1e3,
			       function->sum.count, function->name);
	return NULL;
}

struct function_latency {
	struct ftrace_reader reader;
	struct span_tool tool;
	struct intmap starts; /* by tid */
	struct span_histogram *histogram;
	struct span_sum sum;
};

static void function_latency__add(struct function_latency *latency, u64 nsec)
{
	span_histogram__add(latency->histogram, nsec);
	span_sum__add(&latency->sum, nsec);
}

static void function_latency__take(struct ftrace_reader *reader, char *line)
{
	const char *name;
	u64 nsec;

	if (graph_line__parse(line, &name, &nsec))
		function_latency__add(container_of(reader, struct function_latency, reader), nsec);
}

/* Every CPU's idle task has the id 0. */
static void take_event(struct span_tool *tool, const struct span_sample *span)
{
	struct function_latency *latency = container_of(tool, struct function_latency, tool);
	const struct sample *sample = span->sample;
	u64 *start = intmap__findnew(&latency->starts, sample->tid ? (u32)sample->tid : ~(u64)sample->cpu,
				     sizeof(*start));

	if (sample->evsel->index && *start)
		function_latency__add(latency, sample->time - min(*start, sample->time));
	*start = sample->evsel->index ? 0 : sample->time;
}

/* As upstream has it, a tracepoint may go without its system. */
static struct error *function_latency__watch(struct function_latency *latency, struct ftrace_config *config,
					     const char *events, struct log *log, int *exit_status)
{
	static const struct span_handler handlers[] = { { "*", take_event }, {} };
	static const struct session_config session = {};
	struct live_run run __cleanup(live_run__exit) = { .config = { .evlist.tracefs = config->tracefs,
								      .command = config->command,
								      .omits_kernel = true } };
	string_vec names __cleanup(string_vec__exit) = {};

	swap(run.config.target, config->target);
	text__split(events, ",", &names);
	vec__for_each(name, &names) {
		char *whole __free = xasprintf("%s%s", strchr(*name, ':') ? "" : "*:", *name);

		TRY(evlist__parse(&run.config.evlist, whole));
	}
	if (evlist__nr(&run.config.evlist) != 2)
		return error__usage("--events takes two tracepoints");
	span_tool__init(&latency->tool, handlers);
	TRY(live_run__open(&run, &session, log));
	TRY(live_run__follow(&run, &latency->tool.tool));
	*exit_status = live_run__finish(&run);
	return session__conclude(run.session);
}

static void function_latency__exit(struct function_latency *latency)
{
	intmap__delete_items(&latency->starts, NULL);
	span_tool__exit(&latency->tool);
}

struct error *ftrace__latency(struct ftrace_config *config, const char *events,
			      struct span_histogram *histogram, struct log *log, struct outbuf *out,
			      int *exit_status)
{
	static const struct {
		const char *name;
		enum span_measure measure;
	} lines[] = { { "total time", SPAN_TOTAL },
		      { "avg time", SPAN_AVERAGE },
		      { "max time", SPAN_MAX },
		      { "min time", SPAN_MIN } };
	struct function_latency latency __cleanup(function_latency__exit) = {
		.reader = { function_latency__take, .wants_calls = true }, .histogram = histogram
	};

	TRY(events ? function_latency__watch(&latency, config, events, log, exit_status) :
		     ftrace__run(config, &latency.reader, log, exit_status));
	span_histogram__print(histogram, out);
	outbuf__printf(out, "\n# statistics  (in %s)\n", histogram->in_nsec ? "nsec" : "usec");
	array__for_each(line, lines)
		outbuf__printf(out, "%12s: %20" PRIu64 "\n", line->name,
			       span_sum__measure(&latency.sum, line->measure) /
				       (histogram->in_nsec ? 1 : NSEC_PER_USEC));
	outbuf__printf(out, "%12s: %20" PRIu64 "\n", "count", latency.sum.count);
	return NULL;
}
