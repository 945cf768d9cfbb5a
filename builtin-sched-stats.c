// SPDX-License-Identifier: GPL-2.0
/* perf sched stats: what the scheduler's own counters counted while a command ran. */
#include "builtin-sched-stats.h"

#include "lib/file.h"
#include "lib/text.h"
#include "util/sched/schedstat-record.h"

struct stats_args {
	const char *input, *output;
	struct cpu_map cpus;
	bool explains;
};

static struct error *parse_cpus(void *field, const char *arg, bool negated __maybe_unused)
{
	return cpu_map__parse(field, arg);
}

#define OPTION_STRUCT struct stats_args
static const struct option options[] = {
	OPT_CALLBACK('C', "cpu", cpus, "cpus", "take only these CPUs", parse_cpus),
	OPT_STRING('i', "input", input, "file", "the recording to report (default: perf.data)"),
	OPT_STRING('o', "output", output, "file", "write the recording, or the report, to this file"),
	OPT_BOOL('v', "verbose", explains, "explain each counter, in place of its name"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf sched stats",
	.usage =
		"[<options>] [record] [[--] <command> [<args>]]\n[<options>] report\n[<options>] diff [<old> <new>]",
	.options = options,
	.operands = OPERANDS_COMMAND,
};

static void stats_args__exit(struct stats_args *args)
{
	cpu_map__exit(&args->cpus);
}

static struct error *open_report(struct invocation *run, const struct stats_args *args, const char *input,
				 struct output_file *file)
{
	return output_file__open(file, &(struct output_file_config){ .path = args->output ?: "-",
								     .links = FOLLOW_TRUSTED_LINKS,
								     .mode = DEFFILEMODE,
								     .input = input,
								     .standard_output = run->out });
}

static struct error *stats__record(struct invocation *run, const struct stats_args *args)
{
	const struct writer_config config = { .path = args->output ?: DEFAULT_DATA_FILE, .keep_old = true };
	struct schedstat_run counts __cleanup(schedstat_run__exit) = {};
	struct writer writer __cleanup(writer__exit) = {};
	string_vec words __cleanup(string_vec__exit) = {};

	vec__push(&words, path__of_program());
	text__split("sched stats record --", " ", &words);
	for (int i = 0; i < run->args.argc; i++)
		vec__push(&words, xstrdup(run->args.argv[i]));

	TRY(writer__open(&writer, &config));
	TRY(schedstat_run__measure(&counts, run->args.argv, writer.is_pipe, run->log));
	TRY(schedstat_run__write(&counts, &args->cpus, &words, &writer));
	log__warning(run->log, "wrote %s", config.path);
	run->exit_status = counts.exit_status;
	return NULL;
}

static struct error *stats__live(struct invocation *run, const struct stats_args *args)
{
	struct schedstat_run counts __cleanup(schedstat_run__exit) = {};
	struct output_file file __output_file = {};

	TRY(open_report(run, args, NULL, &file));
	TRY(schedstat_run__measure(&counts, run->args.argv, false, run->log));
	TRY(schedstat__subtract(&counts.after, &counts.before));
	TRY(schedstat__keep_cpus(&counts.after, &args->cpus));
	schedstat__print(&counts.after, NULL, args->explains, file.out);
	run->exit_status = counts.exit_status;
	return output_file__commit(&file);
}

static struct error *read_counts(struct schedstat *stats, const char *path, const struct stats_args *args,
				 struct log *log)
{
	struct reader reader __cleanup(reader__exit) = {};

	TRY(reader__open(&reader, path, log));
	return error__prefix(schedstat__read(stats, &reader) ?: schedstat__keep_cpus(stats, &args->cpus),
			     "%s", reader__name(&reader));
}

/* `other_path` is NULL for a report of one. */
static struct error *stats__show(struct invocation *run, const struct stats_args *args, const char *path,
				 const char *other_path)
{
	struct schedstat stats __cleanup(schedstat__exit) = {}, other __cleanup(schedstat__exit) = {};
	struct output_file file __output_file = {};

	TRY(read_counts(&stats, path, args, run->log));
	if (other_path) {
		TRY(read_counts(&other, other_path, args, run->log));
		TRY(schedstat__check_like(&other, &stats));
	}
	if (!args->output)
		invocation__page(run);
	TRY(open_report(run, args, other_path ?: path, &file));
	schedstat__print(&stats, other_path ? &other : NULL, args->explains, file.out);
	return output_file__commit(&file);
}

struct error *sched_stats__run(struct invocation *run, const char *input)
{
	struct stats_args args __cleanup(stats_args__exit) = { .input = input };
	struct command_syntax own_syntax = syntax;
	const char *verb;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	verb = run->args.argv[0] ?: "";
	if (!text__equals(verb, "record") && !text__equals(verb, "report") && !text__equals(verb, "diff"))
		return stats__live(run, &args);

	args__shift(&run->args);
	own_syntax.operands = text__equals(verb, "report") ? OPERANDS_NONE :
			      text__equals(verb, "diff")   ? OPERANDS_MIXED :
							     OPERANDS_COMMAND;
	TRY(options__parse(&own_syntax, &run->args, &args, run->out));
	if (text__equals(verb, "record"))
		return stats__record(run, &args);
	if (text__equals(verb, "report"))
		return stats__show(run, &args, args.input ?: DEFAULT_DATA_FILE, NULL);
	if (run->args.argc > 2)
		return error__usage("diff compares two recordings, not %d", run->args.argc);
	return stats__show(run, &args, run->args.argc ? run->args.argv[0] : DEFAULT_DATA_FILE ".old",
			   run->args.argc > 1 ? run->args.argv[1] : DEFAULT_DATA_FILE);
}
