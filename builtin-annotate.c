// SPDX-License-Identifier: GPL-2.0
/* perf annotate: show the code of functions, with the samples that fell on each instruction. */
#include <ctype.h>

#include "builtin.h"
#include "lib/color.h"
#include "lib/suggest.h"
#include "lib/text.h"
#include "util/hist/groups.h"
#include "util/ui/annotate/browser.h"
#include "util/ui/annotate/source.h"
#include "util/ui/annotate/stdio.h"
#include "util/ui/browser/choice.h"
#include "util/ui/dump/dump.h"
#include "util/ui/screen/progress.h"

struct annotate_args {
	struct session_config session;
	struct hist_config hist;
	struct annotate_config annotate;
	struct listing_config listing;
	const char *symbol;
	double percent_limit;
	enum tristate group;
	enum color_mode color;
	struct screen_choice screen;
	bool loads_modules;
	int verbose;
	bool dumps, quiet, browses, skip_empty, source_only;
};

#define OPTION_STRUCT struct annotate_args
static const struct option options[] = {
	OPT_INCLUDE(session, struct session_config, session_options),
	OPT_STRING('s', "symbol", symbol, "symbol", "annotate only this function"),
	OPT_LIST('d', "dsos", hist.filter.dsos, "names", "annotate only functions in these objects"),
	OPT_DOUBLE(0, "percent-limit", percent_limit, "percent", "leave out functions below this share"),
	OPT_BOOL(0, "skip-missing", annotate.skips_missing,
		 "say nothing of functions whose code is not found"),
	OPT_TRISTATE(0, "group", group, "show the events of a group side by side"),
	OPT_TRISTATE(0, "merge-hybrid", hist.merge_hybrid,
		     "count an event of several kinds of core as one (default)"),
	OPT_BOOL(0, "skip-empty", skip_empty, "leave out events without samples (always done)"),

	OPT_INCLUDE(screen, struct screen_choice, screen_choice_options),
	OPT_BOOL(0, "stdio2", listing.is_compact, "print text in the browser's layout"),
	OPT_BOOL(0, "source-only", source_only, "print source lines with their samples, and no instructions"),
	OPT_OWN_CODE(hist.own_code),
	OPT_COLOR_MODE("stdio-color", color),
	OPT_BOOL('n', "show-nr-samples", annotate.shows_nr_samples,
		 "show numbers of samples, not percentages"),
	OPT_BOOL(0, "show-total-period", annotate.shows_period, "show sums of periods, not percentages"),
	OPT_BOOL('l', "print-line", listing.sums_lines, "sum the samples up by source line too"),
	OPT_BOOL('P', "full-paths", listing.full_paths, "show the whole paths of objects and source files"),
	OPT_INCLUDE(annotate, struct annotate_config, annotate_options),
	OPT_BOOL('m', "modules", loads_modules, "name the code of the kernel's modules (always done)"),
	OPT_COUNT('v', "verbose", verbose, "say more"),
	OPT_BOOL('q', "quiet", quiet, "leave out the warnings"),
	OPT_BOOL('D', "dump-raw-trace", dumps, "dump every record instead"),
	OPT_MOOT(0, "addr2line", "path", "no effect: perf reads DWARF itself"),

	SETTING("annotate.demangle", "demangle"),
	SETTING("annotate.demangle_kernel", "demangle-kernel"),
	SETTING_TRISTATE("tui.annotate", screen.is_default),

	OPT_LACKING(0, "code-with-type"),
	OPT_LACKING(0, "data-type"),
	OPT_LACKING(0, "gtk"),
	OPT_LACKING(0, "insn-stat"),
	OPT_LACKING(0, "type-stat"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf annotate",
	.usage = "[<options>] [<symbol>]",
	.options = options,
	.operands = OPERANDS_MIXED,
};

static void annotate_args__exit(struct annotate_args *args)
{
	filter__exit(&args->hist.filter);
}

static struct error *parse_args(struct invocation *run, struct annotate_args *args)
{
	TRY(invocation__configure(run, &syntax, args));
	TRY(options__parse(&syntax, &run->args, args, run->out));
	args->symbol = args__shift(&run->args) ?: args->symbol;
	if (run->args.argc)
		return error__hint(error__usage("unexpected argument '%s'", run->args.argv[0]),
				   "Name one symbol, and the recording with -i.");
	if (!(args->percent_limit >= 0 && args->percent_limit <= 100))
		return error__usage("the percent limit must be between 0 and 100");
	if (args->annotate.prefix_strip && !args->annotate.prefix)
		return error__usage("--prefix-strip needs --prefix");
	args->source_only |= args->hist.own_code.is_set;
	args->screen.stdio |= args->dumps || args->listing.is_compact || args->source_only;
	TRY(screen_choice__decide(&args->screen, false, &args->browses));

	if (args->symbol)
		vec__push(&args->hist.filter.symbols, xstrdup(args->symbol));
	args->hist.children = args->source_only ? TRISTATE_UNSET : TRISTATE_OFF;
	args->hist.branches = args->source_only ? TRISTATE_OFF : args->hist.branches;
	args->hist.call_graph.style = CALL_STYLE_NONE;
	args->hist.sort = "symbol";
	args->hist.wants_branch_stats = true;
	args->hist.shows_one_event = args->group != TRISTATE_ON;
	args->annotate.no_demangle = args->session.symbols.no_demangle;
	outbuf__choose_colors(run->out, args->color);
	if (!args->browses)
		invocation__page(run);
	log__set_verbosity(run->log, args->quiet, args->verbose);
	return NULL;
}

static struct error *explain_no_symbols(struct session *session, const struct annotate_args *args)
{
	struct suggestion suggestion = { .typed = args->symbol };
	const char *path = session->reader->path;

	if (!args->symbol)
		return error__hint(error__new("%s has no samples in any of the chosen functions", path),
				   "perf report shows where its samples fell.");

	vec__for_each(location, &session->frames.locations) {
		if (location->symbol && strcmp(location->symbol->name, args->symbol))
			suggestion__consider(&suggestion, location->symbol->name);
	}
	return suggestion__hint(&suggestion, "",
				error__new("%s has no samples in %s%s", path, args->symbol,
					   args->hist.filter.dsos.nr ? " of the chosen objects" : ""));
}

static struct error *choose_symbols(struct session *session, struct profile *profile,
				    const struct annotate_args *args, hot_symbol_vec *symbols)
{
	const struct evlist *evlist = session->evlist;
	size_t nr_kept = 0;

	for (u32 first = 0, nr; first < evlist__nr(evlist); first += nr) {
		nr = evlist__nr_side_by_side(evlist, first, args->group);
		hot_symbols__gather(symbols, profile, first, nr);
	}
	if (!symbols->nr)
		return explain_no_symbols(session, args);

	vec__for_each(hot, symbols) {
		if (hot->percent >= args->percent_limit)
			symbols->at[nr_kept++] = *hot;
		else
			symbol_counts__exit(&hot->counts);
	}
	symbols->nr = nr_kept;
	if (!nr_kept)
		log__warning(session->log, "no function reaches %g%%", args->percent_limit);
	return NULL;
}

static struct error *print_sources(struct profile *profile, const struct annotate_args *args,
				   struct outbuf *out)
{
	const struct source_request request = { &args->annotate, args->symbol, args->percent_limit,
						args->listing.full_paths };
	size_t nr_printed = 0;

	evlist__for_each(evsel, profile->evlist)
		nr_printed += profile__print_sources(profile, evsel->index, &request, profile->log, out);
	return nr_printed ? NULL : source_request__explain(&request);
}

static void tell_of_inlining(const hot_symbol_vec *symbols, const struct annotate_args *args, struct log *log)
{
	size_t nr_callers = 0;

	vec__for_each(hot, symbols)
		nr_callers += args->symbol && !isdigit((u8)args->symbol[0]) &&
			      !symbol__is_among(hot->symbol, &args->hist.filter.symbols);
	if (nr_callers)
		log__error(log, LOG_LEVEL_WARNING,
			   error__hint(error__new("%s was inlined, so its samples are shown in %zu caller%s",
						  args->symbol, nr_callers, text__plural(nr_callers)),
				       "--source-only shows it as one function."));
}

/* Without a screen, it prints. */
static struct error *show(struct session *session, struct profile *profile, const struct annotate_args *args,
			  struct screen *screen, struct outbuf *out)
{
	hot_symbol_vec symbols __cleanup(hot_symbols__exit) = {};

	if (args->source_only)
		return print_sources(profile, args, out);
	TRY(choose_symbols(session, profile, args, &symbols));
	tell_of_inlining(&symbols, args, session->log);
	if (screen)
		return hot_symbols__browse(&symbols, profile, &args->annotate, screen);
	return hot_symbols__print(&symbols, &args->annotate, &args->listing, session->log, out);
}

/* Whether the function that is named, or else the hottest, is a runtime's, and so has no instructions. */
static bool is_for_runtime(struct session *session, struct profile *profile, const struct annotate_args *args)
{
	hot_symbol_vec symbols __cleanup(hot_symbols__exit) = {};
	struct object *object;
	bool has_any = false;

	for (u32 id = 0; (object = objects__at(session->machine->objects, id)); id++) {
		if (object->kind != OBJECT_RUNTIME)
			continue;
		has_any = true;
		if (args->symbol && text__equals(object__find_symbol(object, 0)->name, args->symbol))
			return true;
	}
	return has_any && !args->symbol &&
	       !error__discard(choose_symbols(session, profile, args, &symbols)) && symbols.nr &&
	       symbols.at->object->kind == OBJECT_RUNTIME;
}

static struct error *annotate(struct annotate_args *args, struct screen *screen, struct invocation *run)
{
	struct session *session __cleanup(session__putp) = NULL;
	struct profile profile __cleanup(profile__exit) = {};
	struct error *err;

	TRY(session__open(&args->session, screen ? &screen->log : run->log, &session));
	if (args->dumps)
		return session__dump(session, run->out) ?: session__conclude(session);
	TRY(profile__open(&profile, &args->hist, session));
	if (screen) {
		TRY(screen__start(screen));
		TRY(session__run_on_screen(session, &profile.tool, screen));
	} else {
		TRY(session__run(session, &profile.tool));
	}

	/* What its lines call counts too, which takes the stacks. A pipe cannot be read again for those. */
	if (!args->source_only && is_for_runtime(session, &profile, args)) {
		args->source_only = true;
		args->hist.children = TRISTATE_UNSET;
		if (screen)
			screen__stop(take(screen));
		if (!session->reader->is_pipe)
			return annotate(args, NULL, run);
	}

	/* If a function was not found, the session's warnings of missing objects say why. */
	err = show(session, &profile, args, screen, run->out);
	return error__first(session__conclude(session), err);
}

struct error *cmd_annotate(struct invocation *run)
{
	struct annotate_args args __cleanup(annotate_args__exit) = {
		.hist = HIST_CONFIG_DEFAULTS,
		.session.symbols.cache = run->cache,
	};
	struct screen screen __cleanup(screen__exit) = {};

	TRY(parse_args(run, &args));
	screen__init(&screen, run->log, run->palette);
	return annotate(&args, args.browses ? &screen : NULL, run);
}
