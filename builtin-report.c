// SPDX-License-Identifier: GPL-2.0
/* perf report: read a recording, and show where its samples fell. */
#include <unistd.h>

#include "builtin-report.h"
#include "lib/color.h"
#include "util/annotate/branches.h"
#include "util/annotate/config.h"
#include "util/record/memory-events.h"
#include "util/ui/accesses.h"
#include "util/ui/blocks.h"
#include "util/ui/browser/choice.h"
#include "util/ui/browser/readings.h"
#include "util/ui/dump/dump.h"
#include "util/ui/screen/progress.h"
#include "util/ui/stdio/report.h"
#include "util/ui/stdio/thread-counts.h"
#include "util/ui/stdio/wait-times.h"

#define SORT_ORDER_KEY "report.sort_order"

struct report_args {
	struct session_config session;
	struct hist_config hist;
	struct report_config report;
	struct annotate_config annotate;
	enum color_mode color;
	struct screen_choice screen;
	bool loads_modules;
	int verbose;
	bool browses, inverted;
	bool header, header_only, full_header;
	bool shows_threads;
	int counts_style;
	bool dump, stats, tasks, mmaps, waits;
	bool dumps_accesses;
};

/* The limit applies to the branches of call trees too, until a later -g sets their own. */
static struct error *parse_percent_limit(void *field, const char *arg, bool negated)
{
	struct report_args *args = container_of(field, struct report_args, report.table.percent_limit);

	TRY(option__percent_limit(field, arg, negated));
	args->hist.call_graph.threshold = args->report.table.percent_limit;
	return NULL;
}

/*
 * As a setting, true only keeps the recorded groups: it does not make one of all the events, as --group does.
 */
static struct error *option__recorded_groups(void *field, const char *arg __maybe_unused, bool negated)
{
	*(enum tristate *)field = negated ? TRISTATE_OFF : TRISTATE_UNSET;
	return NULL;
}

static struct error *parse_counts_style(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = {
		[COUNTS_BY_THREAD] = "normal", [COUNTS_BY_THREAD_AND_EVENT] = "raw", NULL
	};

	return option__choose(arg, names, "style", field);
}

#define OPTION_STRUCT struct report_args
static const struct option options[] = {
	OPT_INCLUDE(session, struct session_config, session_options),
	OPT_INCLUDE(screen, struct screen_choice, screen_choice_options),
	OPT_COLOR_MODE("stdio-color", color),
	OPT_BOOL('m', "modules", loads_modules, "name the code of the kernel's modules (always done)"),
	OPT_COUNT('v', "verbose", verbose, "show whole paths and addresses, and say more"),
	OPT_BOOL('q', "quiet", report.table.quiet, "leave out the headings and the warnings"),

	OPT_STRING('s', "sort", hist.sort, "key[,key...]",
		   "group and sort by these (default: comm,dso,symbol)"),
	OPT_STRING('F', "fields", hist.fields, "key[,key...]", "show these columns"),
	OPT_BOOL('n', "show-nr-samples", hist.show_nr_samples, "show the number of samples"),
	OPT_BOOL(0, "show-total-period", hist.show_period, "show the sum of the periods"),
	OPT_BOOL(0, "show-cpu-utilization", hist.show_cpu_modes, "show the shares of kernel and user mode"),
	OPT_BOOL('H', "hierarchy", hist.hierarchy, "nest the entries, one level for each key"),
	OPT_TRISTATE('b', "branch-stack", hist.branches,
		     "count the samples' last branches (default, if recorded)"),
	OPT_BOOL(0, "branch-history", hist.branch_history,
		 "show the branches that led to each sample, in its stack"),
	OPT_BOOL(0, "total-cycles", report.shows_blocks, "show the blocks between branches, by their cycles"),
	OPT_BOOL(0, "mem-mode", hist.of_memory,
		 "weigh samples by latency, and sort by their access to memory"),
	OPT_BOOL(0, "latency", hist.leads_with_latency, "sort by the share of elapsed time, not of CPU time"),
	OPT_BOOL(0, "wall", hist.wall, "show running and waiting as one wall-clock profile"),
	OPT_BOOL(0, "waits", waits, "print how long the waits took: total, count, p99 and maximum"),
	OPT_OWN_CODE(hist.own_code),
	OPT_BOOL(0, "critical-path", hist.critical_path, "show only the time that the end waited for"),
	OPT_BOOL(0, "wakers", hist.shows_wakers, "add to each wait who ended it, and that thread's stack"),
	OPT_TRISTATE(0, "merge-hybrid", hist.merge_hybrid,
		     "count an event of several kinds of core as one (default in the browser)"),
	OPT_TRISTATE(0, "group", report.group, "show the events of a group side by side"),
	OPT_U32(0, "group-sort-idx", hist.group_sort_index, "n", "sort by this event of a group, from 0"),
	OPT_TRISTATE(0, "skip-empty", report.table.skip_empty, "leave out events without samples (default)"),
	OPT_CALLBACK('t', "field-separator", report.table.separator, "text", "put this between the columns",
		     option__separator),
	OPT_CALLBACK('w', "column-widths", report.table.widths, "n[,n...]", "fix the columns' widths",
		     option__column_widths),
	OPT_CALLBACK(0, "time-quantum", hist.time_quantum, "time",
		     "the step of the time key (default: 100ms)", option__time_quantum),
	OPT_BOOL(0, "ns", hist.nanoseconds, "show times in nanoseconds"),
	OPT_BOOL(0, "full-source-path", hist.full_source_path, "show the whole paths of source files"),
	OPT_BOOL(0, "raw-trace", hist.raw_trace, "show tracepoints' fields without their print formats"),

	OPT_TRISTATE(0, "children", hist.children, "credit callers with their callees' samples (default)"),
	OPT_CALLBACK_OPTIONAL('g', "call-graph", hist.call_graph, "style,threshold,limit,order,key,value",
			      "shape the call trees (default: graph,0.5,caller,function,percent)",
			      option__call_graph),
	OPT_BOOL('G', "inverted", inverted, "start call trees at the outermost caller"),
	OPT_TRISTATE(0, "inline", hist.inlines, "show inlined functions in stacks (default)"),
	OPT_STRING(0, "ignore-callees", hist.ignore_callees, "regex",
		   "charge what these functions call to themselves"),
	OPT_STRING('p', "parent", hist.parent, "regex", "sort by the caller that matches"),
	OPT_BOOL('x', "exclude-other", hist.exclude_other, "hide samples without such a caller"),

	OPT_LIST('d', "dsos", hist.filter.dsos, "names", "show only the samples in these objects"),
	OPT_INCLUDE(hist.filter, struct filter, filter_options),
	OPT_INCLUDE(hist.toggle, struct toggle_config, toggle_options),
	OPT_STRING(0, "symbol-filter", hist.symbol_filter, "text", "show only symbols that contain this"),
	OPT_CALLBACK(0, "parallelism", hist.parallelism, "levels",
		     "show only the samples taken while this many threads ran", option__parallelism),
	OPT_CALLBACK(0, "socket-filter", hist.socket, "n", "show only the samples from this socket",
		     option__socket),
	OPT_BOOL('U', "hide-unresolved", hist.hide_unresolved, "drop samples and frames without a symbol"),
	OPT_CALLBACK(0, "percent-limit", report.table.percent_limit, "percent",
		     "hide entries below this share", parse_percent_limit),
	OPT_CALLBACK(0, "percentage", hist.relative, "relative|absolute",
		     "whether hidden samples count in the totals (default: absolute)", option__percentage),

	OPT_BOOL(0, "header", header, "show the recording's header first"),
	OPT_BOOL(0, "header-only", header_only, "show only the header"),
	OPT_BOOL('I', "show-info", full_header, "show the long parts of the header too"),
	OPT_BOOL('D', "dump-raw-trace", dump, "dump every record"),
	OPT_BOOL('T', "threads", shows_threads, "add each thread's counts, for a recording made with -s"),
	OPT_CALLBACK(0, "pretty", counts_style, "normal|raw",
		     "give those a line for each thread, or for each event too", parse_counts_style),
	OPT_BOOL(0, "stats", stats, "count the records by type"),
	OPT_BOOL(0, "tasks", tasks, "list the tasks"),
	OPT_BOOL(0, "mmaps", mmaps, "list the tasks with their mappings"),
	OPT_INCLUDE(annotate, struct annotate_config, annotate_options),
	OPT_BOOL(0, "disable-order", session.keeps_file_order,
		 "take the records in the order of the file, not of time"),
	OPT_BOOL(0, "show-ref-call-graph", hist.borrows_stacks,
		 "give samples without a stack the callers of their thread's last one with"),
	OPT_U32(0, "samples", hist.nr_picks, "n", "keep n samples of each entry, for the browser's key S"),
	OPT_MOOT(0, "addr2line", "path", "no effect: perf reads DWARF itself"),
	OPT_MOOT(0, "addr2line-style", "styles", "no effect: perf reads DWARF itself"),

	SETTING_STRING(SORT_ORDER_KEY, hist.default_keys),
	SETTING_CALLBACK("samples.context", hist.pick_context, option__u64),
	SETTING("report.children", "children"),
	SETTING("report.percent-limit", "percent-limit"),
	SETTING_CALLBACK_FLAG("report.group", report.group, option__recorded_groups),
	SETTING("report.skip-empty", "skip-empty"),
	SETTING("hist.percentage", "percentage"),
	SETTING_TRISTATE("ui.show-headers", report.table.browser_headings),
	SETTING_TRISTATE("tui.report", screen.is_default),
	OPT_INCLUDE(hist.call_graph, struct call_graph_config, call_tree_settings),

	OPT_LACKING(0, "gtk"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf report",
	.usage = "[<options>] [<part of a symbol>]",
	.options = options,
	.operands = OPERANDS_MIXED,
};

static struct error *parse_access_kinds(void *field, const char *arg, bool negated)
{
	int kinds;

	TRY(option__access_kinds(&kinds, arg, negated));
	*(enum access_kind *)field = kinds == SAMPLES_LOADS  ? ACCESS_LOAD :
				     kinds == SAMPLES_STORES ? ACCESS_STORE :
							       ACCESS_OTHER;
	return NULL;
}

static const struct option mem_options[] = {
	OPT_CALLBACK('t', "type", hist.only_access, "load,store", "show these (default: both)",
		     parse_access_kinds),
	OPT_BOOL('p', "phys-data", hist.shows_physical, "show physical addresses"),
	OPT_BOOL(0, "data-page-size", hist.shows_page_size, "show the sizes of the data's pages"),
	OPT_BOOL('D', "dump-raw-samples", dumps_accesses, "print a line for each sample"),
	OPT_CALLBACK('x', "field-separator", report.table.separator, "text", "put this between the columns",
		     option__separator),
	OPT_LACKING('T', "type-profile"),
	{ .table = options },
	OPT_END(),
};

static const struct command_syntax mem_syntax = { "perf mem report", "[<options>]", mem_options,
						  OPERANDS_MIXED };

static void report_args__exit(struct report_args *args)
{
	filter__exit(&args->hist.filter);
	cpu_map__exit(&args->hist.parallelism);
	vec__exit(&args->report.table.widths);
}

/* Options that shape text ask for text, and some have no other form. */
static struct error *choose_screen(struct report_args *args)
{
	bool shapes_text = args->header || args->report.shows_blocks || args->shows_threads ||
			   args->report.table.separator;

	TRY(screen_choice__decide(&args->screen, shapes_text, &args->browses));
	args->browses &= !(args->dump || args->dumps_accesses || args->stats || args->tasks || args->mmaps ||
			   args->waits || args->header_only);
	return NULL;
}

static bool names_recording(const char *word)
{
	return strstr(word, ".data") && !access(word, F_OK);
}

static struct error *parse_args(struct invocation *run, struct report_args *args)
{
	const struct command_syntax *own_syntax = args->hist.of_memory ? &mem_syntax : &syntax;

	TRY(invocation__configure(run, own_syntax, args));
	TRY(options__parse(own_syntax, &run->args, args, run->out));
	if (run->args.argc > 1)
		return error__hint(error__usage("unexpected argument '%s'", run->args.argv[1]),
				   "Name a recording with -i, and several symbols with -S.");
	if (run->args.argc)
		args->hist.symbol_filter = run->args.argv[0];
	if (run->args.argc && !args->session.input && names_recording(run->args.argv[0]))
		return error__hint(
			error__usage("'%s' would be taken for a part of a symbol", run->args.argv[0]),
			"Name a recording with -i, or a symbol with --symbol-filter.");

	if (args->waits && (args->hist.critical_path || args->hist.shows_wakers))
		return error__usage("--waits cannot be used with --critical-path or --wakers");
	TRY(choose_screen(args));

	if (args->inverted) {
		args->hist.call_graph.order = CALL_ORDER_CALLER;
		args->hist.call_graph.requested = true;
	}
	if (args->hist.branch_history)
		call_graph_config__show_history(&args->hist.call_graph);
	if (args->report.shows_blocks && args->browses)
		return error__usage("--total-cycles has no browser");
	args->hist.wants_branch_stats = args->browses || args->report.shows_blocks;
	args->hist.print_ipc = symbol__print_ipc;
	args->annotate.no_demangle = args->session.symbols.no_demangle;
	args->annotate.shows_nr_samples |= args->hist.show_nr_samples;
	args->annotate.shows_period |= args->hist.show_period;
	args->hist.keys_setting = config__find(run->config, SORT_ORDER_KEY);
	args->hist.may_show_latency = true;
	args->hist.shows_one_event = args->browses && args->report.group != TRISTATE_ON;
	args->report.time_slices = args->session.time;
	log__set_verbosity(run->log, args->report.table.quiet, args->verbose);
	args->hist.verbose = args->verbose && !args->report.table.quiet;
	return NULL;
}

static void print_header_hint(const struct report_args *args, struct outbuf *out)
{
	if (!args->header && !args->report.table.quiet)
		outbuf__puts(
			out,
			"# To display the perf.data header info, please use --header/--header-only options.\n#\n");
}

static bool has_samples(struct profile *profile, struct session *session, const struct report_args *args)
{
	bool is_narrowed =
		args->session.time || args->session.cpus || args->hist.toggle.on || args->hist.toggle.off;

	if (profile__has_samples(profile, 0, evlist__nr(session->evlist)))
		return true;
	log__error(session->log, LOG_LEVEL_ERROR,
		   error__new("%s has no samples%s", session->reader->path,
			      is_narrowed ? " in the chosen times and CPUs" : ""));
	return false;
}

static struct error *show_profile(struct session *session, const struct report_args *args, struct outbuf *out)
{
	struct profile profile __cleanup(profile__exit) = {};
	struct thread_counts threads __cleanup(thread_counts__exit) = {};

	TRY(profile__open(&profile, &args->hist, session));
	if (args->shows_threads) {
		TRY(thread_counts__init(&threads, session));
		profile.listener = &threads.tool;
	}
	TRY(session__run(session, &profile.tool));
	profile__finish(&profile);
	if (args->report.shows_blocks)
		TRY(profile__check_blocks(&profile, reader__name(session->reader)));
	if (has_samples(&profile, session, args)) {
		print_header_hint(args, out);
		if (!profile__print(&profile, &args->report, session__nr_lost(session), out))
			log__warning(session->log, "the filters hide every sample");
	}
	if (args->shows_threads)
		thread_counts__print(&threads, args->counts_style, out);
	return NULL;
}

static struct error *browse(struct session *session, const struct report_args *args, struct screen *screen)
{
	struct profile profile __cleanup(profile__exit) = {};
	struct readings readings __cleanup(readings__exit) = {};
	struct browser browser __cleanup(browser__exit) = {};
	struct error *damage;

	TRY(profile__open(&profile, &args->hist, session));
	TRY(screen__start(screen));
	TRY(session__run_on_screen(session, &profile.tool, screen));
	profile__finish(&profile);
	if (!has_samples(&profile, session, args))
		return session__conclude(session);

	readings__init(&readings, session, &profile, &args->annotate);
	readings.host.session = session->config;
	browser__init(&browser, screen, &readings.host, &profile, &args->report.table, args->report.group);
	damage = session__conclude(session);
	if (damage)
		popup__message(&browser.view, "The recording is damaged", damage->message);
	browser__run(&browser);
	return damage;
}

static struct error *show(struct session *session, const struct report_args *args, struct outbuf *out)
{
	if (args->dump) {
		print_header_hint(args, out);
		return session__dump(session, out);
	}
	if (args->dumps_accesses)
		return session__print_accesses(session, &args->hist, args->report.table.separator, out);
	if (args->stats)
		return session__print_stats(session, out);
	if (args->tasks || args->mmaps)
		return session__print_tasks(session, args->mmaps, out);
	if (args->waits)
		return session__print_waits(session, &args->hist, &args->report.table, out);
	return show_profile(session, args, out);
}

static struct error *report(struct invocation *run, bool of_memory)
{
	struct report_args args __cleanup(report_args__exit) = {
		.hist = HIST_CONFIG_DEFAULTS,
		.session.symbols.cache = run->cache,
	};
	struct screen screen __cleanup(screen__exit) = {};
	struct session *session __cleanup(session__putp) = NULL;

	args.hist.of_memory = args.hist.show_nr_samples = of_memory;
	TRY(parse_args(run, &args));
	screen__init(&screen, run->log, run->palette);
	TRY(session__open(&args.session, args.browses ? &screen.log : run->log, &session));
	if (args.browses)
		return browse(session, &args, &screen);

	outbuf__choose_colors(run->out, args.color);
	invocation__page(run);
	if (args.header || args.header_only)
		header__print(session->reader, args.full_header, run->out);
	if (args.header_only)
		return NULL;

	TRY(show(session, &args, run->out));
	return session__conclude(session);
}

struct error *cmd_report(struct invocation *run)
{
	return report(run, false);
}

struct error *report__run_on_memory(struct invocation *run)
{
	return report(run, true);
}
