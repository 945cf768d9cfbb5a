// SPDX-License-Identifier: GPL-2.0
/* perf diff: compare the profiles of recordings with that of the first. */
#include <errno.h>
#include <unistd.h>

#include "builtin.h"
#include "lib/text.h"
#include "util/ui/diff.h"
#include "util/ui/table.h"

#define EARLIER_RECORDING "perf.data.old"
#define DEFAULT_KEYS "dso,symbol"

struct diff_args {
	struct session_config session;
	struct hist_config hist;
	struct diff_method method;
	struct diff_layout layout;
	const char *times;
	u32 order;
	enum tristate noise;
	bool baseline_only;
	bool loads_modules;
	int verbose;

	string_vec paths;
	string_vec time_ranges; /* one for all the files, or one for each */
};

#define OPTION_STRUCT struct diff_args
static const struct option options[] = {
	OPT_CALLBACK('c', "compute", method, "method", "delta-abs (default), delta, ratio or wdiff:W1,W2",
		     option__diff_method),
	OPT_STRING('s', "sort", hist.sort, "key[,key...]",
		   "match entries by these (default: " DEFAULT_KEYS ")"),
	OPT_U32('o', "order", order, "n",
		"sort by the result of this file, or 0 for the baseline (default: 1)"),
	OPT_BOOL('b', "baseline-only", baseline_only, "show only the entries that the baseline has"),
	OPT_TRISTATE(0, "merge-hybrid", hist.merge_hybrid,
		     "count an event of several kinds of core as one (default)"),
	OPT_BOOL('p', "period", layout.shows_periods, "show the periods too"),
	OPT_BOOL('F', "formula", layout.shows_formulas, "show how each result comes about"),
	OPT_TRISTATE(0, "noise", noise, "mark results that are within sampling noise (default, unless -t)"),
	OPT_CALLBACK('t', "field-separator", layout.separator, "text", "put this between the columns",
		     option__separator),
	OPT_BOOL('m', "modules", loads_modules, "name the code of the kernel's modules (always done)"),
	OPT_COUNT('v', "verbose", verbose, "list the files, and say more"),
	OPT_BOOL('q', "quiet", layout.quiet, "leave out the headings and the warnings"),

	OPT_LIST('C', "comms", hist.filter.comms, "names", "show only the samples of these commands"),
	OPT_LIST('d', "dsos", hist.filter.dsos, "names", "show only the samples in these objects"),
	OPT_INCLUDE(hist.filter, struct filter, filter_options),
	OPT_CALLBACK(0, "percentage", hist.relative, "relative|absolute",
		     "whether hidden samples count in the totals (default: absolute)", option__percentage),
	OPT_STRING(0, "time", times, "ranges[:ranges...]",
		   "use only the samples in these times, file by file"),
	OPT_STRING(0, "cpu", session.cpus, "cpus", "use only the samples from these CPUs"),
	OPT_BOOL('f', "force", session.force, "read recordings that another user owns"),
	OPT_INCLUDE(session.symbols, struct symbol_config, symbol_options),

	SETTING("diff.order", "order"),
	SETTING("diff.compute", "compute"),
	SETTING("hist.percentage", "percentage"),

	OPT_LACKING('D', "dump-raw-trace"),
	OPT_LACKING(0, "cycles-hist"),
	OPT_LACKING(0, "stream"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf diff",
	.usage = "[<options>] [[<baseline>] <recording>...]",
	.options = options,
	.operands = OPERANDS_MIXED,
};

static void diff_args__exit(struct diff_args *args)
{
	filter__exit(&args->hist.filter);
	string_vec__exit(&args->paths);
	string_vec__exit(&args->time_ranges);
}

static struct error *parse_args(struct invocation *run, struct diff_args *args)
{
	TRY(invocation__configure(run, &syntax, args));
	TRY(options__parse(&syntax, &run->args, args, run->out));
	if (run->args.argc < 2)
		vec__push(&args->paths, xstrdup(EARLIER_RECORDING));
	if (!run->args.argc)
		vec__push(&args->paths, xstrdup("perf.data"));
	while (run->args.argc)
		vec__push(&args->paths, xstrdup(args__shift(&run->args)));

	if (args->order >= args->paths.nr)
		return error__usage("cannot sort by file %u: the files count from 0 to %zu", args->order,
				    args->paths.nr - 1);
	text__split(args->times ?: "", ":", &args->time_ranges);
	if (args->times && args->time_ranges.nr != 1 && args->time_ranges.nr != args->paths.nr)
		return error__hint(error__usage("--time has %zu parts for %zu files", args->time_ranges.nr,
						args->paths.nr),
				   "Give one for all of them, or one for each with colons between.");

	if (text__equals(args->paths.at[0], EARLIER_RECORDING) && access(EARLIER_RECORDING, F_OK))
		return error__hint(
			error__from_errno(errno, "cannot open " EARLIER_RECORDING),
			"Name two recordings, or record twice: 'perf record' keeps the earlier one by that name.");

	args->hist.default_keys = DEFAULT_KEYS;
	args->hist.branches = TRISTATE_OFF;
	args->hist.shows_one_event = true;
	args->hist.children = TRISTATE_OFF;
	args->hist.call_graph.style = CALL_STYLE_NONE;
	args->layout.marks_noise = tristate__or(args->noise, !args->layout.separator);
	args->layout.paths = args->verbose || args->paths.nr > 2 ? args->paths.at : NULL;
	log__set_verbosity(run->log, args->layout.quiet, args->verbose);
	return NULL;
}

/* What can be read of a damaged file is compared, and `damage` is for afterwards. */
static struct error *add_file(struct diff *diff, const struct diff_args *args, size_t file, struct log *log,
			      struct error **damage)
{
	struct session_config config = args->session;
	struct session *session __cleanup(session__putp) = NULL;
	struct profile profile __cleanup(profile__exit) = {};
	struct error *err;

	config.input = args->paths.at[file];
	if (args->times)
		config.time = args->time_ranges.at[args->time_ranges.nr > 1 ? file : 0];

	TRY(session__open(&config, log, &session));
	TRY(profile__open(&profile, &args->hist, session));
	TRY(session__run(session, &profile.tool));
	err = diff__add(diff, &profile, config.input, log);
	*damage = error__first(*damage, session__conclude(session));
	return err;
}

struct error *cmd_diff(struct invocation *run)
{
	struct diff_args args __cleanup(diff_args__exit) = {
		.hist = HIST_CONFIG_DEFAULTS,
		.order = 1,
		.session.symbols.cache = run->cache,
	};
	struct error *damage __cleanup(error__deletep) = NULL;
	struct diff diff __cleanup(diff__exit) = {};

	TRY(parse_args(run, &args));
	diff.method = args.method;
	diff.nr_files = args.paths.nr;
	for (size_t file = 0; file < args.paths.nr; file++)
		TRY(add_file(&diff, &args, file, run->log, &damage));

	diff__sort(&diff, args.order, args.baseline_only);
	invocation__page(run);
	diff__print(&diff, &args.layout, run->out);
	return take(damage);
}
