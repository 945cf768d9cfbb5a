// SPDX-License-Identifier: GPL-2.0
/* perf inject: rewrite a recording. */
#include <signal.h>

#include "builtin.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/inject/inject.h"

struct inject_args {
	struct session_config session;
	struct inject_config inject;
	bool list_hit, list_all, mmap_hit, mmap_all;
	bool quiet;
	int verbose;
};

#define OPTION_STRUCT struct inject_args
static const struct option options[] = {
	OPT_STRING('i', "input", session.input, "file", "read this recording (default: standard input)"),
	OPT_STRING('o', "output", inject.output, "file",
		   "write this file (default: standard output, as a pipe)"),
	OPT_BOOL('b', "build-ids", list_hit, "list the build ids of the objects that samples hit"),
	OPT_BOOL(0, "buildid-all", list_all, "list the build ids of all mapped objects"),
	OPT_BOOL('B', "mmap2-buildids", mmap_hit,
		 "keep only the mappings that samples hit, with build ids in them"),
	OPT_BOOL(0, "mmap2-buildid-all", mmap_all, "put build ids in all mappings"),
	OPT_LIST(0, "known-build-ids", inject.known_ids, "id path,...",
		 "use these build ids for these paths"),
	OPT_BOOL(0, "convert-callchain", inject.convert_callchain,
		 "replace stack dumps by unwound callchains"),
	OPT_BOOL('j', "jit", inject.jit, "turn the functions of jitdumps into ELF files, for other readers"),
	OPT_BOOL('s', "sched-stat", inject.merges_sched_stats,
		 "give each context switch the length of the wait that followed"),
	OPT_BOOL(0, "strip", inject.strip, "with --itrace, keep only the decoded samples"),
	OPT_BOOL('f', "force", session.force, "read a recording that another user owns"),
	OPT_BOOL('q', "quiet", quiet, "show no warnings"),
	OPT_COUNT('v', "verbose", verbose, "show each build id that is listed"),
	OPT_STRING('C', "cpu", session.cpus, "cpus", NULL), /* these two hide the session's, and are errors */
	OPT_STRING(0, "time", session.time, "ranges", NULL),
	OPT_LACKING(0, "aslr"),
	OPT_LACKING(0, "guest-data"),
	OPT_LACKING(0, "guestmount"),
	OPT_LACKING(0, "vm-time-correlation"),
	OPT_INCLUDE(session, struct session_config, session_options),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf inject",
	.usage = "[<options>]",
	.options = options,
	.operands = OPERANDS_NONE,
};

static void inject_args__exit(struct inject_args *args)
{
	string_vec__exit(&args->inject.known_ids);
}

static struct error *inject_args__check(struct inject_args *args)
{
	struct inject_config *config = &args->inject;
	struct stat st;

	if (args->session.time || args->session.cpus)
		return error__usage("inject keeps every sample: --time and --cpu do not apply");
	if (args->session.max_stack && !config->convert_callchain)
		return error__usage("--max-stack needs --convert-callchain");

	config->output = config->output ?: "-";
	config->mmap_ids = args->mmap_all ? INJECT_ALL : args->mmap_hit ? INJECT_HIT : INJECT_NONE;
	config->list_ids = args->list_all ? INJECT_ALL : args->list_hit ? INJECT_HIT : INJECT_NONE;
	if (config->known_ids.nr && !config->mmap_ids && !config->list_ids)
		config->list_ids = INJECT_HIT;

	if (!args->session.input && !fstat(STDIN_FILENO, &st) &&
	    (S_ISREG(st.st_mode) || S_ISSOCK(st.st_mode)))
		args->session.input = "-";
	return NULL;
}

static void do_nothing(int number __maybe_unused)
{
}

/*
 * Ctrl-C on 'perf record -o - | perf inject' is meant for the recorder, whose last records are yet to come.
 */
static void outlast_first_interrupt(void)
{
	struct sigaction once = { .sa_handler = do_nothing, .sa_flags = SA_RESETHAND | SA_RESTART };

	sigaction(SIGINT, &once, NULL);
}

struct error *cmd_inject(struct invocation *run)
{
	struct inject_args args __cleanup(inject_args__exit) = { .session.symbols.cache = run->cache };
	struct session *session __cleanup(session__putp) = NULL;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	TRY(inject_args__check(&args));
	log__set_verbosity(run->log, args.quiet, args.verbose);

	TRY(session__open(&args.session, run->log, &session));
	if (session->reader->is_pipe && !session->reader->size)
		outlast_first_interrupt();
	signal(SIGXFSZ, SIG_IGN);

	TRY(inject__run(&args.inject, session));
	return error__hint(session__conclude(session), "All that could be read is in %s.",
			   text__equals(args.inject.output, "-") ? "the output" : args.inject.output);
}
