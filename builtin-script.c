// SPDX-License-Identifier: GPL-2.0
/* perf script: print each sample of a recording, or hand it to a script. */
#include "builtin.h"
#include "lib/output-file.h"
#include "lib/text.h"
#include "util/scripting/catalog.h"
#include "util/scripting/scripting.h"
#include "util/ui/dump/dump.h"

#define DEFAULT_ITRACE_KINDS \
	(ITRACE_CALLS | ITRACE_ERRORS | ITRACE_POWER | ITRACE_PTWRITES | ITRACE_TRANSACTIONS)

struct script_args {
	struct session_config session;
	struct script_config script;
	struct dlfilter_config dlfilter;
	const char *script_name, *starter;
	bool lists_scripts, lists_dlfilters;
	bool header, header_only, full_header, dump, quiet, all_cpus;
	int verbose;
};

/* Each view of a trace is a choice of events and fields, which later options may change. */
static struct error *script_args__view(struct script_args *args, const char *letters, const char *fields)
{
	args->script.nanoseconds = true;
	TRY(option__itrace(&args->session.itrace, letters, false));
	return option__fields(&args->script.fields, fields, false);
}

static struct error *option__call_trace(void *session, const char *arg __maybe_unused, bool negated)
{
	return negated ? NULL :
			 script_args__view(container_of(session, struct script_args, session), "cewp",
					   "-ip,-addr,-event,-period,+callindent");
}

static struct error *option__call_ret_trace(void *session, const char *arg __maybe_unused, bool negated)
{
	return negated ? NULL :
			 script_args__view(container_of(session, struct script_args, session), "crewp",
					   "-ip,-addr,-event,-period,+callindent,+flags");
}

static struct error *option__insn_trace(void *session, const char *arg, bool negated)
{
	static const char *const forms[] = { "raw", "disasm", NULL };
	int is_disassembled;

	if (negated)
		return NULL;
	TRY(option__choose(arg ?: "raw", forms, "form", &is_disassembled));
	return script_args__view(container_of(session, struct script_args, session), "i0ns",
				 is_disassembled ? "-event,-period,+disasm" : "-event,-period,+insn");
}

static struct error *option__merge_callchains(void *field __maybe_unused, const char *arg __maybe_unused,
					      bool negated)
{
	return negated ? error__hint(error__new("deferred callchains are always merged"),
				     "-D shows their records.") :
			 NULL;
}

/* Unlike a list's, such an argument may have commas. */
static struct error *option__dlarg(void *arguments, const char *arg, bool negated __maybe_unused)
{
	vec__push((string_vec *)arguments, xstrdup(arg));
	return NULL;
}

#define OPTION_STRUCT struct script_args
static const struct option options[] = {
	OPT_INCLUDE(session, struct session_config, session_options),
	OPT_INCLUDE(script, struct script_config, script_options),
	OPT_STRING('s', "script", script_name, "file", "hand the samples to this Python script"),
	OPT_STRING('g', "gen-script", starter, "python|file",
		   "write a script to start from, for the recording's events"),
	OPT_BOOL('l', "list", lists_scripts, "list the scripts that 'record' and 'report' can run"),
	OPT_STRING(0, "dlfilter", dlfilter.file, "file", "filter the samples with this shared object"),
	OPT_CALLBACK(0, "dlarg", dlfilter.arguments, "argument", "pass this to the filter; may be repeated",
		     option__dlarg),
	OPT_BOOL(0, "list-dlfilters", lists_dlfilters, "list the filters; with -v, in detail"),
	OPT_CALLBACK_FLAG(0, "call-trace", session, "print the calls in a hardware trace, indented",
			  option__call_trace),
	OPT_CALLBACK_FLAG(0, "call-ret-trace", session, "print its calls and returns",
			  option__call_ret_trace),
	OPT_CALLBACK_ATTACHED(0, "insn-trace", session, "raw|disasm", "print each of its instructions",
			      option__insn_trace),
	OPT_BOOL('a', "all-cpus", all_cpus, "record every CPU for a script, even with a command"),
	OPT_CALLBACK_FLAG(0, "merge-callchains", script,
			  "join deferred user stacks to their samples (always done)",
			  option__merge_callchains),
	OPT_BOOL(0, "header", header, "print the recording's header first"),
	OPT_BOOL(0, "header-only", header_only, "print only the header"),
	OPT_BOOL('I', "show-info", full_header, "include the machine's topology in the header"),
	OPT_BOOL('D', "dump-raw-trace", dump, "dump every record, with its bytes"),
	OPT_BOOL(0, "dump-unsorted-raw-trace", session.keeps_file_order,
		 "the same, in the order of the file"),
	OPT_BOOL('q', "quiet", quiet, "print no warnings"),
	OPT_COUNT('v', "verbose", verbose, "say where symbols come from"),
	OPT_MOOT(0, "addr2line", "path", "no effect: perf reads DWARF itself"),

	OPT_LACKING(0, "guest-code"),
	OPT_LACKING(0, "guestkallsyms"),
	OPT_LACKING(0, "guestmodules"),
	OPT_LACKING(0, "guestmount"),
	OPT_LACKING(0, "guestvmlinux"),
	OPT_LACKING(0, "show-kernel-path"),
	OPT_LACKING(0, "xed"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf script",
	.usage = "[<options>]\n"
		 "[<options>] -s <file> [--] [<script-args>]\n"
		 "[<options>] record <script> [<record-options>] [<command>]\n"
		 "[<options>] report <script> [<script-args>]\n"
		 "[<options>] <script> [<script-args>] [<record-options>] [<command>]",
	.options = options,
	.operands = OPERANDS_COMMAND,
};

static void script_args__exit(struct script_args *args)
{
	script_config__exit(&args->script);
	string_vec__exit(&args->dlfilter.arguments);
}

static struct error *write_starter(const char *language, const struct session *session, struct log *log)
{
	struct output_file_config config = { .mode = DEFFILEMODE,
					     .keeps_old = true,
					     .input = session->reader->path };
	struct output_file file __output_file = {};

	TRY(script_file__for_starter(language, &config.path));
	TRY(output_file__open(&file, &config));
	starter_script__write(session->evlist, file.out);
	TRY(output_file__commit(&file));
	log__warning(log, "generated Python script: %s", config.path);
	return NULL;
}

/* `path` is that of the Python script, or NULL. */
static struct error *run_with_hooks(struct invocation *run, struct script_args *args, const char *path,
				    struct session *session)
{
	struct itrace *itrace = &args->session.itrace;
	struct script_host host = { session, &args->script, itrace, run->config, run->out };
	struct dlfilter *dlfilter __cleanup(dlfilter__deletep) = NULL;
	struct interpreter *python __cleanup(interpreter__deletep) = NULL;
	struct script_hooks hooks = {};
	struct error *err = NULL;

	if (path)
		err = interpreter__attach(path, run->args, &host, &hooks, &python);
	if (args->dlfilter.file && !err) {
		outbuf__share_stream(run->out, stdout);
		err = dlfilter__attach(&args->dlfilter, &host, &hooks, &dlfilter);
	}
	itrace->kinds = itrace->kinds ?: DEFAULT_ITRACE_KINDS;
	err = err ?: script__run(&args->script, &hooks, session, run->out);
	return error__first(interpreter__finish(python, err, &run->exit_status), dlfilter__stop(dlfilter));
}

static bool print_listing(const struct script_args *args, struct outbuf *out)
{
	if (args->lists_scripts)
		named_scripts__list(out);
	else if (args->lists_dlfilters)
		dlfilters__list(args->verbose, out);
	else if (args->script_name && text__equals(args->script_name, "lang"))
		script_languages__list(out);
	else
		return false;
	return true;
}

/* `typed` has the words as they were before the options were taken from them. */
static struct error *run_named_script(struct invocation *run, const struct script_args *args,
				      struct args typed)
{
	struct named_script_config config = { .options.argv = typed.argv,
					      .has_input = args->session.input,
					      .all_cpus = args->all_cpus };

	for (int i = 0; i < typed.argc - run->args.argc; i++) {
		char *word = typed.argv[i];

		if (!text__equals(word, "-a") && !text__equals(word, "--all-cpus") &&
		    !text__equals(word, "--"))
			config.options.argv[config.options.argc++] = word;
	}
	return named_script__run(&config, run->args, &run->exit_status);
}

struct error *cmd_script(struct invocation *run)
{
	struct script_args args __cleanup(script_args__exit) = { .session.symbols.cache = run->cache };
	struct session *session __cleanup(session__putp) = NULL;
	char **words __free = xmemdup(run->args.argv, (run->args.argc + 1) * sizeof(*words));
	struct args typed = { run->args.argc, words };
	char *path __free = NULL;
	bool dumps;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	log__set_verbosity(run->log, args.quiet, args.verbose);
	if (print_listing(&args, run->out))
		return NULL;
	if (!args.script_name && run->args.argc && text__ends_with(run->args.argv[0], ".py"))
		args.script_name = args__shift(&run->args);
	if (args.script_name)
		TRY(script_file__find(args.script_name, &path));
	else if (run->args.argc)
		return run_named_script(run, &args, typed);
	if (args.dlfilter.arguments.nr && !args.dlfilter.file)
		return error__usage("--dlarg needs --dlfilter");
	dumps = args.dump || args.session.keeps_file_order;
	if (dumps && (path || args.dlfilter.file))
		return error__usage("a dump runs no script and no filter");

	/* A script may still choose, unless --itrace has. */
	if (!args.session.itrace.kinds && (!path || args.session.itrace.decodes != TRISTATE_UNSET))
		args.session.itrace.kinds = DEFAULT_ITRACE_KINDS;
	TRY(session__open(&args.session, run->log, &session));
	if (args.starter)
		return write_starter(args.starter, session, run->log);

	/* A pager that waits for a key would stall the recorder at the other end of a pipe. */
	if (session->reader->size && !path)
		invocation__page(run);
	if (args.header || args.header_only)
		header__print(session->reader, args.full_header, run->out);
	if (!args.header_only)
		TRY(dumps ? session__dump(session, run->out) : run_with_hooks(run, &args, path, session));
	return session__conclude(session);
}
