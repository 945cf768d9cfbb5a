// SPDX-License-Identifier: GPL-2.0
#include "util/stat/formula.h"

#include <math.h>

#include "lib/color.h"
#include "lib/escape.h"
#include "lib/text.h"
#include "util/event/hybrid.h"

static bool is_same_cgroup(const struct tally_event *a, const struct tally_event *b)
{
	return text__equals(a->evsel->request.cgroup ?: "", b->evsel->request.cgroup ?: "");
}

/* Whether two generic events watch the same things. A clock runs at every level, on every kind of core. */
static bool can_divide(const struct tally_event *event, const struct tally_event *by)
{
	const struct evsel *a = event->evsel, *b = by->evsel;

	if (event->is_of_one_pmu != by->is_of_one_pmu)
		return false;
	return evsel__is_clock(b) ||
	       (a->attr.exclude_user == b->attr.exclude_user &&
		a->attr.exclude_kernel == b->attr.exclude_kernel &&
		a->attr.exclude_host == b->attr.exclude_host &&
		(!event->is_of_one_pmu || !strncmp(a->name, b->name, evsel__pmu_prefix(a) + 1)));
}

/* One in the same group is best, since that ran at the same times. */
static const struct tally_event *formula__find_input(const struct formula *formula,
						     const struct stat_tally *tally, const char *name)
{
	const struct tally_event *event = formula->event, *found = NULL;

	vec__for_each(other, &tally->events) {
		if ((!found || (*other)->evsel->leader == event->evsel->leader) &&
		    metric__means(formula->metric, name, (*other)->evsel) && is_same_cgroup(event, *other) &&
		    (!formula->metric->definition->is_generic || can_divide(event, *other)))
			found = *other;
	}
	return found;
}

/* The clock would include time on the other kinds of core, which the event's own time does not. */
static bool formula__uses_own_time(const struct formula *formula, const char *name)
{
	return formula->metric->definition->is_generic && formula->event->is_of_one_pmu &&
	       text__equals(name, METRIC_CPU_TIME);
}

static const char *metric__event_name(const struct metric *metric, u32 term)
{
	return metric->expression.terms.at[term].event;
}

/* Returns how many of its events are in the first one's group; or -1 if one is missing. */
static int formula__find_inputs(struct formula *formula, const struct stat_tally *tally, u32 first)
{
	const struct metric *metric = formula->metric;
	int nr_together = 0;

	for (u32 term = 0; term < metric->expression.terms.nr; term++) {
		const char *name = metric__event_name(metric, term);
		bool is_event = name && !text__equals(name, METRIC_DURATION);

		vec__push(&formula->inputs, term == first ? formula->event :
					    is_event	  ? formula__find_input(formula, tally, name) :
							    NULL);
	}
	vec__for_each(term, &metric->events) {
		const struct tally_event *input = formula->inputs.at[*term];
		const char *name = metric__event_name(metric, *term);

		if (!input && !text__equals(name, METRIC_DURATION) && !formula__uses_own_time(formula, name))
			return -1;
		nr_together += input && input->evsel->leader == formula->event->evsel->leader;
	}
	return nr_together;
}

/*
 * An event that several groups count for the chosen metrics has a metric only in the group that suits it
 * best.
 */
static void formulas__bind_metric(struct formulas *formulas, const struct stat_tally *tally,
				  const struct metric *metric, bool is_chosen)
{
	VEC(int) merits __cleanup(vec__exit) = {};
	size_t start = formulas->all.nr;
	u32 first = UINT32_MAX;

	vec__for_each(term, &metric->events) {
		if (first == UINT32_MAX && !text__equals(metric__event_name(metric, *term), METRIC_DURATION))
			first = *term;
	}
	vec__for_each(event, &tally->events) {
		struct formula formula = { metric, *event };
		size_t rival = is_chosen ? 0 : merits.nr;
		int merit;

		/* A metric without events is shown beside the first that there is. */
		if (first == UINT32_MAX ?
			    event != tally->events.at :
			    !metric__means(metric, metric__event_name(metric, first), (*event)->evsel))
			continue;
		merit = formula__find_inputs(&formula, tally, first);
		while (rival < merits.nr &&
		       !(text__equals(formulas->all.at[start + rival].event->name, (*event)->name) &&
			 is_same_cgroup(formulas->all.at[start + rival].event, *event)))
			rival++;
		if (merit >= 0 && (rival == merits.nr || merit > merits.at[rival])) {
			struct formula *kept = vec__slot(&formulas->all, start + rival);

			*vec__slot(&merits, rival) = merit;
			swap(*kept, formula);
		}
		vec__exit(&formula.inputs);
	}
}

void formulas__bind(struct formulas *formulas, const struct stat_tally *tally)
{
	const struct metrics *metrics = tally->config->metrics ?: &formulas->defaults;

	if (!tally->config->metrics)
		error__discard(metrics__choose(&formulas->defaults, &(struct metric_request){}, NULL));
	vec__for_each(metric, &metrics->all)
		formulas__bind_metric(formulas, tally, metric, metrics->were_chosen);
}

void formulas__exit(struct formulas *formulas)
{
	vec__for_each(formula, &formulas->all)
		vec__exit(&formula->inputs);
	vec__exit(&formulas->all);
	metrics__exit(&formulas->defaults);
}

static struct stat_row tally_event__sum(const struct tally_event *event, u64 aggregate)
{
	const struct stat_row *only = intmap__find(&event->rows, aggregate);
	struct stat_row sum = {};

	if (aggregate != ALL_AGGREGATES || only)
		return only ? *only : sum;
	intmap__for_each(entry, &event->rows) {
		const struct stat_row *row = entry->value;

		sum.values.sum += row->values.sum;
		sum.enabled += row->enabled;
		sum.running += row->running;
	}
	return sum;
}

/* Of all the runs together. A clock counts nanoseconds. */
static double formula__input(const struct formula *formula, const struct stat_tally *tally, u32 term,
			     u64 aggregate)
{
	const struct tally_event *input = formula->inputs.at[term];
	const char *name = metric__event_name(formula->metric, term);
	struct stat_row row = tally_event__sum(input ?: formula->event, aggregate);

	if (text__equals(name, METRIC_DURATION))
		return stat_tally__durations(tally).sum / NSEC_PER_SEC;
	if (input != formula->event && formula__uses_own_time(formula, name))
		return (double)(tally->config->scales ? row.enabled : row.running);
	if (!input || !row.running)
		return NAN;
	return evsel__is_clock(input->evsel) ? row.values.sum : row.values.sum * input->evsel->scale;
}

bool formula__apply(const struct formula *formula, const struct stat_tally *tally, u64 aggregate,
		    struct metric_value *result)
{
	const struct metric *metric = formula->metric;
	double *values __free = xcalloc(metric->expression.terms.nr, sizeof(*values));

	for (u32 term = 0; term < metric->expression.terms.nr; term++) {
		if (metric__event_name(metric, term))
			values[term] =
				stat_tally__mean(tally, formula__input(formula, tally, term, aggregate));
	}
	*result = (struct metric_value){ metric__evaluate(metric, values), .running_share = 100 };
	if (!isnan(values[metric->is_poor]))
		result->is_poor = values[metric->is_poor] != 0 ? TRISTATE_ON : TRISTATE_OFF;
	vec__for_each(term, &metric->events) {
		struct stat_row row =
			tally_event__sum(formula->inputs.at[*term] ?: formula->event, aggregate);

		if (row.running < row.enabled)
			result->running_share =
				fmin(result->running_share, 100 * (double)row.running / (double)row.enabled);
	}
	return isfinite(result->value);
}

char *metric__label(const struct metric *metric)
{
	const struct metric_definition *definition = metric->definition;
	char *label __free =
		xasprintf("%s%s%s", definition->unit ?: "", definition->unit ? "  " : "", definition->name);

	return escape__dup(label);
}

void metric__print_value(const struct metric *metric, struct metric_value value, int width,
			 struct outbuf *out)
{
	enum color color = value.is_poor == TRISTATE_ON ? COLOR_RED :
			   value.is_poor		? COLOR_GREEN :
							  COLOR_NONE;

	outbuf__begin_color(out, color);
	outbuf__printf(out, "%*.*f", width, metric->definition->decimals, value.value);
	outbuf__end_color(out, color);
}
