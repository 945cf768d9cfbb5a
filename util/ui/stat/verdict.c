// SPDX-License-Identifier: GPL-2.0
/*
 * The line after a top-down table: the largest share of level 1, the larger of its halves, and what to run
 * next.
 */
#include "lib/escape.h"
#include "lib/text.h"
#include "util/stat/formula.h"
#include "util/ui/stat/rows.h"

#define FIND_HOT_CODE "perf record -g"

struct limit {
	const char *name; /* of level 1, the end of the metric's name; of level 2, any part of it */
	const char *cause, *next;
};

static const struct {
	struct limit whole, halves[4];
} limits[] = {
	{ { "frontend_bound", "the front end, which fetches and decodes instructions" },
	  { { "latency", "waiting for instructions, as after misses in their cache or TLB",
	      "perf stat -M l1i_miss_rate,itlb_miss_rate" },
	    { "bandwidth", "how fast instructions are decoded", FIND_HOT_CODE } } },
	{ { "bad_speculation", "bad speculation, mostly mispredicted branches",
	    "perf record -e branch-misses" },
	  { { "mispredicts", "mispredicted branches", "perf record -e branch-misses" },
	    { "clears", "restarts of the pipeline, as after conflicting accesses to memory",
	      "perf c2c record" },
	    { "restarts", "restarts of the pipeline, as after conflicting accesses to memory",
	      "perf c2c record" } } },
	{ { "backend_bound", "the back end, which waits for memory or for its units" },
	  { { "memory", "waiting for memory", "perf mem record" },
	    { "core", "execution units, or chains of dependent instructions", FIND_HOT_CODE },
	    { "cpu", "execution units, or chains of dependent instructions", FIND_HOT_CODE } } },
	{ { "retiring", "the number of its instructions, since the core is mostly at work", FIND_HOT_CODE } },
	{ { "smt_contention", "the other thread of its core", "perf stat -a --per-core" } },
};

struct bottleneck {
	const struct limit *limit;
	const struct formula *formula;
	struct metric_value share;
};

static bool formula__is_beside(const struct formula *a, const struct formula *b)
{
	return a->metric->core == b->metric->core &&
	       text__equals(a->event->evsel->request.cgroup ?: "", b->event->evsel->request.cgroup ?: "");
}

/* Takes the limit instead, if a metric beside `first` stands for it and is larger. */
static bool bottleneck__consider(struct bottleneck *verdict, const struct limit *limit, int level,
				 const struct formulas *formulas, const struct formula *first,
				 const struct stat_tally *tally)
{
	bool has_changed = false;

	vec__for_each(formula, &formulas->all) {
		const char *name = formula->metric->definition->name;
		struct metric_value share;

		if (limit->name && formula->metric->level == level && formula__is_beside(formula, first) &&
		    (level == 1 ? text__ends_with(name, limit->name) : !!strstr(name, limit->name)) &&
		    formula__apply(formula, tally, ALL_AGGREGATES, &share) &&
		    (!verdict->limit || share.value > verdict->share.value)) {
			*verdict = (struct bottleneck){ limit, formula, share };
			has_changed = true;
		}
	}
	return has_changed;
}

static bool metrics__have_level_2(const struct metrics *metrics, const struct pmu *core)
{
	vec__for_each(known, &metrics->library.metrics) {
		if (known->core == core && (metric_definition__is_in(known->definition, "TopdownL2") ||
					    metric_definition__is_in(known->definition, "PipelineL2")))
			return true;
	}
	return false;
}

static void print_verdict(const struct formulas *formulas, const struct formula *first,
			  const struct stat_tally *tally, struct outbuf *out)
{
	const struct metrics *metrics = tally->config->metrics;
	const char *cgroup = first->event->evsel->request.cgroup, *next;
	struct bottleneck whole = {}, half = {};
	size_t largest = 0;
	bool has_halves = false;

	array__for_each(row, limits) {
		if (bottleneck__consider(&whole, &row->whole, 1, formulas, first, tally))
			largest = row - limits;
	}
	if (!whole.limit)
		return;
	array__for_each(limit, limits[largest].halves)
		bottleneck__consider(&half, limit, 2, formulas, first, tally);
	vec__for_each(metric, &metrics->all)
		has_halves |= metric->level == 2;
	if (half.limit)
		whole = half;
	next = whole.limit->next ?:
		       !has_halves && metrics__have_level_2(metrics, first->metric->core) ?
		       "perf stat --topdown --td-level 2" :
		       "perf stat -M Cache,TLB";

	outbuf__puts(out, "\n ");
	if (pmus__are_hybrid(&metrics->library.pmus))
		outbuf__printf(out, "%s: ", first->metric->core->name);
	if (cgroup) {
		outbuf__escaped(out, cgroup);
		outbuf__puts(out, ": ");
	}
	outbuf__printf(out, "Limited by %s (%.0f%% of the slots", whole.limit->cause, whole.share.value);
	if (whole.share.running_share < 100)
		outbuf__printf(out, ", estimated from %.0f%% of the time", whole.share.running_share);
	outbuf__printf(out, "). Next: %s\n", next);
}

/* It takes all of level 1 to know which share is the largest. */
void stat_tally__print_verdicts(const struct stat_tally *tally, struct outbuf *out)
{
	struct formulas formulas __cleanup(formulas__exit) = {};

	formulas__bind(&formulas, tally);
	vec__for_each(formula, &formulas.all) {
		size_t nr_before = 0;

		for (const struct formula *other = formulas.all.at; other < formula; other++)
			nr_before += other->metric->level == 1 && formula__is_beside(other, formula);
		if (formula->metric->level == 1 && nr_before == 3)
			print_verdict(&formulas, formula, tally, out);
	}
}
