// SPDX-License-Identifier: GPL-2.0
/* perf data convert: write a recording in another program's format. */
#include <unistd.h>

#include "builtin.h"
#include "lib/output-file.h"
#include "lib/text.h"
#include "util/convert/convert.h"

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
	OPT_TRISTATE(0, "merge-hybrid", convert.hist.merge_hybrid,
		     "count an event of several kinds of core as one (default)"),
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

static struct error *convert(struct session *session, const struct data_args *args, int chosen,
			     struct outbuf *standard_output)
{
	const struct output_file_config output = { .path = args->outputs[chosen],
						   .links = FOLLOW_UNPLANTED_LINKS,
						   .input = session->reader->path,
						   .refuses_old = !args->session.force,
						   .standard_output = standard_output };
	const struct export_format *format = formats[chosen];
	struct output_file file __output_file = {};
	u64 nr_samples;

	TRY(output_file__open(&file, &output));
	if (format->is_binary && isatty(file.out->fd))
		return error__hint(error__new("%s is not text", format->title),
				   "Name a file, or use a pipe.");

	session__add_decoded_events(session);
	TRY(session__convert(session, format, &args->convert, file.out, &nr_samples));
	TRY(output_file__commit(&file));
	if (file.path)
		log__warning(session->log, "wrote %" PRIu64 " sample%s to %s as %s (%.3f MB)", nr_samples,
			     text__plural(nr_samples), file.path, format->title,
			     (double)outbuf__position(file.out) / MB);
	return NULL;
}

struct error *cmd_data(struct invocation *run)
{
	struct data_args args __cleanup(data_args__exit) = { .session.symbols.cache = run->cache };
	struct session *session __cleanup(session__putp) = NULL;
	int format = 0;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	if (run->args.argc != 1 || !text__equals(run->args.argv[0], "convert"))
		return error__hint(error__usage("'perf data' has one subcommand, convert"),
				   "'perf data -h' lists its options.");
	TRY(choose_format(&args, &format));
	log__set_verbosity(run->log, args.quiet, args.verbose);
	TRY(session__open(&args.session, run->log, &session));
	TRY(convert(session, &args, format, run->out));
	return session__conclude(session);
}
