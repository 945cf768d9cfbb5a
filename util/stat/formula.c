// SPDX-License-Identifier: GPL-2.0
#include "util/stat/formula.h"

#include "lib/color.h"
#include "lib/text.h"
#include "util/event/hybrid.h"

/* Whether the two watch the same things. A clock runs at every level, on every kind of core. */
static bool can_divide(const struct tally_event *event, const struct tally_event *by, bool is_clock)
{
	const struct evsel *a = event->evsel, *b = by->evsel;

	if (!text__equals(a->request.cgroup ?: "", b->request.cgroup ?: "") ||
	    event->is_of_one_pmu != by->is_of_one_pmu)
		return false;
	return is_clock || (a->attr.exclude_user == b->attr.exclude_user &&
			    a->attr.exclude_kernel == b->attr.exclude_kernel &&
			    a->attr.exclude_host == b->attr.exclude_host &&
			    (!event->is_of_one_pmu || !strncmp(a->name, b->name, evsel__pmu_prefix(a) + 1)));
}

/* One in the same group is best, since that ran at the same times. */
static const struct tally_event *find_divisor(const struct stat_tally *tally, const struct tally_event *event,
					      const char *name)
{
	const struct tally_event *found = NULL;

	vec__for_each(other, &tally->events) {
		if ((!found || (*other)->evsel->leader == event->evsel->leader) &&
		    evsel__counts_generic((*other)->evsel, name) &&
		    can_divide(event, *other, text__equals(name, METRIC_CPU_TIME)))
			found = *other;
	}
	return found;
}

struct formula stat_tally__formula(const struct stat_tally *tally, const struct tally_event *event)
{
	metric_set chosen = tally->config->metrics;

	metrics__for_each(metric) {
		const struct tally_event *divisor;

		if ((chosen && !metric_set__has(chosen, metric)) ||
		    !evsel__counts_generic(event->evsel, metric->event))
			continue;

		/* The clock would include time on the other kinds of core, which the event's own time does
		 * not. */
		if (!metric->divisor ||
		    (event->is_of_one_pmu && text__equals(metric->divisor, METRIC_CPU_TIME)))
			return (struct formula){ metric };
		divisor = find_divisor(tally, event, metric->divisor);
		return (struct formula){ divisor ? metric : NULL, divisor };
	}
	return (struct formula){};
}

bool formula__apply(const struct formula *formula, const struct stat_tally *tally, const struct stat_row *row,
		    double *value)
{
	double divisor;

	if (!formula->metric || !row->running)
		return false;
	if (formula->divisor) {
		const struct stat_row *other = intmap__find(&formula->divisor->rows, row->aggregate);

		divisor = other ? other->values.sum : 0;
	} else if (formula->metric->divisor) {
		divisor = (double)(tally->config->scales ? row->enabled : row->running);
	} else {
		divisor = stat_tally__durations(tally).sum;
	}
	if (divisor > 0)
		*value = formula->metric->factor * row->values.sum / divisor;
	return divisor > 0;
}

char *metric__label(const struct metric *metric)
{
	return metric->unit ? xasprintf("%s  %s", metric->unit, metric->name) : xstrdup(metric->name);
}

void metric__print_value(const struct metric *metric, double value, int width, struct outbuf *out)
{
	bool is_poor = value < metric->floor || (metric->ceiling && value > metric->ceiling);
	enum color color = is_poor ? COLOR_RED : metric->floor || metric->ceiling ? COLOR_GREEN : COLOR_NONE;

	outbuf__begin_color(out, color);
	outbuf__printf(out, "%*.*f", width, metric->decimals, value);
	outbuf__end_color(out, color);
}
