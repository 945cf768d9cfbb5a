// SPDX-License-Identifier: GPL-2.0
/* perf archive: pack the objects that a recording needs, or unpack them on another machine. */
#include "builtin.h"
#include "lib/escape.h"
#include "lib/text.h"
#include "util/archive/archive.h"

struct archive_args {
	struct session_config session;
	struct archive_config archive;
	bool unpack;
	int verbose;
};

#define OPTION_STRUCT struct archive_args
static const struct option options[] = {
	OPT_BOOL(0, "all", archive.with_recording, "pack the recording too"),
	OPT_BOOL(0, "unpack", unpack, "unpack an archive into the build-id cache"),
	OPT_STRING(0, "exclude-buildids", archive.excluded, "file",
		   "leave out the build ids that this file lists"),
	OPT_STRING(0, "symfs", session.symbols.symfs, "directory",
		   "look for the recording's files under this directory"),
	OPT_BOOL('f', "force", session.force, "read a recording that another user owns"),
	OPT_COUNT('v', "verbose", verbose, "also name the kernel modules that are left out"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf archive",
	.usage = "[--all] [<options>] [<recording>]\n--unpack [<archive>]",
	.options = options,
	.operands = OPERANDS_MIXED,
};

static struct error *pack(struct archive_args *args, const char *recording, struct invocation *run)
{
	struct archive_result result __cleanup(archive_result__exit) = {};
	struct session *session __cleanup(session__putp) = NULL;

	args->session.input = recording ?: DEFAULT_DATA_FILE;
	if (text__equals(args->session.input, "-"))
		return error__usage(
			"an archive is named after its recording, which therefore cannot be standard input");
	TRY(session__open(&args->session, run->log, &session));
	TRY(archive__pack(&args->archive, session, &result));

	outbuf__printf(run->out, "Packed %s%zu object%s into ",
		       args->archive.with_recording ? "the recording and " : "", result.nr_objects,
		       text__plural(result.nr_objects));
	outbuf__escaped(run->out, result.path);
	outbuf__puts(run->out, ".\nOn the other machine, run: perf archive --unpack\n");
	return session__conclude(session);
}

static struct error *unpack(const char *archive, struct invocation *run)
{
	struct archive_result result __cleanup(archive_result__exit) = {};

	TRY(archive__unpack(run->cache, archive, run->log, &result));
	outbuf__printf(run->out, "Unpacked %zu object%s into the build-id cache.\n", result.nr_objects,
		       text__plural(result.nr_objects));
	vec__for_each(name, &result.recordings) {
		outbuf__puts(run->out, "Unpacked the recording ");
		outbuf__escaped(run->out, *name);
		outbuf__puts(run->out, ".\n");
	}
	return NULL;
}

struct error *cmd_archive(struct invocation *run)
{
	struct archive_args args = { .archive.cache = run->cache, .session.symbols.cache = run->cache };

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	log__set_verbosity(run->log, false, args.verbose);
	if (run->args.argc > 1)
		return error__usage("name one file, not %d", run->args.argc);
	if (args.unpack &&
	    (args.archive.with_recording || args.archive.excluded || args.session.symbols.symfs))
		return error__usage("--unpack cannot be combined with the options for packing");
	return args.unpack ? unpack(args__shift(&run->args), run) : pack(&args, args__shift(&run->args), run);
}
