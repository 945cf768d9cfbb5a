// SPDX-License-Identifier: GPL-2.0
/* perf timechart: draw a recording's scheduling as an SVG picture. */
#include "builtin-record.h"
#include "util/pages/page.h"
#include "util/pages/timechart.h"

struct timechart_args {
	struct session_config session;
	struct timechart_style style;
	const char *output, *time;
	bool with_stacks;
};

#define OPTION_STRUCT struct timechart_args
static const struct option options[] = {
	OPT_STRING('i', "input", session.input, "file", "read this recording (default: perf.data)"),
	OPT_STRING('o', "output", output, "file", "write this picture (default: output.svg)"),
	OPT_BOOL('f', "force", session.force, "read a recording that another user owns"),
	OPT_U32('w', "width", style.width, "pixels", "the picture's width (default: 1000)"),
	OPT_LIST('p', "process", style.processes, "names|pids", "show only these tasks"),
	OPT_U32('n', "proc-num", style.least_tasks, "n", "show at least this many tasks (default: 15)"),
	OPT_BOOL('T', "tasks-only", style.omits_cpus, "leave out the CPUs' lanes"),
	OPT_STRING(0, "highlight", style.highlight, "nsec|name",
		   "mark the runs of this length, or of this task"),
	OPT_STRING(0, "time", time, "start,stop", "draw only this time, in seconds"),
	OPT_LACKING('P', "power-only"),
	OPT_LACKING('t', "topology"),
	OPT_LACKING('I', "io-only"),
	OPT_LACKING(0, "io-merge-dist"),
	OPT_LACKING(0, "io-min-time"),
	OPT_LACKING(0, "io-skip-eagain"),
	OPT_LACKING(0, "symfs"),
	OPT_END(),
};

static const struct option options_of_record[] = {
	OPT_STRING('o', "output", output, "file", "write this recording (default: perf.data)"),
	OPT_BOOL('g', "callchain", with_stacks, "record call graphs"),
	OPT_BOOL('T', "tasks-only", style.omits_cpus, "record only the scheduler's events (always done)"),
	OPT_LACKING('I', "io-only"),
	OPT_LACKING('P', "power-only"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf timechart",
	.usage = "[<options>] {record}",
	.options = options,
	.operands = OPERANDS_COMMAND,
};

static const struct command_syntax syntax_of_record = {
	.name = "perf timechart record",
	.usage = "[<options>] [[--] <command> [<args>]]",
	.options = options_of_record,
	.operands = OPERANDS_COMMAND,
};

static void timechart_args__exit(struct timechart_args *args)
{
	string_vec__exit(&args->style.processes);
}

static struct error *timechart__record(struct invocation *run, struct timechart_args *args)
{
	word_vec words __cleanup(vec__exit) = {};

	args->output = NULL;
	TRY(options__parse(&syntax_of_record, &run->args, args, run->out));
	vec__push(&words, "--no-calls");
	vec__push(&words, "record");
	if (args->output) {
		vec__push(&words, "-o");
		vec__push(&words, args->output);
	}
	if (args->with_stacks)
		vec__push(&words, "-g");
	invocation__prepend(run, &words);
	return cmd_sched(run);
}

static struct error *timechart__draw(struct invocation *run, const struct timechart_args *args)
{
	struct session *session __cleanup(session__putp) = NULL;
	struct sched_model model __cleanup(sched_model__exit) = {};
	struct timeline timeline __cleanup(timeline__exit) = {};
	struct output_file file __output_file = {};

	if (args->style.width < TIMECHART_MIN_WIDTH || args->style.width > TIMECHART_MAX_WIDTH)
		return error__usage("the width must be between %d and %d", TIMECHART_MIN_WIDTH,
				    TIMECHART_MAX_WIDTH);
	TRY(session__open(&args->session, run->log, &session));
	TRY(sched_model__init(&model, session));
	TRY(picture_file__open(&file, args->output, session->reader->path, run->out));
	TRY(timeline__collect(&timeline, &model, args->time));
	TRY(timeline__write_svg(&timeline, &args->style, file.out));
	TRY(output_file__commit(&file));
	if (file.path)
		log__warning(run->log, "Written %.1f seconds of trace to %s.",
			     (double)(timeline.end - timeline.start) / NSEC_PER_SEC, file.path);
	return session__conclude(session);
}

struct error *cmd_timechart(struct invocation *run)
{
	struct timechart_args args __cleanup(timechart_args__exit) = { .style = TIMECHART_DEFAULTS,
								       .output = "output.svg" };
	const char *subcommand;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	subcommand = args__shift(&run->args);
	if (!subcommand)
		return timechart__draw(run, &args);
	if (subcommand__is_named("record", subcommand))
		return timechart__record(run, &args);
	return error__usage("'%s' is no subcommand of 'perf timechart'", subcommand);
}
