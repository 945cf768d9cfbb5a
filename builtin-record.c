// SPDX-License-Identifier: GPL-2.0
/* perf record: sample a command, running tasks or whole CPUs into perf.data. */
#include "builtin-record.h"

#include <stdio.h>

#include "lib/escape.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/data/format.h"
#include "util/record/recorder.h"

#define RING_GROWTH 4

struct record_args {
	struct recorder_config recorder;
	bool quiet, dry_run;
	int verbose;
};

#define OPTION_STRUCT struct record_args
static const struct option options[] = {
	OPT_INCLUDE(recorder.capture, struct capture_config, capture_options),
	OPT_INCLUDE(recorder.capture.sampling, struct sampling, sampling_options),
	OPT_STRING('o', "output", recorder.output, "file",
		   "write this file, or - for a pipe (default: perf.data)"),
	OPT_BOOL('B', "no-buildid", recorder.no_build_ids,
		 "neither list build ids in the header nor cache objects"),
	OPT_BOOL('N', "no-buildid-cache", recorder.no_cache, "do not put objects in the build-id cache"),
	OPT_BOOL(0, "buildid-all", recorder.all_build_ids,
		 "list and cache the objects of idle processes too"),
	OPT_BOOL('q', "quiet", quiet, "print only errors"),
	OPT_COUNT('v', "verbose", verbose, "tell how the events are opened"),
	OPT_BOOL(0, "dry-run", dry_run, "check the options, and record nothing"),
	OPT_LACKING('b', "branch-any"),
	OPT_LACKING('G', "cgroup"),
	OPT_LACKING('I', "intr-regs"),
	OPT_LACKING('j', "branch-filter"),
	OPT_LACKING('n', "no-samples"),
	OPT_LACKING('r', "realtime"),
	OPT_LACKING('S', "snapshot"),
	OPT_LACKING('s', "stat"),
	OPT_LACKING('W', "weight"),
	OPT_LACKING('z', "compression-level"),
	OPT_LACKING(0, "affinity"),
	OPT_LACKING(0, "aio"),
	OPT_LACKING(0, "all-cgroups"),
	OPT_LACKING(0, "all-kernel"),
	OPT_LACKING(0, "all-user"),
	OPT_LACKING(0, "aux-sample"),
	OPT_LACKING(0, "code-page-size"),
	OPT_LACKING(0, "control"),
	OPT_LACKING(0, "data-page-size"),
	OPT_LACKING(0, "debuginfod"),
	OPT_LACKING(0, "exclude-perf"),
	OPT_LACKING(0, "filter"),
	OPT_LACKING(0, "kcore"),
	OPT_LACKING(0, "kernel-callchains"),
	OPT_LACKING(0, "latency"),
	OPT_LACKING(0, "max-size"),
	OPT_LACKING(0, "mmap-flush"),
	OPT_LACKING(0, "namespaces"),
	OPT_LACKING(0, "no-buffering"),
	OPT_LACKING(0, "num-thread-synthesize"),
	OPT_LACKING(0, "off-cpu"),
	OPT_LACKING(0, "off-cpu-thresh"),
	OPT_LACKING(0, "overwrite"),
	OPT_LACKING(0, "per-thread"),
	OPT_LACKING(0, "phys-data"),
	OPT_LACKING(0, "proc-map-timeout"),
	OPT_LACKING(0, "running-time"),
	OPT_LACKING(0, "sample-mem-info"),
	OPT_LACKING(0, "setup-filter"),
	OPT_LACKING(0, "switch-max-files"),
	OPT_LACKING(0, "switch-output"),
	OPT_LACKING(0, "switch-output-event"),
	OPT_LACKING(0, "synth"),
	OPT_LACKING(0, "tail-synthesize"),
	OPT_LACKING(0, "threads"),
	OPT_LACKING(0, "timestamp-filename"),
	OPT_LACKING(0, "transaction"),
	OPT_LACKING(0, "user-callchains"),
	OPT_LACKING(0, "user-regs"),
	OPT_LACKING(0, "vmlinux"),
	OPT_LACKING(0, "timestamp-boundary"),
	OPT_END(),
};

static void record_args__exit(struct record_args *args)
{
	capture_config__exit(&args->recorder.capture);
}

/* As upstream does, write to a pipe when that is what standard output is. */
static struct error *choose_output(struct recorder_config *config)
{
	struct stat st;

	if (!config->output)
		config->output = !fstat(STDOUT_FILENO, &st) && S_ISFIFO(st.st_mode) ? "-" : DEFAULT_DATA_FILE;
	if (text__equals(config->output, "-") && isatty(STDOUT_FILENO))
		return error__hint(error__usage("a recording cannot go to a terminal"),
				   "Pipe it into another command, or name a file with -o.");
	return NULL;
}

static void warn_of_loss(const struct recorder_result *result, struct log *log)
{
	double share = 100.0 * (double)result->nr_lost / (double)(result->nr_lost + result->nr_samples);
	struct error *loss =
		error__new("lost %" PRIu64 " sample%s (%.2f%%): the rings of %zu KB overflowed",
			   result->nr_lost, text__plural(result->nr_lost), share, result->ring_size / KB);

	log__error(log, LOG_LEVEL_WARNING,
		   error__hint(loss, "Record with larger ones (-m %zuM), or take fewer samples (-F, -c).",
			       max(RING_GROWTH * result->ring_size / MB, 1)));
}

static void print_summary(const struct recorder_config *config, const struct recorder_result *result,
			  struct log *log)
{
	char *output __free = escape__dup(config->output);

	if (!result->has_recording || !log__shows(log, LOG_LEVEL_WARNING))
		return;
	fprintf(stderr, "[ perf record: Woken up %" PRIu64 " times to write data ]\n", result->nr_wakeups);
	if (result->nr_lost)
		warn_of_loss(result, log);
	if (result->fatal_signal && result->fatal_signal != SIGINT)
		log__warning(log, "%s: %s", config->capture.command[0], strsignal(result->fatal_signal));
	fprintf(stderr, "[ perf record: Captured and wrote %.3f MB %s (%" PRIu64 " samples) ]\n",
		(double)result->nr_bytes / MB, output, result->nr_samples);
}

static struct error *record(struct invocation *run, const char *name, struct args *words,
			    const string_vec *command_line, struct capture_extension *extension)
{
	struct record_args args __cleanup(record_args__exit) = {
		.recorder = { .command_line = command_line, .capture.extension = extension },
	};
	const struct command_syntax syntax = {
		.name = name,
		.usage = "[<options>] [[--] <command> [<args>]]",
		.options = options,
		.operands = OPERANDS_COMMAND,
	};
	struct recorder_result result;
	struct error *err;

	TRY(options__parse(&syntax, words, &args, run->out));
	log__set_verbosity(run->log, args.quiet, args.verbose);
	args.recorder.capture.command = words->argv;
	TRY(choose_output(&args.recorder));
	if (args.dry_run)
		return NULL;

	err = recorder__run(&args.recorder, run->log, &result);
	print_summary(&args.recorder, &result, run->log);
	run->exit_status = result.exit_status;
	if (result.fatal_signal && !err)
		signals__pass_on_death(result.fatal_signal);
	return err;
}

static struct error *record_with(struct invocation *run, const char *name, const char *const *preset,
				 struct capture_extension *extension)
{
	string_vec command_line __cleanup(string_vec__exit) = {};
	VEC(char *) words __cleanup(vec__exit) = {};

	for (; preset && *preset; preset++)
		vec__push(&words, (char *)*preset);
	for (int i = 0; i < run->args.argc; i++)
		vec__push(&words, run->args.argv[i]);

	vec__push(&command_line, path__of_program());
	vec__push(&command_line, xstrdup("record"));
	vec__for_each(word, &words)
		vec__push(&command_line, xstrdup(*word));

	vec__push(&words, NULL);
	return record(run, name, &(struct args){ (int)words.nr - 1, words.at }, &command_line, extension);
}

struct error *record__run(struct invocation *run, const char *name, const char *const *preset)
{
	return record_with(run, name, preset, NULL);
}

struct error *record__run_extended(struct invocation *run, const char *name,
				   struct capture_extension *extension)
{
	return record_with(run, name, NULL, extension);
}

struct error *cmd_record(struct invocation *run)
{
	return record_with(run, "perf record", NULL, NULL);
}
