// SPDX-License-Identifier: GPL-2.0
/* perf latency: time every call of some functions, and explain the slowest. */
#include "builtin.h"
#include "lib/output-file.h"
#include "util/event/ring-size.h"
#include "util/spans/latency/calls.h"

#define USUAL_NR_SLOWEST 3

struct latency_args {
	struct call_timer timer;
	struct latency_plan plan;
	struct session_config session;
	const char *output;
	bool is_json, quiet;
	int verbose;
};

/* A comma within brackets belongs to the name of a template. */
static struct error *option__functions(void *field, const char *arg, bool negated __maybe_unused)
{
	for (size_t len = 0, depth = 0;; len++) {
		depth += (arg[len] == '<') - (arg[len] == '>' && depth);
		if (arg[len] && (arg[len] != ',' || depth))
			continue;
		if (!len)
			return error__usage("a function's name is empty");
		vec__push((string_vec *)field, xstrndup(arg, len));
		return arg[len] ? option__functions(field, arg + len + 1, false) : NULL;
	}
}

#define OPTION_STRUCT struct latency_args
static const struct option options[] = {
	OPT_CALLBACK('f', "function", plan.functions, "names", "time these functions; globs are allowed",
		     option__functions),
	OPT_LIST('x', "exec", plan.objects, "objects", "look for them in this program or library"),
	OPT_LIST('p', "pid", timer.run.config.target.pids, "pids", "watch these running processes"),
	OPT_LIST('t', "tid", timer.run.config.target.tids, "tids", "watch these running threads"),
	OPT_U32('n', "slowest", timer.nr_slowest, "n",
		"explain the n slowest calls of each function (default: 3)"),
	OPT_CALLBACK('m', "mmap-pages", timer.run.config.ring_size, "pages|size",
		     "the size of each CPU's ring", option__ring_size),
	OPT_BOOL(0, "json", is_json, "print JSON"),
	OPT_STRING('o', "output", output, "file", "print to this file"),
	OPT_BOOL('q', "quiet", quiet, "print no warnings"),
	OPT_COUNT('v', "verbose", verbose, "say more"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf latency",
	.usage = "-f <function> [<options>] [--] <command> [<args>]\n"
		 "-f <function> [<options>] -p <pid> [-- sleep <seconds>]",
	.options = options,
	.operands = OPERANDS_COMMAND,
};

static void latency_args__exit(struct latency_args *args)
{
	call_timer__exit(&args->timer);
	string_vec__exit(&args->plan.functions);
	string_vec__exit(&args->plan.objects);
}

struct error *cmd_latency(struct invocation *run)
{
	struct latency_args args __cleanup(latency_args__exit) = {
		.timer = { .nr_slowest = USUAL_NR_SLOWEST, .run.config.evlist.tracefs = run->tracefs },
		.session.symbols.cache = run->cache,
		.output = "-",
	};
	struct capture_config *capture = &args.timer.run.config;
	struct output_file file __output_file = {};

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	log__set_verbosity(run->log, args.quiet, args.verbose);
	if (!args.plan.functions.nr)
		return error__usage("name a function with -f");
	if (!run->args.argc && !target__has_tasks(&capture->target))
		return error__usage("name a command to run, or a process with -p");
	TRY(output_file__open(&file, &(struct output_file_config){ .path = args.output,
								   .links = FOLLOW_TRUSTED_LINKS,
								   .mode = DEFFILEMODE,
								   .standard_output = run->out }));
	capture->command = run->args.argv;
	capture->stdout_is_taken = args.is_json && file.out == run->out;
	args.plan.probes = container_of(run->probes, struct temporary_probes, maker);
	TRY(call_timer__plan(&args.timer, &args.plan));
	TRY(call_timer__run(&args.timer, &args.session, run->log));

	run->exit_status = live_run__finish(&args.timer.run);
	(args.is_json ? call_timer__print_json : call_timer__print)(&args.timer, file.out);
	TRY(output_file__commit(&file));
	return session__conclude(args.timer.run.session);
}
