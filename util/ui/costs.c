// SPDX-License-Identifier: GPL-2.0
#include "util/ui/costs.h"

#include <math.h>

#include "lib/clock.h"
#include "lib/json.h"
#include "lib/text.h"

#define ROW_FORMAT "%c %12s  %12s  %13s  %9s  %-22s "

static bool has_interval(const struct cost_change *change)
{
	return isfinite(change->difference.low);
}

static char *format_cost(const struct costs *costs, double period, const char *sign)
{
	double msec = period / NSEC_PER_MSEC;

	if (!costs->table->counts_time)
		return xasprintf("%s%.0f", sign, period);
	return xasprintf("%s%.*f ms", sign, costs->total.before.value < 10.0 * NSEC_PER_SEC ? 2 : 0, msec);
}

static char *format_ratio(double ratio, const char *if_infinite)
{
	return isfinite(ratio) ? xasprintf("%+.1f%%", 100 * (ratio - 1)) : xstrdup(if_infinite);
}

static char *format_interval(const struct costs *costs, const struct cost_change *change)
{
	char *low __free = NULL, *high __free = NULL;

	if (!has_interval(change))
		return xstrdup("unknown");
	if (!change->before.value && change->after.value) {
		low = format_cost(costs, fmax(change->difference.low, 0), "+");
		return xasprintf("%s or more", low);
	}
	low = format_ratio(change->ratio.low, "");
	high = format_ratio(change->ratio.high, "any");
	return xasprintf("%s to %s", low, high);
}

static void print_change(const struct costs *costs, const struct cost_change *change, struct outbuf *out)
{
	double difference = change->difference.value;
	char *before __free = format_cost(costs, change->before.value, "");
	char *after __free = format_cost(costs, change->after.value, "");
	char *amount __free = format_cost(costs, difference, difference < 0 ? "" : "+");
	char *percent __free = format_ratio(change->ratio.value, "new");
	char *interval __free = format_interval(costs, change);
	char *marked __free =
		xasprintf("%s%c", percent, has_interval(change) && !cost_change__is_sure(change) ? '~' : ' ');

	outbuf__printf(out, ROW_FORMAT, ' ', before, after, amount, marked, interval);
}

/* Prints the key's header for a row of NULL. */
static void print_keys(const struct diff_table *table, const u32 *row, struct outbuf *out)
{
	for (u32 key = 0; key < table->keys.nr; key++)
		outbuf__printf(out, " %-*s", key + 1 < table->keys.nr ? table->keys.at[key].width + 1 : 0,
			       row ? diff_table__text(table, *row, key) : table->keys.at[key].header);
	outbuf__putc(out, '\n');
}

static void print_heading(const struct costs *costs, struct outbuf *out)
{
	u32 nr_before = costs->total.before.nr;

	outbuf__printf(out, "# Event '%s': the cost of a run, from %u run%s before and %u after\n",
		       costs->table->event, nr_before, text__plural(nr_before), costs->total.after.nr);
	if (has_interval(&costs->total))
		outbuf__puts(out, "# ~ is within the spread between runs\n");
	outbuf__printf(out, "#\n" ROW_FORMAT, '#', "Before", "After", "Difference", "Change ",
		       "90% interval");
	print_keys(costs->table, NULL, out);
}

static void print_verdict(const struct costs *costs, double gate, struct outbuf *out)
{
	const struct cost_change *total = &costs->total;
	const char *event = costs->table->event;
	char *interval __free = format_interval(costs, total);

	if (!has_interval(total))
		outbuf__printf(
			out,
			"\nToo few runs to tell whether %s has changed: that takes two a side, and five are better.\n",
			event);
	else if (costs->verdict == VERDICT_FAILS)
		outbuf__printf(out, "\nFailed: %s is worse by more than %g%% (%s).\n", event, gate, interval);
	else if (costs->verdict == VERDICT_PASSES)
		outbuf__printf(out, "\nPassed: %s is not worse by more than %g%% (%s).\n", event, gate,
			       interval);
	else if (costs->verdict == VERDICT_UNDECIDED)
		outbuf__printf(out, "\nToo few runs to tell whether %s is worse by more than %g%% (%s).\n",
			       event, gate, interval);
}

void costs_vec__print(const costs_vec *events, const struct cost_config *config, size_t max_entries,
		      bool quiet, struct outbuf *out)
{
	vec__for_each(costs, events) {
		size_t nr_shown = min(costs->entries.nr, max_entries ?: SIZE_MAX);

		outbuf__repeat(out, '\n', costs > events->at);
		if (!quiet)
			print_heading(costs, out);
		print_change(costs, &costs->total, out);
		outbuf__puts(out, " [total]\n");
		for (size_t i = 0; i < nr_shown; i++) {
			print_change(costs, &costs->entries.at[i], out);
			print_keys(costs->table, &costs->entries.at[i].row, out);
		}
		if (nr_shown < costs->entries.nr && !quiet)
			outbuf__printf(out, "# %zu more: --percent-limit 0 shows all\n",
				       costs->entries.nr - nr_shown);
		print_verdict(costs, config->gate, out);
	}
}

/* ---- JSON ---- */

static void put_number(struct json *json, const char *key, double value)
{
	json__begin_value(json, key);
	if (isfinite(value))
		outbuf__printf(json->out, "%.12g", value);
	else
		outbuf__puts(json->out, "null");
}

static void put_interval(struct json *json, const char *key, struct interval interval, double origin,
			 double scale)
{
	json__begin_object(json, key);
	put_number(json, "value", scale * (interval.value - origin));
	put_number(json, "low", scale * (interval.low - origin));
	put_number(json, "high", scale * (interval.high - origin));
	json__end_object(json);
}

static void put_change(struct json *json, const struct cost_change *change)
{
	put_number(json, "before", change->before.value);
	put_number(json, "after", change->after.value);
	put_interval(json, "difference", change->difference, 0, 1);
	put_interval(json, "percent", change->ratio, 1, 100);
	json__bool(json, "sure", cost_change__is_sure(change));
}

static void put_verdict(struct json *json, enum verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_PASSES] = "passed", [VERDICT_UNDECIDED] = "undecided", [VERDICT_FAILS] = "failed"
	};

	json__string(json, "verdict", names[verdict]);
}

static void put_event(struct json *json, const struct costs *costs)
{
	const struct diff_table *table = costs->table;

	json__begin_object(json, NULL);
	json__string(json, "event", table->event);
	json__string(json, "unit", table->counts_time ? "ns" : "events");
	json__unsigned(json, "runs_before", costs->total.before.nr);
	json__unsigned(json, "runs_after", costs->total.after.nr);
	put_verdict(json, costs->verdict);
	json__begin_object(json, "total");
	put_change(json, &costs->total);
	json__end_object(json);
	json__begin_array(json, "entries");
	vec__for_each(change, &costs->entries) {
		json__begin_object(json, NULL);
		json__begin_object(json, "keys");
		for (u32 key = 0; key < table->keys.nr; key++)
			json__string(json, table->keys.at[key].name,
				     diff_table__text(table, change->row, key));
		json__end_object(json);
		put_change(json, change);
		json__end_object(json);
	}
	json__end_array(json);
	json__end_object(json);
}

void costs_vec__print_json(const costs_vec *events, const struct cost_config *config, struct outbuf *out)
{
	struct json json = { .out = out };

	json__begin_object(&json, NULL);
	put_number(&json, "gate", config->has_gate ? config->gate : NAN);
	json__unsigned(&json, "confidence", INTERVAL_CONFIDENCE_PERCENT);
	put_verdict(&json, costs_vec__verdict(events));
	json__begin_array(&json, "events");
	vec__for_each(costs, events)
		put_event(&json, costs);
	json__end_array(&json);
	json__end_object(&json);
	outbuf__putc(out, '\n');
}
