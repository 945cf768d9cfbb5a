// SPDX-License-Identifier: GPL-2.0
/* perf top: sample what runs, and show the profile as it changes. */
#include "builtin.h"
#include "lib/text.h"
#include "util/annotate/branches.h"
#include "util/event/filter.h"
#include "util/event/parse.h"
#include "util/ui/browser/choice.h"
#include "util/ui/dump/symbols.h"
#include "util/ui/top/view.h"

#define DEFAULT_DELAY (2 * NSEC_PER_SEC)
#define MIN_DELAY (100 * NSEC_PER_MSEC)
#define MAX_DELAY (86400 * NSEC_PER_SEC)
#define DEFAULT_SORT "dso,symbol"

struct top_args {
	struct top_config top;
	struct top_view view;
	struct screen_choice screen;
	int verbose;
	bool browses, dumps_symbols;
};

static struct error *parse_delay(void *field, const char *arg, bool negated __maybe_unused)
{
	u64 *delay = field;

	if (!text__to_nsec(arg, delay) || *delay < MIN_DELAY || *delay > MAX_DELAY)
		return error__usage("'%s' is not a number of seconds between 0.1 and 86400", arg);
	return NULL;
}

/* top has only some of record's options for sampling. */
static struct error *sampling__parse(struct sampling *sampling, char short_name, const char *arg,
				     bool negated)
{
	const struct option *row = sampling_options;

	while (row->short_name != short_name)
		row++;
	return row->parse((char *)sampling + row->offset, arg, negated);
}

#define SAMPLING_PARSER(name, short_name)                                     \
	static struct error *name(void *field, const char *arg, bool negated) \
	{                                                                     \
		return sampling__parse(field, short_name, arg, negated);      \
	}

SAMPLING_PARSER(parse_frequency, 'F')
SAMPLING_PARSER(parse_period, 'c')
SAMPLING_PARSER(enable_call_graph, 'g')
SAMPLING_PARSER(enable_branches, 'b')
SAMPLING_PARSER(parse_branch_filter, 'j')

static struct error *parse_usual_mode(void *field, const char *arg, bool negated __maybe_unused)
{
	return call_graph__parse(field, arg);
}

/* How to collect stacks, as record has it, and then how to show them, as report has it. */
static struct error *parse_call_graph(void *field, const char *arg, bool negated __maybe_unused)
{
	struct top_config *config = field;
	size_t len = strcspn(arg, ",");
	char *mode __free = xstrndup(arg, len);
	bool has_mode = false;

	for (const char *const *name = call_graph_mode_names; *name; name++)
		has_mode |= text__equals(mode, *name);
	if (!has_mode) {
		TRY(enable_call_graph(&config->capture.sampling, NULL, false));
		return option__call_graph(&config->hist.call_graph, arg, false);
	}

	/* After auto, a number that can be a percentage is the trees' threshold, and not a size. */
	if (arg[len] && arg[len + 1] >= '0' && arg[len + 1] <= '9' &&
	    (!text__equals(mode, "auto") || strtoul(arg + len + 1, NULL, 10) > 100))
		replace_string(&mode, xstrndup(arg, len += 1 + strcspn(arg + len + 1, ",")));
	TRY(call_graph__parse(&config->capture.sampling.call_graph, mode));
	return arg[len] ? option__call_graph(&config->hist.call_graph, arg + len + 1, false) : NULL;
}

#define OPTION_STRUCT struct top_args
static const struct option options[] = {
	OPT_INCLUDE(top.capture.target, struct target, target_options),
	OPT_CALLBACK_FLAG('i', "no-inherit", top.capture.sampling.inherit,
			  "leave out the threads and processes that are started later", option__no_inherit),
	OPT_CALLBACK('e', "event", top.capture.evlist, "events", "the events to sample (default: cycles)",
		     option__events),
	OPT_CALLBACK(0, "filter", top.capture.evlist, "condition",
		     "let the kernel filter the tracepoints of the last -e", option__filter),
	OPT_CALLBACK('F', "freq", top.capture.sampling, "hz|max",
		     "take this many samples a second (default: 4000)", parse_frequency),
	OPT_CALLBACK('c', "count", top.capture.sampling, "n", "take a sample every n events", parse_period),
	OPT_CALLBACK('m', "mmap-pages", top.capture.ring_size, "pages|size", "the size of each CPU's ring",
		     option__ring_size),
	OPT_INT('r', "realtime", top.capture.realtime_priority, "priority",
		"empty the rings at this real-time priority"),
	OPT_BOOL(0, "off-cpu", top.capture.sampling.off_cpu,
		 "show running and waiting as one wall-clock profile"),
	OPT_BOOL(0, "all-cgroups", top.capture.sampling.cgroups,
		 "sample cgroups, for the sort key of that name"),
	OPT_BOOL(0, "no-bpf-event", top.capture.sampling.no_bpf_events,
		 "do not follow the loading of BPF programs"),

	OPT_CALLBACK_FLAG('b', "branch-any", top.capture.sampling,
			  "count the last taken branches of each sample", enable_branches),
	OPT_CALLBACK('j', "branch-filter", top.capture.sampling, "kinds",
		     "the same for these kinds of branch", parse_branch_filter),
	OPT_BOOL(0, "branch-history", top.hist.branch_history,
		 "show the branches that led to each sample, in its stack"),
	OPT_BOOL(0, "stitch-lbr", top.session.stitches_lbr,
		 "lengthen the LBR's call stacks from each thread's earlier samples"),

	OPT_CALLBACK_FLAG('g', NULL, top.capture.sampling,
			  "show call graphs, by frame pointer unless --call-graph says", enable_call_graph),
	OPT_CALLBACK(0, "call-graph", top, "mode[,size][,style...]",
		     "show call graphs: fp, dwarf, lbr or auto, and then as for report's -g",
		     parse_call_graph),
	OPT_TRISTATE(0, "children", top.hist.children,
		     "credit callers with their callees' samples (default)"),
	OPT_TRISTATE(0, "inline", top.hist.inlines, "show inlined functions in stacks (default)"),
	OPT_OWN_CODE(top.hist.own_code),
	OPT_STRING(0, "ignore-callees", top.hist.ignore_callees, "regex",
		   "charge what these functions call to themselves"),
	OPT_U32(0, "max-stack", top.session.max_stack, "n", "keep only the innermost n frames of each stack"),

	OPT_INCLUDE(screen, struct screen_choice, screen_choice_options),
	OPT_CALLBACK('d', "delay", top.delay, "seconds", "refresh this often (default: 2)", parse_delay),
	OPT_BOOL('z', "zero", top.zero, "show only the samples since the last refresh"),
	OPT_STRING(0, "sym-annotate", view.annotated, "symbol",
		   "print this function's sampled instructions, not the table"),
	OPT_U32('E', "entries", view.max_entries, "n", "show this many entries"),
	OPT_COUNT('v', "verbose", verbose, "show whole paths and addresses, and say more"),

	OPT_STRING('s', "sort", top.hist.sort, "key[,key...]",
		   "group and sort by these (default: " DEFAULT_SORT ")"),
	OPT_STRING(0, "fields", top.hist.fields, "key[,key...]", "show these columns"),
	OPT_BOOL('n', "show-nr-samples", top.hist.show_nr_samples, "show the number of samples"),
	OPT_BOOL(0, "show-total-period", top.hist.show_period, "show the sum of the periods"),
	OPT_BOOL('H', "hierarchy", top.hist.hierarchy, "nest the entries, one level for each key"),
	OPT_TRISTATE(0, "merge-hybrid", top.hist.merge_hybrid,
		     "count an event of several kinds of core as one (default)"),
	OPT_U32(0, "group-sort-idx", top.hist.group_sort_index, "n", "sort by this event of a group, from 0"),
	OPT_CALLBACK('w', "column-widths", view.table.widths, "n[,n...]", "fix the columns' widths",
		     option__column_widths),
	OPT_BOOL(0, "raw-trace", top.hist.raw_trace, "show tracepoints' fields without their print formats"),

	OPT_BOOL('K', "hide_kernel_symbols", top.hide_kernel, "leave out the samples in the kernel"),
	OPT_BOOL('U', "hide_user_symbols", top.hide_user, "leave out the samples in user space"),
	OPT_LIST(0, "comms", top.hist.filter.comms, "names", "show only the samples of these commands"),
	OPT_LIST(0, "dsos", top.hist.filter.dsos, "names", "show only the samples in these objects"),
	OPT_LIST(0, "symbols", top.hist.filter.symbols, "names", "show only the samples in these symbols"),
	OPT_INCLUDE(top.hist.toggle, struct toggle_config, toggle_options),
	OPT_U32('f', "count-filter", view.table.min_samples, "n", "hide entries with fewer samples"),
	OPT_CALLBACK(0, "percent-limit", view.table.percent_limit, "percent", "hide entries below this share",
		     option__percent_limit),
	OPT_CALLBACK(0, "percentage", top.hist.relative, "relative|absolute",
		     "whether hidden samples count in the totals (default: absolute)", option__percentage),

	OPT_BOOL(0, "force", top.session.force, "read the symbols of JITs whoever owns them"),
	OPT_INCLUDE(top.session.symbols, struct symbol_config, symbol_options),
	OPT_INCLUDE(view.annotate, struct annotate_config, annotate_options),

	OPT_INCLUDE(top.capture.sampling, struct sampling, call_graph_settings),
	OPT_CALLBACK(0, "pfm-events", top.capture.evlist, "events", "the same as -e", option__events),
	OPT_BOOL(0, "namespaces", top.capture.sampling.namespaces, "follow the tasks' namespaces"),
	OPT_BOOL(0, "overwrite", top.capture.sampling.overwrite,
		 "let full rings drop their oldest samples, not their newest"),
	OPT_U32(0, "proc-map-timeout", top.capture.sampling.maps_timeout_ms, "ms",
		"stop reading a running process's mappings after this long"),
	OPT_BOOL('D', "dump-symtab", dumps_symbols, "at the end, list the symbols that the profile has used"),
	OPT_MOOT(0, "addr2line", "path", "no effect: perf reads DWARF itself"),
	OPT_MOOT(0, "num-thread-synthesize", "n", "no effect: one thread describes the running tasks"),
	SETTING_CALLBACK("top.call-graph", top.capture.sampling.usual_call_graph, parse_usual_mode),
	SETTING("top.children", "children"),
	SETTING("hist.percentage", "percentage"),
	SETTING_TRISTATE("ui.show-headers", view.table.browser_headings),
	SETTING_TRISTATE("tui.top", screen.is_default),
	OPT_INCLUDE(top.hist.call_graph, struct call_graph_config, call_tree_settings),

	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf top",
	.usage = "[<options>]",
	.options = options,
};

static void top_args__exit(struct top_args *args)
{
	capture_config__exit(&args->top.capture);
	filter__exit(&args->top.hist.filter);
	vec__exit(&args->view.table.widths);
}

static struct error *parse_args(struct invocation *run, struct top_args *args)
{
	struct top_config *config = &args->top;

	TRY(invocation__configure(run, &syntax, args));
	TRY(options__parse(&syntax, &run->args, args, run->out));
	args->screen.stdio |= !!args->view.annotated;
	TRY(screen_choice__decide(&args->screen, false, &args->browses));
	if (config->hide_kernel && config->hide_user)
		return error__usage("-K and -U together leave nothing to show");

	sampling__prepare_off_cpu(&config->capture.sampling);
	config->hist.wall = config->capture.sampling.off_cpu;
	config->hist.default_keys = DEFAULT_SORT;
	if (args->view.annotated)
		args->view.annotate.source = TRISTATE_OFF;
	config->capture.sampling.with_cpu = true;
	if (config->hist.branch_history) {
		call_graph_config__show_history(&config->hist.call_graph);
		if (!config->capture.sampling.branch_types)
			TRY(enable_branches(&config->capture.sampling, NULL, false));
	}
	config->hist.branches = config->capture.sampling.branch_types && !config->hist.branch_history ?
					TRISTATE_ON :
					TRISTATE_OFF;
	config->hist.wants_branch_stats = true;
	config->hist.print_ipc = symbol__print_ipc;
	config->hist.shows_one_event = true;
	config->hist.verbose = args->verbose;
	args->view.annotate.no_demangle = config->session.symbols.no_demangle;
	args->view.annotate.shows_nr_samples |= config->hist.show_nr_samples;
	args->view.annotate.shows_period |= config->hist.show_period;
	log__set_verbosity(run->log, false, args->verbose);
	return NULL;
}

struct error *cmd_top(struct invocation *run)
{
	struct top_args args __cleanup(
		top_args__exit) = { .top = { .hist = HIST_CONFIG_DEFAULTS,
					     .delay = DEFAULT_DELAY,
					     .session.symbols.cache = run->cache,
					     .capture.evlist.probes = run->probes,
					     .capture.evlist.tracefs = run->tracefs } };
	struct screen screen __cleanup(screen__exit) = {};
	struct top top __cleanup(top__exit) = {};

	TRY(parse_args(run, &args));
	screen__init(&screen, run->log, run->palette);
	TRY(top__start(&top, &args.top, &screen.log));
	if (args.browses)
		TRY(top__browse(&top, &args.view, &screen));
	else
		TRY(top__print(&top, &args.view, run->out));
	if (args.dumps_symbols)
		frames__print_symbols(&top.session->frames, run->out);
	return top__conclude(&top);
}
