// SPDX-License-Identifier: GPL-2.0
#include "util/hist/costs.h"

#include <math.h>

#define TOTAL_ROW UINT32_MAX

/* Notes in `side` how finely the run was measured. */
static double cost_of_run(const struct diff *diff, const struct diff_table *table, u32 row, u32 file,
			  struct mean *side)
{
	struct counts total = table->totals[file].counts;

	/* Where every event was a sample, nothing is rounded. */
	if (total.period > total.nr_samples)
		side->resolution = fmax(side->resolution, (double)total.period / (double)total.nr_samples);
	return (double)(row == TOTAL_ROW ? total : diff__side(diff, table, row, file).entry).period;
}

static struct cost_change compare_row(const struct diff *diff, const struct diff_table *table, u32 row,
				      const struct cost_config *config)
{
	struct cost_change change = { .row = row };

	for (u32 file = 0; file < diff->nr_files; file++) {
		struct mean *side = file < config->nr_before ? &change.before : &change.after;

		if (!table->totals[file].has_event)
			continue;
		if (!config->are_paired)
			mean__add(side, cost_of_run(diff, table, row, file, side));
		else if (side == &change.after)
			means__add_pair(
				&change.before,
				cost_of_run(diff, table, row, file - config->nr_before, &change.before), side,
				cost_of_run(diff, table, row, file, side));
	}
	change.difference = means__difference(&change.before, &change.after);
	change.ratio = means__ratio(&change.before, &change.after);
	return change;
}

/* A large function that merely varies must not push aside a smaller one that has changed. */
static double least_change(const struct cost_change *change)
{
	return fmax(fmax(change->difference.low, -change->difference.high), 0);
}

static int compare_changes(const void *first, const void *second)
{
	const struct cost_change *a = first, *b = second;

	if (least_change(a) != least_change(b))
		return COMPARE(least_change(b), least_change(a));
	return COMPARE(fabs(b->difference.value), fabs(a->difference.value)) ?: COMPARE(a->row, b->row);
}

static enum verdict judge(struct interval ratio, const struct cost_config *config)
{
	/* The excess keeps a change of exactly the gate from failing by a rounding error. */
	double allowed = 1 + config->gate / 100 + 1e-9;

	if (!config->has_gate)
		return VERDICT_NONE;
	if (ratio.low > allowed)
		return VERDICT_FAILS;
	return ratio.high <= allowed ? VERDICT_PASSES : VERDICT_UNDECIDED;
}

struct error *costs__compare(costs_vec *events, const struct diff *diff, const struct cost_config *config)
{
	bool has_rows = false;

	vec__for_each(table, &diff->tables)
		has_rows |= table->rows.nr > 0;
	if (!has_rows && config->is_filtered)
		return error__new("the filters hide every sample");

	vec__for_each(table, &diff->tables) {
		struct costs *costs;

		if (has_rows && !table->rows.nr)
			continue;
		costs = vec__add(events);
		costs->table = table;
		costs->total = compare_row(diff, table, TOTAL_ROW, config);
		if (config->is_filtered && !costs->total.after.value)
			return error__hint(
				error__new("the filters leave no %s of the runs after", table->event),
				"A gate on what has been renamed would pass whatever it costs.");
		costs->verdict = judge(costs->total.ratio, config);
		for (u32 row = 0; row < table->rows.nr; row++) {
			struct cost_change change = compare_row(diff, table, row, config);

			if (100 * fabs(change.difference.value) >=
			    config->percent_limit * costs->total.before.value)
				vec__push(&costs->entries, change);
		}
		vec__sort(&costs->entries, compare_changes);
	}
	return NULL;
}

void costs_vec__exit(costs_vec *events)
{
	vec__for_each(costs, events)
		vec__exit(&costs->entries);
	vec__exit(events);
}

enum verdict costs_vec__verdict(const costs_vec *events)
{
	enum verdict worst = VERDICT_NONE;

	vec__for_each(costs, events)
		worst = max(worst, costs->verdict);
	return worst;
}
