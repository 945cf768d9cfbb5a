// SPDX-License-Identifier: GPL-2.0
/* perf kwork: how long interrupts and work queues run, and how long they wait. */
#include "builtin-record.h"
#include "lib/text.h"
#include "util/event/parse.h"
#include "util/spans/kernel/kwork.h"
#include "util/spans/live.h"

#define USUAL_CLASSES (BIT(WORK_IRQ) | BIT(WORK_SOFTIRQ) | BIT(WORK_QUEUE))
#define CLASSES_OF_TOP (BIT(WORK_IRQ) | BIT(WORK_SOFTIRQ) | BIT(WORK_SCHED))
#define USUAL_MAX_STACK 5

struct kwork_args {
	struct session_config session;
	struct kwork_config config;
	bool is_live, dumps;
	int verbose;
};

static struct error *option__classes(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = { "irq", "softirq", "workqueue", "sched", NULL };
	string_vec words __cleanup(string_vec__exit) = {};
	int kind;

	text__split(arg, ", ", &words);
	vec__for_each(word, &words) {
		TRY(option__choose(*word, names, "kind of work", &kind));
		*(u32 *)field |= BIT(kind);
	}
	return NULL;
}

#define OPTION_STRUCT struct kwork_args
static const struct option options[] = {
	OPT_CALLBACK('k', "kwork", config.classes, "kinds", "only these: irq, softirq, workqueue, sched",
		     option__classes),
	OPT_BOOL('f', "force", session.force, "read a recording that another user owns"),
	OPT_BOOL('D', "dump-raw-trace", dumps, "dump every record instead"),
	OPT_COUNT('v', "verbose", verbose, "say more"),
	OPT_END(),
};

static const struct option options_of_views[] = {
	OPT_STRING('i', "input", session.input, "file", "read this recording (default: perf.data)"),
	OPT_STRING('C', "cpu", session.cpus, "cpus", "only the work on these CPUs"),
	OPT_STRING('n', "name", config.name, "name", "only the work of this name"),
	OPT_STRING(0, "time", session.time, "start,stop", "only the work in this time"),
	{ .table = options },
	OPT_END(),
};

static const struct option options_of_tables[] = {
	OPT_LIST('s', "sort", config.sort_keys, "keys", "sort by these"),
	OPT_BOOL('b', "use-bpf", is_live, "watch the machine now, until Ctrl-C or the end of a command"),
	{ .table = options_of_views },
	OPT_END(),
};

static const struct option options_of_report[] = {
	OPT_BOOL('S', "with-summary", config.with_summary, "add the totals"),
	{ .table = options_of_tables },
	OPT_END(),
};

static const struct option options_of_timehist[] = {
	OPT_BOOL('g', "call-graph", config.with_stacks, "show the stacks, if they were recorded"),
	OPT_U32(0, "max-stack", config.max_stack, "n", "show n frames of each (default: 5)"),
	OPT_STRING(0, "kallsyms", session.symbols.kallsyms, "file",
		   "take the kernel's symbols from this list"),
	OPT_STRING(0, "vmlinux", session.symbols.vmlinux, "file", "take them from this image"),
	OPT_STRING(0, "symfs", session.symbols.symfs, "dir", "look for files below this folder"),
	{ .table = options_of_views },
	OPT_END(),
};

/* In the order of enum kwork_view. */
static const char *const subcommands[] = { "report", "latency", "timehist", "top", "record", NULL };

static const struct command_syntax syntax = { "perf kwork",
					      "[<options>] {record|report|latency|timehist|top} [<args>]",
					      options, OPERANDS_COMMAND };

static const struct command_syntax syntaxes[] = {
	[KWORK_REPORT] = { "perf kwork report", "[<options>]", options_of_report, OPERANDS_COMMAND },
	[KWORK_LATENCY] = { "perf kwork latency", "[<options>]", options_of_tables, OPERANDS_COMMAND },
	[KWORK_TIMEHIST] = { "perf kwork timehist", "[<options>]", options_of_timehist },
	[KWORK_TOP] = { "perf kwork top", "[<options>]", options_of_tables, OPERANDS_COMMAND },
};

static void kwork_args__exit(struct kwork_args *args)
{
	string_vec__exit(&args->config.sort_keys);
}

static char *events_of(u32 classes)
{
	struct outbuf events = {};

	for (int kind = 0; kind < NR_WORK_CLASSES; kind++) {
		if (classes & BIT(kind))
			outbuf__printf(&events, "%s%s", events.len ? "," : "", work_class__events(kind));
	}
	return outbuf__detach(&events);
}

static struct error *kwork__analyse(struct invocation *run, struct kwork_args *args)
{
	struct live_run live __cleanup(live_run__exit) = { .config = { .evlist.tracefs = run->tracefs,
								       .target.all_cpus = true,
								       .command = run->args.argv } };
	struct session *recording __cleanup(session__putp) = NULL;
	struct kwork kwork __cleanup(kwork__exit) = {};
	char *events __free = events_of(args->config.classes);

	kwork__init(&kwork, &args->config, run->out);
	if (args->is_live) {
		live.config.sampling.omits.tasks = true;
		TRY(evlist__parse(&live.config.evlist, events));
		TRY(live_run__open(&live, &args->session, run->log));
		kwork.session = live.session;
		TRY(live_run__follow(&live, &kwork.tool.tool));
	} else {
		invocation__page(run);
		TRY(session__open(&args->session, run->log, &recording));
		kwork.session = recording;
		TRY(span_tool__read(&kwork.tool, recording, "perf kwork record"));
	}
	kwork__print(&kwork);
	return session__conclude(kwork.session);
}

struct error *cmd_kwork(struct invocation *run)
{
	struct kwork_args args __cleanup(kwork_args__exit) = { .session.symbols.cache = run->cache,
							       .config.max_stack = USUAL_MAX_STACK };
	char *events __free = NULL;
	int subcommand;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	TRY(invocation__take_subcommand(run, &syntax, subcommands, &subcommand));
	if (subcommand > KWORK_TOP) {
		events = events_of(args.config.classes ?: USUAL_CLASSES);
		return record__run_tracepoints(
			run, "perf kwork record",
			(const char *const[]){ "-a", "-m1024", "-c1", "-e", events, NULL });
	}
	TRY(options__parse(&syntaxes[subcommand], &run->args, &args, run->out));
	if (run->args.argc && !args.is_live)
		return error__usage("a command needs -b");
	if (args.dumps)
		return invocation__run_script(run, args.session.input, args.session.force, true);
	log__set_verbosity(run->log, false, args.verbose);
	args.config.view = subcommand;
	args.config.classes = subcommand == KWORK_TOP ? CLASSES_OF_TOP : args.config.classes ?: USUAL_CLASSES;
	TRY(kwork_config__check(&args.config));
	return kwork__analyse(run, &args);
}
