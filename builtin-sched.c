// SPDX-License-Identifier: GPL-2.0
/* perf sched: record, analyse and replay scheduling. */
#include "builtin-record.h"
#include "builtin-sched-stats.h"
#include "lib/text.h"
#include "util/event/tracefs.h"
#include "util/pages/timeline.h"
#include "util/sched/latency.h"
#include "util/sched/map.h"
#include "util/sched/recording.h"
#include "util/sched/replay.h"
#include "util/sched/timehist.h"

struct sched_args {
	struct session_config session;
	bool quiet, dumps;
	int verbose;

	struct sched_recording recording;
	struct latency_config latency;
	struct sched_map_config map;
	struct timehist_config timehist;
	struct timeline_config timeline;
	struct replay_config replay;
};

#define OPTION_STRUCT struct sched_args
static const struct option options[] = {
	OPT_STRING('i', "input", session.input, "file",
		   "read this recording; - is standard input (default: perf.data)"),
	OPT_BOOL('f', "force", session.force, "read a recording that another user owns"),
	OPT_BOOL('D', "dump-raw-trace", dumps, "dump every record instead"),
	OPT_BOOL('q', "quiet", quiet, "print no warnings"),
	OPT_COUNT('v', "verbose", verbose, "say more"),
	OPT_END(),
};

static const struct option leading_options[] = {
	{ .table = options },
	OPT_TRISTATE(0, "calls", recording.calls,
		     "record all tasks' system calls, or none (default: the command's)"),
	OPT_END(),
};

static const struct option options_of_latency[] = {
	OPT_INCLUDE(latency, struct latency_config, latency_options),
	{ .table = options },
	OPT_END(),
};

static const struct option options_of_map[] = {
	OPT_INCLUDE(map, struct sched_map_config, sched_map_options),
	{ .table = options },
	OPT_END(),
};

static const struct option options_of_timehist[] = {
	OPT_INCLUDE(timehist, struct timehist_config, timehist_options),
	OPT_INCLUDE(session.symbols, struct symbol_config, symbol_options),
	{ .table = options },
	OPT_END(),
};

static const struct option options_of_timeline[] = {
	OPT_INCLUDE(timeline, struct timeline_config, timeline_options),
	{ .table = options },
	OPT_END(),
};

static const struct option options_of_replay[] = {
	OPT_INCLUDE(replay, struct replay_config, replay_options),
	{ .table = options },
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf sched",
	.usage = "[<options>] {record|latency|timehist|timeline|map|replay|script|stats} [<args>]",
	.options = leading_options,
	.operands = OPERANDS_COMMAND,
};

static struct error *sched__record(struct invocation *run, struct sched_args *args)
{
	const char *root, *wakeups = "sched:sched_waking";
	u64 id;

	if (args->session.input)
		return error__hint(error__usage("'perf sched record' reads no recording"),
				   "Name the one to write with -o, after 'record'.");

	/* The events cannot be named then, and -h should still work. */
	if (error__discard(tracefs__find(run->tracefs, &root)))
		return record__run_extended(run, "perf sched record", &args->recording.extension);
	if (error__discard(tracefs__id(root, "sched/sched_waking", &id)))
		wakeups = "sched:sched_wakeup";

	return record__run_with(run, "perf sched record",
				(const char *const[]){ "-a", "-m1024", "-c1", "-esched:sched_switch",
						       "-esched:sched_stat_runtime",
						       "-esched:sched_process_fork",
						       "-esched:sched_wakeup_new",
						       "-esched:sched_migrate_task", "-e", wakeups,
						       args->quiet   ? "-q" :
						       args->verbose ? "-v" :
								       NULL,
						       NULL },
				&args->recording.extension);
}

/* The options that came before the subcommand are script's too. */
static struct error *sched__script(struct invocation *run, struct sched_args *args)
{
	word_vec words __cleanup(vec__exit) = {};

	if (args->quiet || args->verbose)
		vec__push(&words, args->quiet ? "-q" : "-v");
	invocation__prepend(run, &words);
	return invocation__run_script(run, args->session.input, args->session.force, args->dumps);
}

static struct error *sched__stats(struct invocation *run, struct sched_args *args)
{
	log__set_verbosity(run->log, args->quiet, args->verbose);
	return sched_stats__run(run, args->session.input);
}

static struct error *sched__latency(struct invocation *run, struct sched_args *args,
				    struct sched_model *model)
{
	return latency__run(&args->latency, model, run->out);
}

static struct error *sched__timehist(struct invocation *run, struct sched_args *args,
				     struct sched_model *model)
{
	return timehist__run(&args->timehist, model, run->out);
}

static struct error *sched__timeline(struct invocation *run, struct sched_args *args,
				     struct sched_model *model)
{
	return timeline__run(&args->timeline, model, run->out);
}

static struct error *sched__map(struct invocation *run, struct sched_args *args, struct sched_model *model)
{
	run->out->has_colors = tristate__or(args->map.color, run->out->has_colors);
	args->map.always_names = args->verbose;
	return sched_map__run(&args->map, model, run->out);
}

static struct error *sched__replay(struct invocation *run, struct sched_args *args, struct sched_model *model)
{
	int signal = 0;

	args->replay.compares_tasks = args->verbose;
	TRY(replay__run(&args->replay, model, run->out, &signal));

	/* An endless replay is meant to be ended this way. */
	if (signal && args->replay.repeat) {
		log__warning(run->log, "the replay was stopped: %s", strsignal(signal));
		run->exit_status = 128 + signal;
	}
	return NULL;
}

/* Each has one of the two functions. */
static const struct subcommand {
	const char *name;
	struct error *(*delegate)(struct invocation *run, struct sched_args *args);
	struct error *(*analyse)(struct invocation *run, struct sched_args *args, struct sched_model *model);
	const struct option *options;
	bool pages;
} subcommands[] = {
	{ "record", .delegate = sched__record },
	{ "script", .delegate = sched__script },
	{ "latency", .analyse = sched__latency, .options = options_of_latency, .pages = true },
	{ "timehist", .analyse = sched__timehist, .options = options_of_timehist, .pages = true },
	{ "timeline", .analyse = sched__timeline, .options = options_of_timeline },
	{ "map", .analyse = sched__map, .options = options_of_map, .pages = true },
	{ "replay", .analyse = sched__replay, .options = options_of_replay },
	{ "stats", .delegate = sched__stats },
};

static struct error *subcommand__analyse(const struct subcommand *subcommand, struct invocation *run,
					 struct sched_args *args)
{
	char *name __free = xasprintf("%s %s", syntax.name, subcommand->name);
	const struct command_syntax own_syntax = { name, "[<options>]", subcommand->options, OPERANDS_NONE };
	struct session *session __cleanup(session__putp) = NULL;
	struct sched_model model __cleanup(sched_model__exit) = {};

	TRY(options__parse(&own_syntax, &run->args, args, run->out));
	if (args->dumps)
		return sched__script(run, args);
	log__set_verbosity(run->log, args->quiet, args->verbose);
	if (subcommand->pages)
		invocation__page(run);
	TRY(session__open(&args->session, run->log, &session));
	TRY(sched_model__init(&model, session));
	TRY(subcommand->analyse(run, args, &model));
	return session__conclude(session);
}

static struct error *subcommand__run(const struct subcommand *subcommand, struct invocation *run,
				     struct sched_args *args)
{
	return subcommand->delegate ? subcommand->delegate(run, args) :
				      subcommand__analyse(subcommand, run, args);
}

static void sched_args__exit(struct sched_args *args)
{
	latency_config__exit(&args->latency);
	sched_map_config__exit(&args->map);
	timehist_config__exit(&args->timehist);
	replay_config__exit(&args->replay);
}

struct error *cmd_sched(struct invocation *run)
{
	struct sched_args args __cleanup(sched_args__exit) = {
		.recording.extension.configure = sched_recording__configure,
		.timehist.max_stack = TIMEHIST_DEFAULT_MAX_STACK,
		.timeline.output = TIMELINE_DEFAULT_OUTPUT,
		.replay.repeat = REPLAY_DEFAULT_REPEAT,
		.session.symbols.cache = run->cache,
	};
	const char *names[ARRAY_SIZE(subcommands) + 1] = {};
	int chosen;

	for (size_t i = 0; i < ARRAY_SIZE(subcommands); i++)
		names[i] = subcommands[i].name;
	TRY(options__parse(&syntax, &run->args, &args, run->out));
	TRY(invocation__take_subcommand(run, &syntax, names, &chosen));
	return subcommand__run(&subcommands[chosen], run, &args);
}
