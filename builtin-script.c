// SPDX-License-Identifier: GPL-2.0
/* perf script: print each sample of a recording. */
#include "builtin.h"
#include "lib/text.h"
#include "util/ui/dump/dump.h"
#include "util/ui/script/script.h"

struct script_args {
	struct session_config session;
	struct script_config script;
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

#define OPTION_STRUCT struct script_args
static const struct option options[] = {
	OPT_INCLUDE(session, struct session_config, session_options),
	OPT_INCLUDE(script, struct script_config, script_options),
	OPT_CALLBACK_FLAG(0, "call-trace", session, "print the calls in a hardware trace, indented",
			  option__call_trace),
	OPT_CALLBACK_FLAG(0, "call-ret-trace", session, "print its calls and returns",
			  option__call_ret_trace),
	OPT_CALLBACK_ATTACHED(0, "insn-trace", session, "raw|disasm", "print each of its instructions",
			      option__insn_trace),
	OPT_BOOL('a', "all-cpus", all_cpus, "print the samples of every CPU (default)"),
	OPT_CALLBACK_FLAG(0, "merge-callchains", script,
			  "join deferred user stacks to their samples (always done)",
			  option__merge_callchains),
	OPT_BOOL(0, "header", header, "print the recording's header first"),
	OPT_BOOL(0, "header-only", header_only, "print only the header"),
	OPT_BOOL('I', "show-info", full_header, "include the machine's topology in the header"),
	OPT_BOOL('D', "dump-raw-trace", dump, "dump every record, with its bytes"),
	OPT_BOOL('q', "quiet", quiet, "print no warnings"),
	OPT_COUNT('v', "verbose", verbose, "say where symbols come from"),

	OPT_LACKING('d', "debug-mode"),
	OPT_LACKING('g', "gen-script"),
	OPT_LACKING('l', "list"),
	OPT_LACKING('s', "script"),
	OPT_LACKING(0, "addr2line"),
	OPT_LACKING(0, "dlarg"),
	OPT_LACKING(0, "dlfilter"),
	OPT_LACKING(0, "dump-unsorted-raw-trace"),
	OPT_LACKING(0, "guest-code"),
	OPT_LACKING(0, "guestkallsyms"),
	OPT_LACKING(0, "guestmodules"),
	OPT_LACKING(0, "guestmount"),
	OPT_LACKING(0, "guestvmlinux"),
	OPT_LACKING(0, "list-dlfilters"),
	OPT_LACKING(0, "max-blocks"),
	OPT_LACKING(0, "show-kernel-path"),
	OPT_LACKING(0, "stitch-lbr"),
	OPT_LACKING(0, "xed"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf script",
	.usage = "[<options>]",
	.options = options,
	.operands = OPERANDS_COMMAND,
};

static void script_args__exit(struct script_args *args)
{
	script_config__exit(&args->script);
}

/* Upstream's best-known scripts have commands of their own here. */
static struct error *refuse_script(struct args words)
{
	static const struct {
		const char *script, *command;
	} substitutes[] = {
		{ "flamegraph", "perf flamegraph" },
		{ "stackcollapse", "perf data convert --to-folded FILE" },
		{ "gecko", "perf data convert --to-firefox FILE" },
		{ "syscall-counts", "perf trace -s" },
		{ "failed-syscalls", "perf trace --failure" },
	};
	bool has_verb = words.argc > 1 &&
			(text__equals(words.argv[0], "report") || text__equals(words.argv[0], "record"));
	const char *name = words.argv[has_verb];
	struct error *err = error__usage("cannot run '%s': scripts are not supported", name);

	array__for_each(known, substitutes) {
		if (text__starts_with(name, known->script))
			return error__hint(err, "'%s' does its job.", known->command);
	}
	if (strchr(name, ','))
		return error__hint(err, "Fields are chosen with -F; -f is --force.");
	return error__hint(err, "To read a recording, name it with -i.");
}

struct error *cmd_script(struct invocation *run)
{
	struct script_args args __cleanup(script_args__exit) = { .session.symbols.cache = run->cache };
	struct session *session __cleanup(session__putp) = NULL;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	if (run->args.argc)
		return refuse_script(run->args);
	log__set_verbosity(run->log, args.quiet, args.verbose);
	if (!args.session.itrace.kinds)
		args.session.itrace.kinds =
			ITRACE_CALLS | ITRACE_ERRORS | ITRACE_POWER | ITRACE_PTWRITES | ITRACE_TRANSACTIONS;
	TRY(session__open(&args.session, run->log, &session));

	/* A pager that waits for a key would stall the recorder at the other end of a pipe. */
	if (session->reader->size)
		invocation__page(run);
	if (args.header || args.header_only)
		header__print(session->reader, args.full_header, run->out);
	if (!args.header_only)
		TRY(args.dump ? session__dump(session, run->out) :
				script__run(&args.script, session, run->out));
	return session__conclude(session);
}
