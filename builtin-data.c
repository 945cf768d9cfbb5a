// SPDX-License-Identifier: GPL-2.0
/* perf data convert: write a recording in another program's format. */
#include <errno.h>
#include <fcntl.h>

#include "builtin.h"
#include "lib/draft.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/export/convert/convert.h"

enum { TO_FOLDED, TO_PPROF, TO_FIREFOX, TO_TRACE, TO_JSON, NR_FORMATS };

static const struct export_format *const formats[NR_FORMATS] = {
	[TO_FOLDED] = &folded_format, [TO_PPROF] = &pprof_format, [TO_FIREFOX] = &firefox_format,
	[TO_TRACE] = &trace_format,   [TO_JSON] = &json_format,
};

struct data_args {
	struct session_config session;
	struct convert_config convert;
	const char *outputs[NR_FORMATS];
	bool quiet;
	int verbose;
};

#define OPTION_STRUCT struct data_args
static const struct option options[] = {
	OPT_STRING(0, "to-folded", outputs[TO_FOLDED], "file", "write folded stacks, for flamegraph.pl"),
	OPT_STRING(0, "to-pprof", outputs[TO_PPROF], "file", "write a pprof profile"),
	OPT_STRING(0, "to-firefox", outputs[TO_FIREFOX], "file", "write a profile for the Firefox Profiler"),
	OPT_STRING(0, "to-trace", outputs[TO_TRACE], "file", "write trace events, for Perfetto"),
	OPT_STRING(0, "to-json", outputs[TO_JSON], "file", "write every sample as JSON"),
	OPT_BOOL('f', "force", session.force, "replace an existing file, and read another user's recording"),
	OPT_STRING('e', "event", convert.event, "name", "convert this event's samples"),
	OPT_BOOL(0, "wall", convert.hist.wall, "merge running and waiting into wall-clock time"),
	OPT_BOOL(0, "merge-hybrid", convert.hist.merge_hybrid, "merge an event of several kinds of core"),
	OPT_TRISTATE(0, "inline", convert.hist.inlines, "spell inlined functions out (default)"),
	OPT_INCLUDE(session, struct session_config, session_options),
	OPT_INCLUDE(convert.hist.filter, struct filter, filter_options),
	OPT_BOOL('q', "quiet", quiet, "print no warnings and no summary"),
	OPT_COUNT('v', "verbose", verbose, "say where symbols come from"),
	OPT_LACKING(0, "all"),
	OPT_LACKING(0, "to-ctf"),
	OPT_LACKING(0, "tod"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf data",
	.usage = "convert [<options>] --to-<format> <file>",
	.options = options,
	.operands = OPERANDS_MIXED,
};

static void data_args__exit(struct data_args *args)
{
	filter__exit(&args->convert.hist.filter);
}

static struct error *choose_format(const struct data_args *args, int *chosen)
{
	int nr_chosen = 0;

	for (int format = 0; format < NR_FORMATS; format++) {
		if (args->outputs[format] && !nr_chosen++)
			*chosen = format;
	}
	if (nr_chosen == 1)
		return NULL;
	return error__hint(
		error__usage(nr_chosen ? "give only one format" : "no format is given"),
		"The options are --to-folded, --to-pprof, --to-firefox, --to-trace and --to-json.");
}

static struct error *check_output(const char *path, const struct session *session, bool *is_special)
{
	struct stat output, input;

	if (stat(path, &output))
		return NULL;
	*is_special = !S_ISREG(output.st_mode);
	if (!stat(session->reader->path, &input) && input.st_dev == output.st_dev &&
	    input.st_ino == output.st_ino)
		return error__new("%s is the recording itself", path);
	if (!*is_special && !session->config->force)
		return error__hint(error__new("%s exists", path), "--force replaces it.");
	return NULL;
}

static struct error *convert_to_file(struct session *session, const struct data_args *args, int format)
{
	const char *path = args->outputs[format];
	struct outbuf out __outbuf = {};
	struct draft draft __draft = {};
	int special __close = -1;
	bool is_special = false;
	u64 nr_samples;

	TRY(check_output(path, session, &is_special));
	if (!is_special)
		TRY(draft__open(&draft, path));
	else if ((special = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY)) < 0)
		return error__from_errno(errno, "cannot write %s", path);

	outbuf__init_fd(&out, is_special ? special : draft.fd);
	TRY(session__convert(session, formats[format], &args->convert, &out, &nr_samples));
	if (!is_special)
		TRY(draft__commit(&draft));
	log__warning(session->log, "wrote %" PRIu64 " sample%s to %s as %s (%.3f MB)", nr_samples,
		     text__plural(nr_samples), path, formats[format]->title,
		     (double)outbuf__position(&out) / MB);
	return NULL;
}

struct error *cmd_data(struct invocation *run)
{
	struct data_args args __cleanup(data_args__exit) = {};
	struct session *session __cleanup(session__putp) = NULL;
	u64 nr_samples;
	int format = 0;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	if (run->args.argc != 1 || !text__equals(run->args.argv[0], "convert"))
		return error__hint(error__usage("'perf data' has one subcommand, convert"),
				   "'perf data -h' lists its options.");
	TRY(choose_format(&args, &format));
	log__set_verbosity(run->log, args.quiet, args.verbose);
	TRY(session__open(&args.session, run->log, &session));

	if (!text__equals(args.outputs[format], "-"))
		TRY(convert_to_file(session, &args, format));
	else if (formats[format]->is_binary && isatty(STDOUT_FILENO))
		return error__hint(error__new("%s is not text", formats[format]->title),
				   "Name a file, or use a pipe.");
	else
		TRY(session__convert(session, formats[format], &args.convert, run->out, &nr_samples));
	return session__conclude(session);
}
