// SPDX-License-Identifier: GPL-2.0
#include "util/hist/diff.h"

#include <math.h>

#include "lib/text.h"
#include "util/event/hybrid.h"
#include "util/hist/clones.h"
#include "util/hist/event-choice.h"

#define MISLEADING_CHANGE_PERCENT 10

/* How well an event of a later file stands for one of the baseline's. */
enum likeness { UNLIKE, BOTH_CLOCKS, SAME_COUNTER, SAME_NAME };

static char *plain_name_of(const struct profile *profile, const struct evsel *evsel)
{
	bool is_merged = merge__name(&profile->merge, evsel) != evsel->name;

	return is_merged ? evsel__name_without_pmu(evsel) : xstrdup(evsel->name);
}

static enum likeness likeness_of(const struct diff_table *table, const struct profile *profile,
				 const struct evsel *evsel)
{
	char *name __free = plain_name_of(profile, evsel);

	if (text__equals(table->plain_name, name))
		return SAME_NAME;
	/* Other types and tracepoints get their numbers at boot. */
	if (evsel->attr.type == table->type && evsel->attr.config == table->config &&
	    table->type < PERF_TYPE_MAX && !evsel__is_tracepoint(evsel))
		return SAME_COUNTER;
	return table->is_clock && evsel__is_clock(evsel) ? BOTH_CLOCKS : UNLIKE;
}

static void list_keys(const struct profile *profile, const struct evsel *evsel, column_vec *keys)
{
	vec__for_each(shown, &profile->layout.shown) {
		struct column *column = *shown;

		if (!column__is_measure(column) && !column->is_left_out &&
		    (!column->field || column->event == evsel->index))
			vec__push(keys, column);
	}
}

static void diff__add_table(struct diff *diff, const struct profile *profile, const struct evsel *evsel)
{
	struct diff_table *table = vec__add(&diff->tables);
	char *plain_name __free = plain_name_of(profile, evsel);
	column_vec keys __cleanup(vec__exit) = {};

	list_keys(profile, evsel, &keys);
	*table = (struct diff_table){
		.event = strpool__intern(&diff->texts, merge__name(&profile->merge, evsel)),
		.plain_name = strpool__intern(&diff->texts, plain_name),
		.type = evsel->attr.type,
		.config = evsel->attr.config,
		.is_clock = evsel__is_clock(evsel),
		.counts_time = merge__counts_time(&profile->merge, evsel),
		.rows.width = keys.nr,
		.totals = xcalloc(diff->nr_files, sizeof(*table->totals)),
	};
	vec__for_each(key, &keys) {
		const char *header = strpool__intern_escaped(&diff->texts, (*key)->header);

		vec__push(&table->keys,
			  (struct diff_key){ strpool__intern(&diff->texts, (*key)->name), header,
					     max((*key)->min_width, (int)strlen(header)), (*key)->is_ragged,
					     (*key)->aligns_right });
	}
}

/* The id of what a text matches by. */
static u32 diff__match_id(struct diff *diff, const struct column *key, const char *text)
{
	const char *name = key->base ?: key->name;
	char *origin __free = text__equals(name, "symbol") ? clone__origin(text) : NULL;

	/* Generated code is named after its process, which is another one in each run. */
	if (text__equals(name, "dso") && text__starts_with(text, JIT_OBJECT_NAME " tid "))
		text = JIT_OBJECT_NAME;
	return strpool__id(&diff->texts, origin ?: text, strlen(origin ?: text));
}

/* A row has the texts of its entries as long as they agree, and otherwise what they match by. */
static void diff_table__label(struct diff_table *table, u32 row, const char *const *texts,
			      const struct strpool *pool)
{
	for (u32 i = 0; i < table->keys.nr; i++) {
		const char **label = vec__slot(&table->labels, (size_t)row * table->keys.nr + i);

		if (*label && *label != texts[i])
			*label = pool->strings.at[tuples__value(&table->rows, row, i)];
		else
			*label = texts[i];
	}
}

/* Only the periods of callees are added up, so the number of their samples is taken to be in proportion. */
static struct counts counts_of(const struct hists *hists, const struct hist_entry *entry)
{
	const struct hist_stats *stats = hists__stats(hists, entry);
	double share = percent_of(stats->children, hists->totals->period) / 100;

	if (!hists->profile->children)
		return stats->self;
	return (struct counts){ stats->children, (u64)ceil(share * (double)hists->totals->nr_samples) };
}

static struct error *diff__fill(struct diff *diff, struct diff_table *table, struct profile *profile,
				const struct evsel *evsel)
{
	u64 *ids __free = xcalloc(table->keys.nr + 1, sizeof(*ids));
	const char **texts __free = xcalloc(table->keys.nr + 1, sizeof(*texts));
	struct hists hists __cleanup(hists__exit) = {};
	column_vec keys __cleanup(vec__exit) = {};
	struct outbuf text __outbuf = {};

	list_keys(profile, evsel, &keys);
	if (keys.nr != table->keys.nr)
		return error__hint(error__new("%s has other fields than in the baseline", evsel->name),
				   "Name the fields to compare with -s.");

	hists__build(&hists, profile, evsel->index, 1);
	table->totals[diff->nr_added] = (struct diff_total){ true, hists.totals[0] };
	vec__for_each(entry, &hists.entries) {
		size_t first;
		u32 row;

		for (size_t i = 0; i < keys.nr; i++) {
			struct cell cell = hists__cell(&hists, entry, keys.at[i]);

			text.len = 0;
			keys.at[i]->print(&cell, &text);
			texts[i] = strpool__intern(&diff->texts, outbuf__str(&text));
			ids[i] = diff__match_id(diff, keys.at[i], texts[i]);
			table->keys.at[i].width = max(table->keys.at[i].width, (int)text.len);
		}
		row = tuples__id(&table->rows, ids);
		diff_table__label(table, row, texts, &diff->texts);
		first = (size_t)row * diff->nr_files;
		vec__slot(&table->counts, first + diff->nr_files - 1);
		counts__add(&table->counts.at[first + diff->nr_added], counts_of(&hists, entry));
	}
	return NULL;
}

static bool diff__takes(const struct diff *diff, struct profile *profile, const struct evsel *evsel)
{
	if (profile__has_samples(profile, evsel->index, 1))
		return true;
	return diff->counts_zeros && !evsel__is_dummy(evsel) &&
	       merge__target(&profile->merge, evsel) == evsel->index;
}

/* A rare event may well not happen in a run. Time always passes, so without it the run was not seen. */
static bool diff__finds_empty(const struct diff *diff, struct profile *profile)
{
	bool may_be_zero = diff->counts_zeros;

	evlist__for_each(evsel, profile->evlist)
		may_be_zero &= !evsel__tells_running_time(evsel);
	return !may_be_zero && !profile__has_samples(profile, 0, evlist__nr(profile->evlist));
}

static struct error *diff__add_baseline(struct diff *diff, struct profile *profile, const char *path)
{
	const struct evsel *chosen = NULL;

	if (diff->event)
		TRY(error__prefix(evlist__choose(profile->evlist, &profile->merge, diff->event, &chosen),
				  "%s", path));
	evlist__for_each(evsel, profile->evlist) {
		if ((!chosen || evsel == chosen) && diff__takes(diff, profile, evsel)) {
			diff__add_table(diff, profile, evsel);
			TRY(diff__fill(diff, &vec__last(&diff->tables), profile, evsel));
		}
	}
	return diff->tables.nr ? NULL : error__new("%s has no samples to compare", path);
}

/* Pairs events with tables that are still free, so that two events of one name are taken in their order. */
static struct error *diff__pair(struct diff *diff, struct profile *profile, enum likeness likeness,
				bool *is_paired, const char *path, struct log *log)
{
	vec__for_each(table, &diff->tables) {
		evlist__for_each(evsel, profile->evlist) {
			if (table->totals[diff->nr_added].has_event || is_paired[evsel->index] ||
			    likeness_of(table, profile, evsel) != likeness ||
			    !diff__takes(diff, profile, evsel))
				continue;
			if (likeness != SAME_NAME)
				log__warning(log, "comparing the baseline's %s with %s of %s", table->event,
					     merge__name(&profile->merge, evsel), path);
			TRY(diff__fill(diff, table, profile, evsel));
			is_paired[evsel->index] = true;
		}
	}
	return NULL;
}

static struct error *diff__add_other(struct diff *diff, struct profile *profile, const char *path,
				     struct log *log)
{
	size_t nr_events = evlist__nr(profile->evlist);
	bool *is_paired __free = xcalloc(nr_events + 1, sizeof(*is_paired));

	for (enum likeness likeness = SAME_NAME; likeness != UNLIKE; likeness--)
		TRY(diff__pair(diff, profile, likeness, is_paired, path, log));
	if (!memchr(is_paired, true, nr_events))
		return error__hint(error__new("%s has samples of none of the baseline's events", path),
				   "Record both with the same events; the baseline has %s.",
				   diff->tables.at->event);

	vec__for_each(table, &diff->tables) {
		if (!table->totals[diff->nr_added].has_event)
			log__warning(log, "%s has no samples of %s", path, table->event);
	}
	evlist__for_each(evsel, profile->evlist) {
		if (!diff->event && !is_paired[evsel->index] &&
		    profile__has_samples(profile, evsel->index, 1))
			log__warning(log, "%s of %s is left out: the baseline has no samples of it",
				     merge__name(&profile->merge, evsel), path);
	}
	return NULL;
}

struct error *diff__add(struct diff *diff, struct profile *profile, const char *path, struct log *log)
{
	if (diff__finds_empty(diff, profile))
		return error__new("%s has no samples to compare", path);
	TRY(diff->nr_added ? diff__add_other(diff, profile, path, log) :
			     diff__add_baseline(diff, profile, path));
	diff->nr_added++;
	return NULL;
}

struct ranking {
	const struct diff *diff;
	const struct diff_table *table;
	u32 file;
};

/* Higher comes first. */
static double ranking__value(const struct ranking *ranking, u32 row)
{
	const struct diff_method *method = &ranking->diff->method;
	struct diff_side base = diff__side(ranking->diff, ranking->table, row, 0);
	struct diff_side other = diff__side(ranking->diff, ranking->table, row, ranking->file);
	double value;

	if (!ranking->file || !ranking->table->totals[ranking->file].has_event)
		return (double)base.entry.period;
	value = diff_method__compare(method, base, other);
	if (isnan(value))
		return -INFINITY;
	return method->kind == DIFF_DELTA_ABS ? fabs(value) : value;
}

static int compare_rows(const void *first, const void *second, void *context)
{
	const struct ranking *ranking = context;
	u32 a = *(const u32 *)first, b = *(const u32 *)second;
	double value_a = ranking__value(ranking, a), value_b = ranking__value(ranking, b);

	/* Rows were made in report's order, file by file. */
	return COMPARE(value_b, value_a) ?: COMPARE(a, b);
}

static bool diff__reaches(const struct diff *diff, const struct diff_table *table, u32 row, double percent)
{
	for (u32 file = 0; file < diff->nr_files; file++) {
		if (diff_side__percent(diff__side(diff, table, row, file)) >= percent)
			return true;
	}
	return false;
}

void diff__sort(struct diff *diff, u32 file, bool baseline_only, double percent_limit)
{
	vec__for_each(table, &diff->tables) {
		struct ranking ranking = { diff, table, file };

		table->order.nr = 0;
		for (u32 row = 0; row < table->rows.nr; row++) {
			if ((!baseline_only || diff__side(diff, table, row, 0).entry.nr_samples) &&
			    diff__reaches(diff, table, row, percent_limit))
				vec__push(&table->order, row);
		}
		if (table->order.nr)
			qsort_r(table->order.at, table->order.nr, sizeof(u32), compare_rows, &ranking);
	}
}

void diff__warn_of_totals(const struct diff *diff, char *const *paths, struct log *log)
{
	const struct diff_method by_ratio = { DIFF_RATIO };

	if (!diff_method__compares_shares(&diff->method))
		return;
	vec__for_each(table, &diff->tables) {
		struct diff_side base = { table->totals->counts, table->totals->counts };

		for (u32 file = 1; file < diff->nr_files; file++) {
			struct diff_side other = { table->totals[file].counts, table->totals[file].counts };
			double change = 100 * (diff_method__compare(&by_ratio, base, other) - 1);

			if (!other.total.period || !(fabs(change) >= MISLEADING_CHANGE_PERCENT) ||
			    diff_method__is_noise(&by_ratio, base, other))
				continue;
			log__error(
				log, LOG_LEVEL_WARNING,
				error__hint(
					error__new(
						"%s has %.0f%% %s %s than the baseline, so the share of an unchanged function %s",
						paths[file], fabs(change), change > 0 ? "more" : "less",
						table->event, change > 0 ? "falls" : "rises"),
					"The table compares shares. --gate PERCENT compares the costs themselves."));
		}
	}
}

void diff__exit(struct diff *diff)
{
	vec__for_each(table, &diff->tables) {
		vec__exit(&table->keys);
		tuples__exit(&table->rows);
		vec__exit(&table->labels);
		vec__exit(&table->counts);
		vec__exit(&table->order);
		free(table->totals);
	}
	vec__exit(&diff->tables);
	strpool__exit(&diff->texts);
}
