// SPDX-License-Identifier: GPL-2.0
#include "util/stat/tally.h"

#include <math.h>

#include "util/event/hybrid.h"

static void series__add(struct series *series, double value)
{
	series->sum += value;
	series->sum_of_squares += value * value;
}

double series__error(const struct series *series, u64 nr)
{
	double n = (double)nr, deviations = series->sum_of_squares - series->sum * series->sum / n;

	return nr > 1 && deviations > 0 ? sqrt(deviations / (n - 1) / n) : 0;
}

struct series stat_tally__durations(const struct stat_tally *tally)
{
	struct series series = {};

	vec__for_each(duration, &tally->durations)
		series__add(&series, (double)*duration);
	return series;
}

/* The event that this one is added to, which may be itself. */
static const struct evsel *stat_tally__first_of_sum(const struct stat_tally *tally,
						    const struct evlist *evlist, const struct evsel *evsel)
{
	if (evsel->request.sum_name && tally->config->aggregator.aggregation != AGGREGATE_CPU) {
		evlist__for_each(other, evlist) {
			if (other->request.position == evsel->request.position)
				return other;
		}
	}
	return tally->config->merges_cores ? evlist__first_sibling(evlist, evsel) : evsel;
}

static void stat_tally__add_event(struct stat_tally *tally, const struct evlist *evlist,
				  const struct evsel *evsel)
{
	const struct evsel *first = stat_tally__first_of_sum(tally, evlist, evsel);
	struct tally_event *event =
		first == evsel ? xnew(struct tally_event) : tally->by_evsel.at[first->index];

	vec__push(&tally->by_evsel, event);
	if (first == evsel) {
		*event = (struct tally_event){ .evsel = evsel,
					       .name = xstrdup(evsel->name),
					       .is_of_one_pmu = evsel__pmu_prefix(evsel) };
		vec__push(&tally->events, event);
	} else if (!evsel->request.has_name) {
		replace_string(&event->name, evsel->request.sum_name ? xstrdup(evsel->request.sum_name) :
								       evsel__name_without_pmu(evsel));
		event->is_of_one_pmu = false;
	}
}

static struct stat_row *stat_tally__row(struct stat_tally *tally, struct tally_event *event, u64 aggregate)
{
	struct stat_row *row = intmap__find(&event->rows, aggregate);

	if (!row) {
		row = xnew(struct stat_row);
		*row = (struct stat_row){ .event = event, .aggregate = aggregate };
		intmap__set(&event->rows, aggregate, row);
		vec__push(&tally->rows, row);
	}
	return row;
}

/* Each counter is scaled by its own times, before any are added. */
static void stat_tally__add_slots(struct stat_tally *tally, struct tally_event *event,
				  const struct event_counts *now, const struct event_counts *before)
{
	event->is_supported |= now->is_supported;
	for (size_t i = 0; i < now->slots.nr; i++) {
		const struct count *earlier =
			before && i < before->slots.nr ? &before->slots.at[i].count : &(struct count){};
		struct count count = count__since(&now->slots.at[i].count, earlier);
		struct stat_row *row = stat_tally__row(
			tally, event, aggregator__id(&tally->config->aggregator, &now->slots.at[i]));

		if (now->is_snapshot)
			row->latest_value += (double)now->slots.at[i].count.value;
		else
			row->latest_value +=
				tally->config->scales ? count__estimate(&count) : (double)count.value;
		row->enabled += count.enabled;
		row->running += count.running;
		row->nr_counters += !tally->durations.nr;
	}
}

/* An event that has no counts still gets its rows, to say so: where the one with the most has them. */
static void stat_tally__add_empty_rows(struct stat_tally *tally, const struct count_set *counts)
{
	const struct tally_event *model = NULL;
	bool has_one_aggregate = tally->config->aggregator.aggregation == AGGREGATE_ALL;

	vec__for_each(event, &tally->events) {
		if ((*event)->rows.nr > (model ? model->rows.nr : 0))
			model = *event;
	}
	vec__for_each(event, &tally->events) {
		if ((*event)->rows.nr || ((*event)->is_supported && !has_one_aggregate))
			continue;
		if (!model && (tally->config->aggregator.aggregation != AGGREGATE_THREAD ||
			       counts->thread_list.threads.nr))
			stat_tally__row(tally, *event, 0);
		for (struct intmap_entry *entry = NULL; model && (entry = intmap__next(&model->rows, entry));)
			stat_tally__row(tally, *event, entry->key);
	}
}

static int compare_rows(const void *left, const void *right, void *tally)
{
	const struct stat_row *a = *(struct stat_row *const *)left, *b = *(struct stat_row *const *)right;
	enum aggregation aggregation = ((const struct stat_tally *)tally)->config->aggregator.aggregation;
	int by_event = COMPARE(a->event->evsel->index, b->event->evsel->index),
	    by_aggregate = COMPARE(a->aggregate, b->aggregate);

	if (aggregation == AGGREGATE_THREAD)
		return by_event ?: COMPARE(b->values.sum, a->values.sum) ?: by_aggregate;
	return aggregation == AGGREGATE_CPU ? by_event ?: by_aggregate : by_aggregate ?: by_event;
}

void stat_tally__add(struct stat_tally *tally, const struct count_set *now, const struct count_set *before)
{
	for (size_t i = 0; i < now->events.nr; i++) {
		if (i == tally->by_evsel.nr)
			stat_tally__add_event(tally, now->evlist, evlist__at(now->evlist, i));
		stat_tally__add_slots(tally, tally->by_evsel.at[i], &now->events.at[i],
				      before && i < before->events.nr ? &before->events.at[i] : NULL);
	}
	stat_tally__add_empty_rows(tally, now);
	vec__for_each(row, &tally->rows) {
		series__add(&(*row)->values, (*row)->latest_value);
		(*row)->latest_value = 0;
	}
	vec__push(&tally->durations, now->elapsed - (before ? min(before->elapsed, now->elapsed) : 0));
	if (tally->rows.nr)
		qsort_r(tally->rows.at, tally->rows.nr, sizeof(struct stat_row *), compare_rows, tally);
}

void stat_tally__exit(struct stat_tally *tally)
{
	vec__for_each(row, &tally->rows)
		free(*row);
	vec__for_each(event, &tally->events) {
		free((*event)->name);
		intmap__exit(&(*event)->rows);
		free(*event);
	}
	vec__exit(&tally->rows);
	vec__exit(&tally->events);
	vec__exit(&tally->by_evsel);
	vec__exit(&tally->durations);
}
