// SPDX-License-Identifier: GPL-2.0
/* perf list: show the events that this machine has. */
#include "builtin.h"
#include "lib/output-file.h"

#include <fnmatch.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/probe/markers.h"
#include "util/ui/list.h"

struct list_args {
	struct list_style style;
	const char *output, *unit;
	int verbose;
};

#define OPTION_STRUCT struct list_args
static const struct option options[] = {
	OPT_BOOL('d', "desc", style.has_descriptions, "describe the events (default)"),
	OPT_BOOL('v', "long-desc", style.has_descriptions, "the same"),
	OPT_BOOL(0, "details", style.has_encodings, "show what each name stands for"),
	OPT_BOOL('j', "json", style.is_json, "print JSON"),
	OPT_BOOL(0, "raw-dump", style.is_raw, "print only the names, on one line"),
	OPT_STRING('o', "output", output, "file", "print to this file"),
	OPT_STRING(0, "unit", unit, "pmu", "show only this PMU's events"),
	OPT_COUNT(0, "debug", verbose, "say more on standard error"),
	OPT_LACKING(0, "deprecated"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	"perf list", "[<options>] [hw|sw|cache|tracepoint|pmu|pfm|metric|metricgroup|sdt|<glob>]...", options,
	OPERANDS_MIXED
};

static const struct category {
	const char *name, *alias;
	int kinds;
} categories[] = {
	{ "hw", "hardware", EVENTS_HARDWARE },
	{ "sw", "software", EVENTS_SOFTWARE },
	{ "cache", "hwcache", EVENTS_CACHE },
	{ "tracepoint", "tracepoints", EVENTS_TRACEPOINT },
	{ "pmu", "pmus", EVENTS_PMU | EVENTS_VENDOR },
	{ "pfm", "vendor", EVENTS_VENDOR },
	{ "metric", "metrics", EVENTS_METRIC },
	{ "metricgroup", "metricgroups", EVENTS_METRIC_GROUP },
	{ "sdt", "sdt", EVENTS_MARKER },
};

static const struct category *category__find(const char *word)
{
	array__for_each(category, categories) {
		if (text__equals(word, category->name) || text__equals(word, category->alias))
			return category;
	}
	return NULL;
}

/* Which kinds of event the words can match, so that no others need be read. */
static int kinds_for(const struct args *words)
{
	int kinds = words->argc ? 0 : ~(EVENTS_METRIC | EVENTS_METRIC_GROUP);

	for (int i = 0; i < words->argc; i++) {
		const struct category *category = category__find(words->argv[i]);

		kinds |= category		     ? category->kinds :
			 strchr(words->argv[i], ':') ? EVENTS_TRACEPOINT :
						       ~EVENTS_MARKER;
		kinds |= text__starts_with(words->argv[i], "sdt") ? EVENTS_MARKER : 0;
	}
	return kinds;
}

/* A word that is neither a category nor a glob may be any part of a name, or a PMU's whole name. */
static bool entry_matches(const struct catalog_entry *entry, const char *word)
{
	const struct category *category = category__find(word);
	char *name __free = catalog_entry__name(entry);

	if (category)
		return entry->kind & category->kinds;
	if (!strpbrk(word, "*?["))
		return strcasestr(name, word) || text__equals(entry->pmu, word);
	return !fnmatch(word, name, FNM_CASEFOLD) || !fnmatch(word, entry->name, FNM_CASEFOLD);
}

static bool is_wanted(const struct catalog_entry *entry, const struct list_args *args,
		      const struct args *words)
{
	bool matches = !words->argc;

	for (int i = 0; i < words->argc; i++)
		matches = matches || entry_matches(entry, words->argv[i]);
	return matches && (!args->unit || pmu__matches(&(struct pmu){ .name = entry->pmu }, args->unit));
}

static struct error *list(const struct list_args *args, struct invocation *run, struct outbuf *out)
{
	struct event_catalog catalog __cleanup(event_catalog__exit) = {
		.tracefs = run->tracefs, .with_encodings = args->style.has_encodings || args->style.is_json
	};
	entry_selection selection __cleanup(vec__exit) = {};
	struct pmus pmus __cleanup(pmus__exit) = {};
	bool is_text = !args->style.is_json && !args->style.is_raw;

	catalog.kinds = kinds_for(&run->args);
	event_catalog__fill(&catalog, pmus__load(&pmus), run->log);
	if (run->args.argc && (catalog.kinds & EVENTS_MARKER))
		event_catalog__add_markers(&catalog, run->cache);
	log__debug(run->log, "found %zu events of the kinds that were asked for", catalog.entries.nr);
	vec__for_each(entry, &catalog.entries) {
		if (is_wanted(entry, args, &run->args))
			vec__push(&selection, entry);
	}
	list__print(&selection, &args->style, out);
	if (is_text && !run->args.argc && !args->unit)
		list__print_forms(&pmus, out);
	if (is_text && !selection.nr)
		log__warning(run->log, "no such events were found on this machine");
	return NULL;
}

struct error *cmd_list(struct invocation *run)
{
	struct list_args args = { .style.has_descriptions = true };
	struct output_file_config output = { .method = OUTPUT_TRUNCATE,
					     .links = FOLLOW_UNPLANTED_LINKS,
					     .mode = DEFFILEMODE };
	struct output_file file __output_file = {};

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	log__set_verbosity(run->log, false, args.verbose);
	if (!args.output) {
		invocation__page(run);
		return list(&args, run, run->out);
	}
	output.path = args.output;
	TRY(output_file__open(&file, &output));
	TRY(list(&args, run, file.out));
	return outbuf__flush(file.out);
}
