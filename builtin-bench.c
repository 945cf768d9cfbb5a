// SPDX-License-Identifier: GPL-2.0
/* perf bench: time the scheduler, system calls, memory, futexes and epoll. */
#include <sys/prctl.h>

#include "builtin.h"
#include "lib/suggest.h"
#include "lib/text.h"
#include "util/bench/bench.h"

struct bench_args {
	const char *format;
	u32 repeat;
};

#define OPTION_STRUCT struct bench_args
static const struct option options[] = {
	OPT_STRING('f', "format", format, "default|simple", "print for people, or only the result"),
	OPT_POSITIVE('r', "repeat", repeat, "run a benchmark that wakes threads this often (default: 10)"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf bench",
	.usage = "[<options>] {sched|syscall|mem|futex|epoll|all} [<benchmark> [<its options>]]",
	.options = options,
	.operands = OPERANDS_COMMAND,
};

/* One without benchmarks is upstream's alone. */
static const struct collection {
	const char *name, *summary;
	const struct benchmark *benchmarks;
} collections[] = {
	{ "sched", "Scheduler and IPC benchmarks", sched_benchmarks },
	{ "syscall", "System call benchmarks", syscall_benchmarks },
	{ "mem", "Memory access benchmarks", mem_benchmarks },
	{ "futex", "Futex stressing benchmarks", futex_benchmarks },
	{ "epoll", "Epoll stressing benchmarks", epoll_benchmarks },
	{ "numa" },
	{ "internals" },
	{ "breakpoint" },
	{ "uprobe" },
};

static void list_collections(struct outbuf *out)
{
	outbuf__printf(out, "Usage: \n\t%s %s\n\n        # List of all available benchmark collections:\n\n",
		       syntax.name, syntax.usage);
	array__for_each(collection, collections) {
		if (collection->benchmarks)
			outbuf__printf(out, "%14s: %s\n", collection->name, collection->summary);
	}
	outbuf__printf(out, "%14s: All benchmarks\n\n", "all");
}

static void collection__list(const struct collection *collection, struct outbuf *out)
{
	outbuf__printf(out, "\n        # List of available benchmarks for collection '%s':\n\n",
		       collection->name);
	for (const struct benchmark *benchmark = collection->benchmarks; benchmark->name; benchmark++) {
		if (benchmark->run)
			outbuf__printf(out, "%14s: %s\n", benchmark->name, benchmark->summary);
	}
	outbuf__printf(out, "%14s: All of these\n\n", "all");
}

/* The tasks are named after the benchmark, so that a recording of it tells what ran. */
static struct error *collection__run(const struct collection *collection, const struct benchmark *benchmark,
				     struct bench_run run)
{
	char *name __free = xasprintf("%s %s %s", syntax.name, collection->name, benchmark->name);
	char *comm __free = xasprintf("%s-%s", collection->name, benchmark->name);

	if (!benchmark->run)
		return error__usage("'%s' is not supported", name);
	prctl(PR_SET_NAME, comm);
	run.name = name;
	return benchmark->run(&run);
}

static struct error *collection__run_all(const struct collection *collection, const struct bench_run *run)
{
	if (run->args.argc)
		return error__usage("'all' takes no options, as each benchmark has its own");
	for (const struct benchmark *benchmark = collection->benchmarks; benchmark && benchmark->run;
	     benchmark++) {
		outbuf__printf(run->out, "# Running %s/%s benchmark...\n", collection->name, benchmark->name);
		TRY(collection__run(collection, benchmark, *run));
		outbuf__putc(run->out, '\n');
	}
	return NULL;
}

static struct error *collection__dispatch(const struct collection *collection, struct bench_run *run)
{
	struct suggestion suggestion = { .typed = args__shift(&run->args) };
	char *heading __free = NULL;

	if (!collection->benchmarks)
		return error__usage("'%s %s' is not supported", syntax.name, collection->name);
	if (!suggestion.typed || text__equals(suggestion.typed, "-h") ||
	    text__equals(suggestion.typed, "--help")) {
		collection__list(collection, run->out);
		return NULL;
	}
	if (text__equals(suggestion.typed, "all"))
		return collection__run_all(collection, run);

	heading = xasprintf("# Running '%s/%s' benchmark:\n", collection->name, suggestion.typed);
	run->heading = run->is_simple ? NULL : heading;
	for (const struct benchmark *benchmark = collection->benchmarks; benchmark->name; benchmark++) {
		if (text__equals(benchmark->name, suggestion.typed))
			return collection__run(collection, benchmark, *run);
		suggestion__consider(&suggestion, benchmark->name);
	}
	return suggestion__hint(&suggestion, "",
				error__usage("the collection '%s' has no benchmark '%s'", collection->name,
					     suggestion.typed));
}

struct error *cmd_bench(struct invocation *run)
{
	static const char *const formats[] = { "default", "simple", NULL };
	struct bench_args args = { .format = formats[0], .repeat = 10 };
	struct suggestion suggestion = {};
	struct bench_run bench_run;
	int format;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	TRY(option__choose(args.format, formats, "format", &format));
	suggestion.typed = args__shift(&run->args);
	bench_run = (struct bench_run){ .args = run->args,
					.out = run->out,
					.log = run->log,
					.is_simple = format,
					.repeat = args.repeat };
	if (!suggestion.typed) {
		list_collections(run->out);
		return NULL;
	}
	if (text__equals(suggestion.typed, "all")) {
		array__for_each(collection, collections)
			TRY(collection__run_all(collection, &bench_run));
		return NULL;
	}
	array__for_each(collection, collections) {
		if (text__equals(collection->name, suggestion.typed))
			return collection__dispatch(collection, &bench_run);
		suggestion__consider(&suggestion, collection->name);
	}
	return suggestion__hint(&suggestion, "",
				error__usage("there is no collection '%s'", suggestion.typed));
}
