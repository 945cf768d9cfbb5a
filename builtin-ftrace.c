// SPDX-License-Identifier: GPL-2.0
/* perf ftrace: trace and time the kernel's functions. */
#include "builtin.h"
#include "lib/text.h"
#include "util/spans/kernel/ftrace.h"

#define MAX_BUCKETS 10000

struct ftrace_args {
	struct ftrace_config config;
	struct span_histogram histogram;
	const char *tracer, *functions, *events, *sort_key;
	bool hides_empty, uses_bpf;
	int verbose;
};

static struct error *option__functions(void *field, const char *arg, bool negated)
{
	*(const char **)field = negated ? NULL : arg ?: "*";
	return NULL;
}

#define OPTION_STRUCT struct ftrace_args
static const struct option common_options[] = {
	OPT_LIST('T', "trace-funcs", config.traced, "functions", "trace only these"),
	OPT_BOOL('a', "all-cpus", config.target.all_cpus, "trace all CPUs"),
	OPT_STRING('C', "cpu", config.target.cpus, "cpus", "trace these CPUs"),
	OPT_LIST('p', "pid", config.target.pids, "pids", "trace these running processes"),
	OPT_LIST(0, "tid", config.target.tids, "tids", "trace these running threads"),
	OPT_BOOL(0, "inherit", config.follows_children, "trace the tasks that they start too"),
	OPT_SIZE('m', "buffer-size", config.buffer_size, "size", "the size of each CPU's buffer"),
	OPT_COUNT('v', "verbose", verbose, "say more"),
	OPT_END(),
};

static const struct option graph_options[] = {
	OPT_LIST('N', "notrace-funcs", config.untraced, "functions", "leave these out"),
	OPT_LIST('G', "graph-funcs", config.roots, "functions", "trace these, and all that they call"),
	OPT_LIST('g', "nograph-funcs", config.pruned, "functions", "leave these out, and all that they call"),
	OPT_LIST(0, "graph-opts", config.options, "options",
		 "args, retval, retval-hex, retaddr, nosleep-time, noirqs, verbose, tail, thresh=N, depth=N"),
	{ .table = common_options },
	OPT_END(),
};

static const struct option options_of_trace[] = {
	OPT_STRING('t', "tracer", tracer, "tracer", "function_graph (the default) or function"),
	OPT_CALLBACK_OPTIONAL('F', "funcs", functions, "filter", "list the functions that can be traced",
			      option__functions),
	OPT_LIST(0, "func-opts", config.options, "options", "call-graph, irq-info"),
	OPT_U32('D', "delay", config.delay_ms, "ms", "start this late"),
	{ .table = graph_options },
	OPT_END(),
};

static const struct option options_of_latency[] = {
	OPT_STRING('e', "events", events, "first,second",
		   "time from one tracepoint to another, not a function"),
	OPT_BOOL('b', "use-bpf", uses_bpf, "is accepted: nothing here needs BPF"),
	OPT_BOOL('n', "use-nsec", histogram.in_nsec, "count nanoseconds, not microseconds"),
	OPT_U32(0, "bucket-range", histogram.step, "n", "make the buckets this wide, and not powers of two"),
	OPT_U32(0, "min-latency", histogram.low, "n", "where the first of those ends"),
	OPT_U32(0, "max-latency", histogram.high, "n", "where the last of those starts"),
	OPT_BOOL(0, "hide-empty", hides_empty, "leave the empty buckets out"),
	{ .table = common_options },
	OPT_END(),
};

static const struct option options_of_profile[] = {
	OPT_STRING('s', "sort", sort_key, "key", "total (the default), avg, max, count or name"),
	{ .table = graph_options },
	OPT_END(),
};

enum ftrace_subcommand { FTRACE_TRACE, FTRACE_LATENCY, FTRACE_PROFILE };

static const char *const subcommands[] = { "trace", "latency", "profile" };

static const struct command_syntax syntaxes[] = {
	{ "perf ftrace", "[trace|latency|profile] [<options>] [[--] <command> [<args>]]", options_of_trace,
	  OPERANDS_COMMAND },
	{ "perf ftrace latency", "[<options>] [[--] <command> [<args>]]", options_of_latency,
	  OPERANDS_COMMAND },
	{ "perf ftrace profile", "[<options>] [[--] <command> [<args>]]", options_of_profile,
	  OPERANDS_COMMAND },
};

static void ftrace_args__exit(struct ftrace_args *args)
{
	ftrace_config__exit(&args->config);
	span_histogram__exit(&args->histogram);
}

static enum ftrace_subcommand take_subcommand(struct args *words)
{
	for (size_t i = 0; words->argc && i < ARRAY_SIZE(subcommands); i++) {
		if (text__equals(words->argv[0], subcommands[i])) {
			args__shift(words);
			return i;
		}
	}
	return FTRACE_TRACE;
}

static struct error *run_trace(struct invocation *run, struct ftrace_args *args)
{
	struct ftrace_config *config = &args->config;
	int is_graph = !config->traced.nr && !config->untraced.nr;

	if (args->functions)
		return ftrace__list_functions(run->tracefs, args->functions, run->out);
	if (args->tracer)
		TRY(option__choose(args->tracer, (const char *const[]){ "function", "function_graph", NULL },
				   "tracer", &is_graph));
	config->is_graph = is_graph || config->roots.nr || config->pruned.nr;
	return ftrace__trace(config, run->log, run->out, &run->exit_status);
}

static struct error *run_latency(struct invocation *run, struct ftrace_args *args)
{
	struct span_histogram *histogram = &args->histogram;

	if (!args->config.traced.nr == !args->events)
		return error__usage("name either a function with -T, or two events with -e");
	if (!histogram->step && (histogram->low || histogram->high))
		return error__usage("--min-latency and --max-latency need --bucket-range");
	if (histogram->high && (histogram->high <= histogram->low ||
				(histogram->high - histogram->low) / histogram->step > MAX_BUCKETS))
		return error__usage("--max-latency has to be above --min-latency, by at most %d buckets",
				    MAX_BUCKETS);
	histogram->shows = args->hides_empty ? SHOW_FILLED_BUCKETS : SHOW_ALL_BUCKETS;
	return ftrace__latency(&args->config, args->events, histogram, run->log, run->out, &run->exit_status);
}

struct error *cmd_ftrace(struct invocation *run)
{
	struct ftrace_args args __cleanup(ftrace_args__exit) = {
		.config = { .tracefs = run->tracefs, .is_graph = true }, .sort_key = "total"
	};
	enum ftrace_subcommand subcommand = take_subcommand(&run->args);

	TRY(options__parse(&syntaxes[subcommand], &run->args, &args, run->out));
	log__set_verbosity(run->log, false, args.verbose);
	args.config.command = run->args.argv;
	if (subcommand == FTRACE_PROFILE)
		return ftrace__profile(&args.config, args.sort_key, run->log, run->out, &run->exit_status);
	return subcommand == FTRACE_LATENCY ? run_latency(run, &args) : run_trace(run, &args);
}
