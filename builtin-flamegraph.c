// SPDX-License-Identifier: GPL-2.0
/* perf flamegraph: draw a recording, or record a command and draw that. */
#include "builtin-record.h"
#include "lib/text.h"
#include "util/data/format.h"
#include "util/data/runs.h"
#include "util/pages/flame-graph.h"
#include "util/pages/page.h"
#include "util/record/signals.h"

enum picture_format { FORMAT_HTML, FORMAT_SVG };

static const char *const format_names[] = { [FORMAT_HTML] = "html", [FORMAT_SVG] = "svg", NULL };

struct flamegraph_args {
	struct session_config session;
	struct hist_config hist;
	struct flame_style style;
	const char *output, *format_name, *baseline, *event;
	const char *frequency, *call_graph;
	int format;
	bool quiet;
	int verbose;
};

#define OPTION_STRUCT struct flamegraph_args
static const struct option options[] = {
	OPT_STRING('o', "output", output, "file", "write this .html or .svg file (default: flamegraph.html)"),
	OPT_STRING(0, "format", format_name, "html|svg", "the format, whatever the file is called"),
	OPT_STRING('e', "event", event, "event", "draw this event (default: the first that has samples)"),
	OPT_BOOL(0, "wall", hist.wall, "draw running and waiting as one wall-clock profile"),
	OPT_BOOL(0, "critical-path", hist.critical_path, "draw only the time that the end waited for"),
	OPT_BOOL(0, "wakers", hist.shows_wakers, "add to each wait who ended it, and that thread's stack"),
	OPT_TRISTATE(0, "merge-hybrid", hist.merge_hybrid,
		     "count an event of several kinds of core as one (default)"),
	OPT_STRING('b', "baseline", baseline, "file",
		   "colour each frame by its change since this recording, or folder of them"),
	OPT_BOOL(0, "inverted", style.inverted, "start from the sampled functions, and show their callers"),
	OPT_BOOL('T', "threads", style.by_thread, "keep the threads apart"),
	OPT_STRING(0, "title", style.title, "text", "the heading (default: the recorded command)"),
	OPT_TRISTATE(0, "inline", hist.inlines, "show inlined functions (default)"),
	OPT_OWN_CODE(hist.own_code),
	OPT_BOOL(0, "source", style.includes_sources,
		 "put the text of the sampled source lines into the page"),
	OPT_STRING(0, "prefix", style.annotate.prefix, "directory",
		   "look for source files under this directory"),
	OPT_U32(0, "prefix-strip", style.annotate.prefix_strip, "n",
		"drop the first n folders of source paths, for --prefix"),

	OPT_STRING('F', "freq", frequency, "hz", "sample the command at this frequency"),
	OPT_STRING(0, "call-graph", call_graph, "method", "record the command's stacks so (default: auto)"),

	OPT_LIST('d', "dsos", hist.filter.dsos, "names", "show only the samples in these objects"),
	OPT_INCLUDE(hist.filter, struct filter, filter_options),
	OPT_STRING(0, "symbol-filter", hist.symbol_filter, "text",
		   "show only the samples in symbols that contain this"),
	OPT_STRING('p', "parent", hist.parent, "regex",
		   "show only the samples below a function that matches"),
	OPT_BOOL('U', "hide-unresolved", hist.hide_unresolved, "drop samples and frames without a symbol"),
	OPT_INCLUDE(session, struct session_config, session_options),
	OPT_BOOL('q', "quiet", quiet, "print only errors"),
	OPT_COUNT('v', "verbose", verbose, "say more"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf flamegraph",
	.usage = "[<options>] [-i <file>]\n[<options>] [--] <command> [<args>]",
	.options = options,
	.operands = OPERANDS_COMMAND,
};

static void flamegraph_args__exit(struct flamegraph_args *args)
{
	filter__exit(&args->hist.filter);
}

static struct error *choose_output(struct flamegraph_args *args)
{
	if (args->format_name)
		TRY(option__choose(args->format_name, format_names, "format", &args->format));
	if (!args->output)
		args->output = args->format == FORMAT_SVG ? "flamegraph.svg" : "flamegraph.html";
	if (args->format_name || text__equals(args->output, "-") || text__ends_with(args->output, ".html"))
		return NULL;

	/* This also keeps `-o perf.data` from replacing a recording. */
	if (!text__ends_with(args->output, ".svg"))
		return error__hint(error__usage("'%s' ends in neither .html nor .svg", args->output),
				   "Choose another name, or give --format.");
	args->format = FORMAT_SVG;
	return NULL;
}

static struct error *parse_args(struct invocation *run, struct flamegraph_args *args)
{
	TRY(options__parse(&syntax, &run->args, args, run->out));
	log__set_verbosity(run->log, args->quiet, args->verbose);
	if (run->args.argc && args->session.input)
		return error__usage("give either a recording or a command, not both");
	if (!run->args.argc && (args->frequency || args->call_graph))
		return error__usage("--freq and --call-graph need a command to record");
	if (run->args.argc && args->output && text__equals(args->output, "-"))
		return error__hint(error__usage("the command's output would be mixed with the picture"),
				   "Name a file with -o.");
	if (run->args.argc && args->baseline && text__equals(args->baseline, DEFAULT_DATA_FILE))
		return error__hint(error__usage("the new recording would replace the baseline"),
				   "Rename " DEFAULT_DATA_FILE " first.");
	TRY(choose_output(args));
	if (args->style.includes_sources && (args->format == FORMAT_SVG || args->baseline))
		return error__usage("--source needs a page, of one version of the program");
	return NULL;
}

static struct error *record_command(struct invocation *run, struct flamegraph_args *args, int *fatal_signal)
{
	const struct record_choice choices[] = {
		{ "--output=", DEFAULT_DATA_FILE },
		{ "--call-graph=", args->call_graph ?: "auto" },
		{ "--event=", args->event },
		{ "--freq=", args->frequency },
		{ "--off-cpu", args->hist.wall ? "" : NULL },
		{ "--critical-path", args->hist.critical_path || args->hist.shows_wakers ? "" : NULL },
		{ "--sample-cpu", args->session.cpus ? "" : NULL },
		{ "--quiet", args->quiet ? "" : NULL },
		{},
	};

	args->session.input = DEFAULT_DATA_FILE;
	args->event = NULL;
	return record__run_chosen(run, syntax.name, choices, false, fatal_signal);
}

static void tell_what_is_left_out(const struct flame_samples *samples, u32 event_index,
				  struct session *session)
{
	const struct evsel *evsel = evlist__at(session->evlist, event_index);
	char *others __free = flame_samples__list_events(samples, event_index);

	if (!evsel__has_callers(evsel) && !evsel__has_lbr_stack(evsel))
		log__error(session->log, LOG_LEVEL_WARNING,
			   error__hint(error__new("%s has no stacks, so the graph is flat",
						  reader__name(session->reader)),
				       "Record with --call-graph auto."));
	if (others)
		log__error(session->log, LOG_LEVEL_WARNING,
			   error__hint(
				   error__new("drawing only %s", merge__name(&samples->profile.merge, evsel)),
				   "-e chooses another event: %s", others));
}

/* Damage does not keep the rest from being drawn: it goes to *damage. */
static struct error *add_recording(struct flame_graph *graph, const struct flamegraph_args *args,
				   const char *path, struct log *log, struct error **damage)
{
	struct session_config config = args->session;
	struct session *session __cleanup(session__putp) = NULL;
	struct flame_samples samples __cleanup(flame_samples__exit) = {};
	struct error *err;
	u32 event_index;

	config.input = path;
	TRY(session__open(&config, log, &session));
	session__add_decoded_events(session);
	TRY(flame_samples__collect(&samples, &args->hist, args->event, session));
	err = flame_samples__choose(&samples, args->event, &event_index);
	if (!err) {
		tell_what_is_left_out(&samples, event_index, session);
		if (!flame_graph__add(graph, &samples, event_index, page__subject(session->reader))
			     ->shown.nr_samples)
			err = error__new("the filters leave no samples");
	}
	*damage = error__first(*damage, session__conclude(session));
	return error__prefix(err, "%s", reader__name(session->reader));
}

static struct error *add_side(struct flame_graph *graph, const struct flamegraph_args *args, const char *path,
			      struct log *log, struct error **damage)
{
	string_vec runs __cleanup(string_vec__exit) = {};

	if (!path)
		return add_recording(graph, args, NULL, log, damage);
	TRY(runs__list(path, &runs, log));
	vec__for_each(run, &runs) {
		TRY(add_recording(graph, args, *run, log, damage));
		if (run > runs.at)
			TRY(error__prefix(flame_graph__join_run(graph), "%s", *run));
	}
	return NULL;
}

static struct error *draw(const struct flamegraph_args *args, struct output_file *file, struct log *log,
			  struct error **damage)
{
	struct flame_graph graph __cleanup(flame_graph__exit) = {};

	flame_graph__init(&graph, args->baseline);
	TRY(add_side(&graph, args, args->session.input, log, damage));
	if (args->baseline) {
		TRY(add_side(&graph, args, args->baseline, log, damage));
		if (!text__equals(graph.recordings.at[0].event, graph.recordings.at[1].event))
			log__warning(log, "comparing %s with a baseline of %s", graph.recordings.at[0].event,
				     graph.recordings.at[1].event);
	}

	if (args->format == FORMAT_SVG)
		flame_graph__write_svg(&graph, &args->style, file->out);
	else
		flame_graph__write_page(&graph, &args->style, log, file->out);
	return picture_file__commit(file, log);
}

struct error *cmd_flamegraph(struct invocation *run)
{
	struct flamegraph_args args __cleanup(flamegraph_args__exit) = {
		.hist = HIST_CONFIG_DEFAULTS,
		.session.symbols.cache = run->cache,
	};
	struct output_file file __cleanup(output_file__exit) = {};
	struct error *damage = NULL, *err;
	int fatal_signal = 0;

	TRY(parse_args(run, &args));
	TRY(picture_file__open(&file, args.output, args.session.input ?: DEFAULT_DATA_FILE, run->out));
	if (run->args.argc)
		TRY(record_command(run, &args, &fatal_signal));
	err = draw(&args, &file, run->log, &damage);
	err = error__first(error__first(damage, err), outbuf__flush(run->out));
	if (fatal_signal && !err)
		signals__pass_on_death(fatal_signal);
	return err;
}
