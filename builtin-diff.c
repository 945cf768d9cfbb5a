// SPDX-License-Identifier: GPL-2.0
/* perf diff: compare the profiles of recordings with that of the first, or the costs of two sets of runs. */
#include <errno.h>
#include <unistd.h>

#include "builtin-record.h"
#include "lib/text.h"
#include "util/data/runs.h"
#include "util/record/signals.h"
#include "util/record/turns.h"
#include "util/ui/blocks.h"
#include "util/ui/costs.h"
#include "util/ui/diff.h"
#include "util/ui/dump/dump.h"
#include "util/ui/table.h"

#define EARLIER_RECORDING "perf.data.old"
#define DEFAULT_KEYS "dso,symbol"
#define DEFAULT_NR_COSTS 15
#define NO_LIMIT (-1.0)
#define MAX_LOST_PERCENT 1

/* Under --gate, an error must not pass for a regression. */
#define EXIT_STATUS_WORSE 1
#define EXIT_STATUS_NO_ANSWER 2

struct diff_args {
	struct session_config session;
	struct hist_config hist;
	struct diff_method method;
	struct diff_layout layout;
	struct cost_config costs;
	struct turns turns;
	const char *times, *event, *frequency;
	double percent_limit;
	bool json, dumps;
	u32 order;
	enum tristate noise;
	bool baseline_only;
	bool loads_modules;
	int verbose;

	struct invocation *run;
	bool compares_costs;
	struct block_diff *blocks; /* for -c cycles, which takes the profiles instead */
	string_vec paths;
	string_vec time_ranges; /* one for all the files, or one for each */
};

static struct error *parse_gate(void *field, const char *arg, bool negated __maybe_unused)
{
	char *number __free = xstrndup(arg, strlen(arg) - text__ends_with(arg, "%"));
	struct cost_config *costs = field;

	costs->has_gate = true;
	if (!text__to_double(number, &costs->gate) || !(costs->gate >= 0))
		return error__usage("'%s' is not a percentage of 0 or more", arg);
	return NULL;
}

#define OPTION_STRUCT struct diff_args
static const struct option options[] = {
	OPT_CALLBACK(0, "gate", costs, "percent",
		     "compare costs, and exit with 1 if the total is surely worse by this much", parse_gate),
	OPT_BOOL(0, "json", json, "compare costs, and print JSON"),
	OPT_U32(0, "runs", turns.nr_runs, "n",
		"record two shell commands in turn, n times each, and compare costs"),
	OPT_BOOL(0, "together", turns.run_together,
		 "run them at the same time on one CPU, which cancels most noise"),
	OPT_STRING(0, "keep", turns.kept_in, "dir", "keep those recordings, in dir/before and dir/after"),
	OPT_STRING(0, "freq", frequency, "hz", "sample those commands at this frequency"),
	OPT_STRING('e', "event", event, "event", "compare only this event; with --runs, record it"),
	OPT_TRISTATE(0, "children", hist.children, "credit callers with their callees' samples"),
	OPT_BOOL(0, "wall", hist.wall, "compare running and waiting as one wall-clock profile"),
	OPT_CALLBACK(0, "percent-limit", percent_limit, "percent",
		     "hide entries whose share, or change of cost, is below this", option__percent_limit),

	OPT_CALLBACK('c', "compute", method, "method",
		     "delta-abs (default), delta, ratio, wdiff:W1,W2 or cycles", option__diff_method),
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
	OPT_BOOL('D', "dump-raw-trace", dumps, "first dump every record of each recording"),

	SETTING("diff.order", "order"),
	SETTING("diff.compute", "compute"),
	SETTING("hist.percentage", "percentage"),

	OPT_LACKING(0, "cycles-hist"),
	OPT_LACKING(0, "stream"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf diff",
	.usage = "[<options>] [[<baseline>] <recording>...]\n[<options>] --gate <percent> <before> <after>\n"
		 "[<options>] --runs <n> <command> <command>",
	.options = options,
	.operands = OPERANDS_MIXED,
};

static void diff_args__exit(struct diff_args *args)
{
	filter__exit(&args->hist.filter);
	turns__exit(&args->turns);
	string_vec__exit(&args->paths);
	string_vec__exit(&args->time_ranges);
}

/* The options that shape the table of shares would do nothing. Those that the settings give are let be. */
static struct error *choose_costs(struct diff_args *args, const struct diff_args *configured)
{
	if (args->paths.nr != 2)
		return error__hint(
			error__usage("costs are compared between two sides, not %zu", args->paths.nr),
			"Put the runs of each side into a folder.");
	if (args->method.kind != configured->method.kind || args->order != configured->order ||
	    args->baseline_only || args->noise || args->layout.shows_periods || args->layout.shows_formulas ||
	    args->layout.separator)
		return error__usage(
			"-b, -c, -F, -o, -p, -t and --noise do not apply where costs are compared");

	/* The two programs are often different files. The totals are of what the filters leave. */
	args->hist.default_keys = "symbol";
	args->hist.relative = true;
	return NULL;
}

static struct error *take_operands(struct args *operands, struct diff_args *args)
{
	if (args->turns.nr_runs && operands->argc != 2)
		return error__hint(error__usage("--runs needs two commands"),
				   "Quote each, as in: perf diff --runs 5 './old input' './new input'");
	if (!args->turns.nr_runs && (args->turns.kept_in || args->frequency || args->turns.run_together))
		return error__usage("--together, --keep and --freq need --runs");
	if (args->turns.run_together && args->hist.wall)
		return error__usage(
			"--wall cannot be used with --together, where each command waits for the other");

	if (operands->argc < 2)
		vec__push(&args->paths, xstrdup(EARLIER_RECORDING));
	if (!operands->argc)
		vec__push(&args->paths, xstrdup("perf.data"));
	while (operands->argc)
		vec__push(&args->paths, xstrdup(args__shift(operands)));

	if (text__equals(args->paths.at[0], EARLIER_RECORDING) && access(EARLIER_RECORDING, F_OK))
		return error__hint(
			error__from_errno(errno, "cannot open " EARLIER_RECORDING),
			"Name two recordings, or record twice: 'perf record' keeps the earlier one by that name.");
	return NULL;
}

static struct error *parse_args(struct invocation *run, struct diff_args *args)
{
	struct diff_args configured;
	size_t nr_files;

	TRY(invocation__configure(run, &syntax, args));
	configured = *args;
	TRY(options__parse(&syntax, &run->args, args, run->out));
	nr_files = max(run->args.argc, 2);
	if (args->order >= nr_files)
		return error__usage("cannot sort by file %u: the files count from 0 to %zu", args->order,
				    nr_files - 1);
	text__split(args->times ?: "", ":", &args->time_ranges);
	if (args->times && args->time_ranges.nr != 1 && args->time_ranges.nr != nr_files)
		return error__hint(
			error__usage("--time has %zu parts for %zu files", args->time_ranges.nr, nr_files),
			"Give one for all of them, or one for each with colons between.");
	TRY(take_operands(&run->args, args));

	args->compares_costs = args->costs.has_gate || args->json || args->turns.nr_runs;
	vec__for_each(path, &args->paths)
		args->compares_costs |= path__holds_runs(*path);
	args->hist.default_keys = DEFAULT_KEYS;
	args->hist.branches = TRISTATE_OFF;
	args->hist.shows_one_event = true;
	args->hist.children = args->hist.children ?: TRISTATE_OFF;
	args->hist.goes_by_name = args->compares_costs || args->hist.children == TRISTATE_ON;
	args->hist.call_graph.style = CALL_STYLE_NONE;
	args->layout.marks_noise = tristate__or(args->noise, !args->layout.separator);
	args->layout.paths = args->verbose || args->paths.nr > 2 ? args->paths.at : NULL;
	log__set_verbosity(run->log, args->layout.quiet, args->verbose);
	return args->compares_costs ? choose_costs(args, &configured) : NULL;
}

static struct error *dump_recording(const struct session_config *config, struct outbuf *out)
{
	struct session *session __cleanup(session__putp) = NULL;

	if (text__equals(config->input, "-"))
		return error__usage("-D reads each recording twice, which a pipe does not allow");
	TRY(session__open(config, NULL, &session));
	return session__dump(session, out);
}

/* A run with samples missing would look cheap. */
static struct error *check_wholeness(const struct session *session, const char *path)
{
	u64 nr_lost = session__nr_lost(session);
	double lost = percent_of(nr_lost, nr_lost + session->stats.nr_by_type[PERF_RECORD_SAMPLE]);

	if (session->reader->is_unfinished)
		return error__new("%s is unfinished, so the cost of its run is unknown", path);
	if (lost >= MAX_LOST_PERCENT)
		return error__new("%s lacks %.0f%% of its samples, so the cost of its run is unknown", path,
				  lost);
	return NULL;
}

/* What can be read of a damaged file is compared, and `damage` is for afterwards. */
static struct error *add_file(struct diff *diff, const struct diff_args *args, const char *path, size_t side,
			      struct error **damage)
{
	struct session_config config = args->session;
	struct log *log = args->run->log;
	struct session *session __cleanup(session__putp) = NULL;
	struct profile profile __cleanup(profile__exit) = {};
	struct error *err;

	config.input = path;
	if (args->times)
		config.time = args->time_ranges.at[args->time_ranges.nr > 1 ? side : 0];

	TRY(session__open(&config, log, &session));
	if (args->dumps)
		TRY(dump_recording(&config, args->run->out));
	TRY(profile__open(&profile, &args->hist, session));
	if (args->hist.children == TRISTATE_ON && !profile.children)
		return error__hint(error__new("--children needs stacks, and %s has none", path),
				   "Record with --call-graph auto.");
	TRY(session__run(session, &profile.tool));
	err = args->blocks ? block_diff__add(args->blocks, &profile, path) :
			     diff__add(diff, &profile, config.input, log);
	*damage = error__first(*damage, session__conclude(session));
	if (args->compares_costs)
		*damage = error__first(*damage, check_wholeness(session, path));
	return err;
}

static struct error *compare_shares(struct diff *diff, const struct diff_args *args)
{
	struct error *damage __cleanup(error__deletep) = NULL;

	diff->nr_files = args->paths.nr;
	for (size_t file = 0; file < args->paths.nr; file++)
		TRY(add_file(diff, args, args->paths.at[file], file, &damage));

	diff__sort(diff, args->order, args->baseline_only, args->percent_limit);
	diff__warn_of_totals(diff, args->paths.at, args->run->log);
	invocation__page(args->run);
	diff__print(diff, &args->layout, args->run->out);
	return take(damage);
}

static struct error *compare_blocks(struct diff_args args)
{
	struct block_diff blocks __cleanup(block_diff__exit) = {};
	struct error *damage __cleanup(error__deletep) = NULL;

	if (args.compares_costs || args.layout.separator || args.hist.sort || args.event)
		return error__usage(
			"-c cycles compares the blocks of whole recordings, and takes no -s, -t, -e, --json or runs");
	args.blocks = &blocks;
	args.hist.wants_branch_stats = true;
	for (size_t file = 0; file < args.paths.nr; file++)
		TRY(add_file(NULL, &args, args.paths.at[file], file, &damage));
	invocation__page(args.run);
	block_diff__print(&blocks, args.layout.quiet, args.run->out);
	return take(damage);
}

/* What the recorder warns of would be the same in each turn. */
static struct error *record_once(void *context, const char *command, const char *output, bool is_first)
{
	struct diff_args *args = context;
	const struct record_choice choices[] = {
		{ "--output=", output },
		{ "--call-graph=", args->hist.children == TRISTATE_ON ? "auto" : NULL },
		{ "--event=", args->event },
		{ "--freq=", args->frequency },
		{ "--off-cpu", args->hist.wall ? "" : NULL },
		{ "--sample-cpu", args->session.cpus ? "" : NULL },
		{ "--quiet", args->layout.quiet || (!is_first && !args->verbose) ? "" : NULL },
		{},
	};
	const char *words[] = { "sh", "-c", command, NULL };
	struct invocation run = *args->run;
	struct error *err;

	run.args = (struct args){ ARRAY_SIZE(words) - 1, (char **)words };
	err = record__run_chosen(&run, syntax.name, choices, true, &args->turns.fatal_signal);
	log__set_verbosity(run.log, args->layout.quiet, args->verbose);
	if (!err && run.exit_status)
		return error__new("'%s' ended with status %d, so its cost says nothing", command,
				  run.exit_status);
	return err;
}

/* A damaged run would look cheap, so it ends the comparison. */
static struct error *compare_costs(struct diff *diff, struct diff_args *args)
{
	struct invocation *run = args->run;
	char *const *sides = args->paths.at;
	string_vec runs __cleanup(string_vec__exit) = {};
	costs_vec events __cleanup(costs_vec__exit) = {};

	if (args->turns.nr_runs) {
		TRY(turns__record(&args->turns, args->paths.at));
		sides = args->turns.sides;
		diff->event = NULL;
		args->costs.are_paired = args->turns.run_together;
	}
	TRY(runs__list(sides[0], &runs, run->log));
	args->costs.nr_before = runs.nr;
	TRY(runs__list(sides[1], &runs, run->log));
	diff->nr_files = runs.nr;
	diff->counts_zeros = true;
	for (size_t file = 0; file < runs.nr; file++) {
		struct error *damage = NULL, *err = add_file(diff, args, runs.at[file],
							     file >= args->costs.nr_before, &damage);

		TRY(error__first(damage, err));
	}

	args->costs.percent_limit = args->percent_limit;
	args->costs.is_filtered = filter__is_set(&args->hist.filter);
	TRY(costs__compare(&events, diff, &args->costs));
	if (args->json)
		costs_vec__print_json(&events, &args->costs, run->out);
	else
		costs_vec__print(&events, &args->costs,
				 args->percent_limit == NO_LIMIT ? DEFAULT_NR_COSTS : 0, args->layout.quiet,
				 run->out);
	run->exit_status = costs_vec__verdict(&events) == VERDICT_FAILS ? EXIT_STATUS_WORSE : 0;
	return outbuf__flush(run->out);
}

static struct error *compare(struct invocation *run, int *fatal_signal)
{
	struct diff_args args __cleanup(diff_args__exit) = {
		.hist = HIST_CONFIG_DEFAULTS,
		.order = 1,
		.percent_limit = NO_LIMIT,
		.turns = { .record = record_once, .context = &args, .log = run->log },
		.run = run,
		.session.symbols.cache = run->cache,
	};
	struct diff diff __cleanup(diff__exit) = {};
	struct error *err;

	TRY(parse_args(run, &args));
	if (args.method.kind == DIFF_CYCLES)
		return compare_blocks(args);
	diff.method = args.method;
	diff.event = args.event;
	err = args.compares_costs ? compare_costs(&diff, &args) : compare_shares(&diff, &args);
	*fatal_signal = args.turns.fatal_signal;
	return err;
}

struct error *cmd_diff(struct invocation *run)
{
	bool is_gated = false;
	int fatal_signal = 0;
	struct error *err;

	/* A bad option ends the parsing, perhaps before --gate. */
	for (int i = 0; i < run->args.argc; i++)
		is_gated |= text__starts_with(run->args.argv[i], "--g");
	err = compare(run, &fatal_signal);
	if (fatal_signal == SIGINT)
		signals__pass_on_death(fatal_signal);
	if (is_gated && err && err != &error__finished)
		err->exit_status = EXIT_STATUS_NO_ANSWER;
	return err;
}
