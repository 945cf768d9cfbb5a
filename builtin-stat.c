// SPDX-License-Identifier: GPL-2.0
/* perf stat: count events for a command, running tasks or whole CPUs; keep counts, and show them again. */
#include "builtin.h"

#include "lib/file.h"
#include "lib/text.h"
#include "util/data/host-write.h"
#include "util/record/output.h"
#include "util/session/session.h"
#include "util/stat/counting-file.h"
#include "util/ui/record.h"
#include "util/ui/stat/replay.h"

struct stat_args {
	struct counting_config counting;
	struct stat_view_config view;
	struct counting_file recording; /* has a path for 'record' */
	struct session_config session;	/* for 'report' */
	string_vec command_line;
	u32 nr_runs; /* 0 for no end */
	bool quiet;
	int verbose;
};

#define OPTION_STRUCT struct stat_args
static const struct option options[] = {
	OPT_INCLUDE(counting, struct counting_config, counting_options),
	OPT_U32('r', "repeat", nr_runs, "n", "run this often, and print the means; 0 for no end"),
	OPT_INCLUDE(view, struct stat_view_config, stat_view_options),
	OPT_BOOL(0, "quiet", quiet, "print only errors"),
	OPT_COUNT('v', "verbose", verbose, "tell how the events are opened"),
	OPT_MOOT(0, "affinity", NULL, "no effect: perf does not move between CPUs to read their counters"),
	OPT_LACKING('b', "bpf-prog"),
	OPT_LACKING('T', "transaction"),
	OPT_LACKING(0, "bpf-attr-map"),
	OPT_LACKING(0, "bpf-counters"),
	OPT_LACKING(0, "iostat"),
	OPT_LACKING(0, "percore-show-thread"),
	OPT_LACKING(0, "record-tpebs"),
	OPT_LACKING(0, "smi-cost"),
	OPT_LACKING(0, "tpebs-mode"),
	OPT_END(),
};

static const struct option record_options[] = {
	OPT_STRING('o', "output", recording.path, "file",
		   "write this file, or - for a pipe (default: perf.data)"),
	{ .table = options },
	OPT_END(),
};

static const struct option report_options[] = {
	OPT_STRING('i', "input", session.input, "file",
		   "read this recording, or - for a pipe (default: perf.data)"),
	OPT_BOOL('f', "force", session.force, "read a file that belongs to another user"),
	OPT_INCLUDE(view, struct stat_view_config, stat_view_options),
	OPT_END(),
};

#define COMMAND_USAGE "[<options>] [[--] <command> [<args>]]"
static const struct command_syntax syntax = { "perf stat",
					      COMMAND_USAGE "\nrecord " COMMAND_USAGE "\nreport [<options>]",
					      options, OPERANDS_COMMAND };
static const struct command_syntax record_syntax = { "perf stat record", COMMAND_USAGE, record_options,
						     OPERANDS_COMMAND };
static const struct command_syntax report_syntax = { "perf stat report", "[<options>]", report_options,
						     OPERANDS_NONE };

static void stat_args__exit(struct stat_args *args)
{
	counting_file__exit(&args->recording);
	counting_config__exit(&args->counting);
	stat_view_config__exit(&args->view);
	string_vec__exit(&args->command_line);
}

static char *title_of_target(const struct counting_config *config)
{
	const struct target *target = &config->target;

	if (target->pids.nr)
		return stat_title__of_words("process id ", target->pids.at, target->pids.nr, ",");
	if (target->tids.nr)
		return stat_title__of_words("thread id ", target->tids.at, target->tids.nr, ",");
	if (target->user)
		return xasprintf("user '%s'", target->user);
	if (target->cpus)
		return xasprintf("'CPU(s) %s'", target->cpus);
	return target->all_cpus ? xstrdup("'system wide'") :
				  stat_title__of_words("", config->command, SIZE_MAX, " ");
}

static struct error *check_counting(const struct stat_args *args, enum aggregation aggregation)
{
	const struct counting_config *config = &args->counting;

	if (aggregation != AGGREGATE_ALL && aggregation != AGGREGATE_THREAD && !config->target.all_cpus &&
	    !config->target.cpus)
		return error__usage("counts by CPU, or by any group of CPUs, need -a or -C");
	if (args->nr_runs != 1 && (config->interval_ms || config->by_thread || args->recording.path))
		return error__usage("-r cannot be combined with -I, --per-thread or record");
	if (args->view.clears_screen && !config->interval_ms)
		return error__usage("--interval-clear needs -I");
	if (args->view.has_table && args->nr_runs < 2)
		return error__usage("--table needs -r with 2 or more runs");
	if (config->no_events && args->recording.path)
		return error__usage("--null leaves nothing to record");
	return NULL;
}

static struct error *set_up_counting(struct stat_args *args, struct stat_view *view, struct log *log)
{
	struct features topology __cleanup(features__exit) = {};
	struct counting_config *config = &args->counting;
	struct stat_settings *settings = &args->recording.settings;

	*settings = (struct stat_settings){ AGGREGATE_ALL, config->interval_ms,
					    tristate__or(args->view.scales, true), args->view.cache_level };
	TRY(stat_view_config__check(&args->view, &settings->aggregation));
	config->by_thread = settings->aggregation == AGGREGATE_THREAD;
	args->view.request.counts_cores = config->target.all_cpus;
	TRY(stat_view_config__choose_metrics(&args->view, log));
	config->metrics = &args->view.metrics;
	TRY(counting_config__complete(config, log));
	TRY(check_counting(args, settings->aggregation));

	/* Of all the threads that there are, most are asleep. */
	args->view.hides_zeros |= config->by_thread && target__is_system_wide(&config->target);
	TRY(stat_view__init(view, &args->view));
	view->title = title_of_target(config);
	if (aggregation__groups_cpus(settings->aggregation))
		features__describe_topology(&topology);
	return stat_view__aggregate(view, settings, &topology);
}

static struct error *count_once(struct stat_args *args, struct counting *counting, struct stat_view *view)
{
	TRY(counting__open(counting));
	if (args->recording.path)
		TRY(counting_file__begin(&args->recording, counting));
	TRY(counting__start(counting));
	do {
		TRY(counting__wait(counting));
		if (args->counting.interval_ms && view)
			TRY(stat_view__add_interval(view, &counting->counts));

		/* A run that was cut short would spoil the mean of the whole ones. */
		if (counting->has_ended && view && !(counting->was_interrupted && view->runs.durations.nr))
			stat_view__add_run(view, &counting->counts);
		if (args->recording.path)
			TRY(counting_file__add_round(&args->recording, counting));
	} while (!counting->has_ended);
	return counting__follow_up(counting);
}

/* Whatever goes wrong, the runs that were finished are shown. */
static struct error *count_and_print(struct stat_args *args, struct counting *counting,
				     struct stat_view *view)
{
	struct stat_view *shown = args->quiet || args->counting.stdout_is_taken ? NULL : view;
	struct error *err = NULL;

	for (u32 run = 0; !err && !counting->was_interrupted && (!args->nr_runs || run < args->nr_runs);
	     run++) {
		err = count_once(args, counting, shown);
		if (!err && !args->nr_runs)
			err = stat_view__print_runs(view, &counting->counts);
	}
	return error__first(err, stat_view__print_runs(view, &counting->counts));
}

static struct error *count(struct stat_args *args, struct invocation *run)
{
	struct stat_view view __cleanup(stat_view__exit) = {};
	struct counting counting __cleanup(counting__exit) = {};
	struct run_messages messages = run_messages__make(run->log);
	int fatal_signal;

	log__set_verbosity(run->log, args->quiet, args->verbose);
	args->counting.command = run->args.argv;
	args->counting.listener = &messages.listener;
	args->counting.stderr_is_taken =
		(args->view.separator || args->view.is_json) && !args->view.output && !args->view.output_fd;
	TRY(set_up_counting(args, &view, run->log));
	TRY(counting__init(&counting, &args->counting, run->log));
	TRY(count_and_print(args, &counting, &view));

	run->exit_status = counting.workload.exit_status;
	fatal_signal = counting.workload.fatal_signal;
	if (fatal_signal && fatal_signal != SIGINT)
		log__warning(run->log, "%s: %s", args->counting.command[0], strsignal(fatal_signal));
	if (fatal_signal)
		signals__pass_on_death(fatal_signal);
	return NULL;
}

static struct error *record(struct stat_args *args, struct invocation *run)
{
	struct output_config output = {};

	TRY(options__parse(&record_syntax, &run->args, args, run->out));
	output.path = args->recording.path;
	TRY(output_config__choose_path(&output));
	args->recording.path = output.path;
	args->recording.command_line = &args->command_line;
	args->counting.stdout_is_taken = text__equals(args->recording.path, "-");
	return count(args, run);
}

static struct error *report(struct stat_args *args, struct invocation *run)
{
	struct session *session __cleanup(session__putp) = NULL;
	bool has_counts = false;

	TRY(options__parse(&report_syntax, &run->args, args, run->out));
	TRY(stat_view_config__choose_metrics(&args->view, run->log));
	TRY(session__open(&args->session, run->log, &session));
	TRY(stat__replay(&args->view, session->reader, &has_counts));
	TRY(session__conclude(session));
	if (!has_counts)
		return error__hint(error__new("%s holds no counts", reader__name(session->reader)),
				   "'perf stat record' keeps counts; 'perf report' shows samples.");
	return NULL;
}

struct error *cmd_stat(struct invocation *run)
{
	struct stat_args args __cleanup(stat_args__exit) = {
		.nr_runs = 1,
		.counting.evlist.probes = run->probes,
		.counting.evlist.tracefs = run->tracefs,
	};
	bool records;

	vec__push(&args.command_line, path__of_program());
	vec__push(&args.command_line, xstrdup("stat"));
	for (int i = 0; i < run->args.argc; i++)
		vec__push(&args.command_line, xstrdup(run->args.argv[i]));

	args.view.stderr_has_colors = invocation__has_colors(run, STDERR_FILENO);
	TRY(invocation__configure(run, &syntax, &args));
	TRY(options__parse(&syntax, &run->args, &args, run->out));
	records = subcommand__is_named("record", run->args.argv[0]);
	if (!records && !subcommand__is_named("report", run->args.argv[0]))
		return count(&args, run);
	args__shift(&run->args);
	return records ? record(&args, run) : report(&args, run);
}
