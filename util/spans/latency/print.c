// SPDX-License-Identifier: GPL-2.0
/* What perf latency shows, as text and as JSON. */
#include "lib/escape.h"
#include "lib/json.h"
#include "lib/pattern.h"
#include "lib/text.h"
#include "util/probe/names.h"
#include "util/spans/latency/calls.h"
#include "util/spans/stacks.h"

#define TIME_WIDTH 11
#define MAX_CALLERS 12
#define MAX_PLACES 4 /* of each kind */
#define MAX_PATH_NAMES 8

static const struct {
	const char *key, *text;
} fates[NR_CALL_FATES] = {
	[FATE_UNWOUND] = { "unwound", "left by an exception, a panic or a longjmp" },
	[FATE_THREAD_EXITED] = { "thread_exited", "whose thread exited before a return" },
	[FATE_STILL_RUNNING] = { "still_running", "still running at the end" },
	[FATE_LOST] = { "lost", "during which events were lost" },
};

/* The pieces of a call that have the same path and the same waker. */
struct call_place {
	struct call_piece sum;
	char *path;
};

struct explanation {
	u64 amounts[PIECE_SAMPLE + 1];
	u64 running;
	VEC(struct call_place) places; /* by kind, and then the largest first */
};

static void explanation__exit(struct explanation *explanation)
{
	vec__for_each(place, &explanation->places)
		free(place->path);
	vec__exit(&explanation->places);
}

/*
 * From the innermost function out to the one that is timed. Of the kernel, only the one that waits or runs.
 */
static char *describe_path(struct frames *frames, u32 stack, const char *function)
{
	static const char *const scheduler[] = { "*schedule*", "perf_*", "__perf_*", "___perf_*", NULL };
	stack_name_vec names __cleanup(vec__exit) = {};
	struct outbuf path = {};
	size_t nr = 0;

	stack__name(frames, stack, &names);
	vec__for_each(name, &names) {
		bool is_last = !name->is_in_kernel && function_name__matches(function, name->frame.name);

		if (name->is_in_kernel && (nr || globs__match(scheduler, name->frame.name)))
			continue;
		if (!name->is_in_kernel && text__starts_with(name->frame.name, "[") && nr)
			break; /* the kernel's return probe hides the rest */
		if (++nr <= MAX_PATH_NAMES || is_last)
			outbuf__printf(&path, "%s%s", nr > 1 ? " < " : "", name->frame.name);
		else if (nr == MAX_PATH_NAMES + 1)
			outbuf__puts(&path, " < ...");
		if (is_last)
			break;
	}
	outbuf__puts(&path, nr ? "" : "[unknown]");
	return outbuf__detach(&path);
}

static int compare_places(const void *first, const void *second)
{
	const struct call_place *a = first, *b = second;

	return COMPARE(a->sum.kind, b->sum.kind)	     ?:
		       COMPARE(b->sum.amount, a->sum.amount) ?:
							       strcmp(a->path, b->path);
}

static void explanation__add(struct explanation *explanation, struct call_place added)
{
	vec__for_each(place, &explanation->places) {
		if (place->sum.kind == added.sum.kind && place->sum.waker == added.sum.waker &&
		    text__equals(place->path, added.path)) {
			place->sum.amount += added.sum.amount;
			free(added.path);
			return;
		}
	}
	vec__push(&explanation->places, added);
}

static struct explanation slow_call__explain(const struct slow_call *call, struct frames *frames,
					     const char *function)
{
	struct explanation explanation = {};

	vec__for_each(piece, &call->pieces) {
		explanation.amounts[piece->kind] += piece->amount;
		if (piece->kind != PIECE_PREEMPTED)
			explanation__add(
				&explanation,
				(struct call_place){ *piece, describe_path(frames, piece->stack, function) });
	}
	explanation.running = call->nsec - min(call->nsec, explanation.amounts[PIECE_BLOCKED] +
								   explanation.amounts[PIECE_PREEMPTED]);
	vec__sort(&explanation.places, compare_places);
	return explanation;
}

static void put_part(u64 nsec, const char *what, struct outbuf *out)
{
	outbuf__duration(out, nsec, TIME_WIDTH + 4);
	outbuf__printf(out, "  %s", what);
}

static void explanation__print(const struct explanation *explanation, struct outbuf *out)
{
	u64 nr_samples = explanation->amounts[PIECE_SAMPLE], other_waits = 0;
	u32 nr_waits = 0, nr_runs = 0;

	vec__for_each(place, &explanation->places) {
		if (place->sum.kind != PIECE_BLOCKED)
			break;
		if (nr_waits++ >= MAX_PLACES) {
			other_waits += place->sum.amount;
			continue;
		}
		put_part(place->sum.amount, "blocked in ", out);
		outbuf__printf(out, "%s\n", place->path);
		if (place->sum.waker)
			outbuf__printf(out, "%*swoken by %s\n", TIME_WIDTH + 8, "", place->sum.waker);
	}
	if (other_waits)
		put_part(other_waits, "blocked elsewhere\n", out);
	if (explanation->amounts[PIECE_PREEMPTED])
		put_part(explanation->amounts[PIECE_PREEMPTED], "preempted, or waiting for a CPU\n", out);
	put_part(explanation->running, "running", out);
	outbuf__printf(out, nr_samples ? " (%" PRIu64 " sample%s)\n" : "\n", nr_samples,
		       text__plural(nr_samples));
	vec__for_each(place, &explanation->places) {
		if (place->sum.kind == PIECE_SAMPLE && nr_runs++ < MAX_PLACES)
			outbuf__printf(out, "%*.0f%%  %s\n", TIME_WIDTH + 10,
				       100.0 * place->sum.amount / nr_samples, place->path);
	}
}

static void call_timer__print_slow_call(struct call_timer *timer, const struct timed_function *function,
					const struct slow_call *call, struct outbuf *out)
{
	struct frames *frames = &timer->run.session->frames;
	struct explanation explanation __cleanup(explanation__exit) =
		slow_call__explain(call, frames, function->name);
	stack_name_vec names __cleanup(vec__exit) = {};

	outbuf__puts(out, "\n  ");
	outbuf__duration(out, call->nsec, 0);
	outbuf__printf(out, " in %s/%d, at %.6f s\n", call->comm, call->tid,
		       (call->start - timer->first_time) / 1e9);
	if (!function->is_go)
		explanation__print(&explanation, out);
	stack__name(frames, call->stack, &names);
	outbuf__puts(out, "      Stack:\n");
	stack_names__print(&names, 0, MAX_CALLERS, 8, out);
}

static void call_timer__print_function(struct call_timer *timer, const struct timed_function *function,
				       struct outbuf *out)
{
	char *name __free = escape__dup(function->name);

	for (int fate = 0; fate < NR_CALL_FATES; fate++) {
		if (function->nr_by_fate[fate])
			outbuf__printf(out, "\nNot timed: %" PRIu64 " call%s of %s %s.\n",
				       function->nr_by_fate[fate], text__plural(function->nr_by_fate[fate]),
				       name, fates[fate].text);
	}
	if (function->nr_cut_short)
		outbuf__printf(out,
			       "\nTimed only up to a tail call through a pointer or into a library: %" PRIu64
			       " call%s of %s.\n",
			       function->nr_cut_short, text__plural(function->nr_cut_short), name);
	if (!function->times.sum.count)
		return;
	outbuf__printf(out, "\n# %s\n", name);
	span_histogram__print(&function->histogram, out);
	if (function->slowest.nr)
		outbuf__printf(out, "\nThe slowest calls of %s%s:\n", name,
			       function->is_go ? " (where a goroutine's time goes is not known)" : "");
	vec__for_each(call, &function->slowest)
		call_timer__print_slow_call(timer, function, call, out);
}

void call_timer__print(struct call_timer *timer, struct outbuf *out)
{
	u64 nr_calls = 0;

	outbuf__printf(out, "%10s%*s%*s%*s%*s  Function\n", "Calls", TIME_WIDTH, "Median", TIME_WIDTH, "p99",
		       TIME_WIDTH, "Maximum", TIME_WIDTH, "Total");
	vec__for_each(function, &timer->functions) {
		const struct span_distribution *times = &function->times;
		const u64 values[] = { span_distribution__percentile(times, 50),
				       span_distribution__percentile(times, 99), times->sum.max,
				       times->sum.total };

		outbuf__unsigned(out, times->sum.count, 10);
		array__for_each(value, values) {
			if (times->sum.count)
				outbuf__duration(out, *value, TIME_WIDTH);
			else
				outbuf__padded(out, "-", TIME_WIDTH);
		}
		outbuf__puts(out, "  ");
		outbuf__escaped(out, function->name);
		outbuf__putc(out, '\n');
		nr_calls += times->sum.count;
	}
	vec__for_each(function, &timer->functions)
		call_timer__print_function(timer, function, out);
	if (!timer->probe_cost) {
		outbuf__puts(out, "\nWhat the probes cost could not be measured.\n");
		return;
	}
	outbuf__puts(out, "\nThe probes cost about ");
	outbuf__duration(out, timer->probe_cost, 0);
	outbuf__puts(out, " a call, or ");
	outbuf__duration(out, timer->probe_cost * nr_calls, 0);
	outbuf__puts(out, " in all. A part of that is within the times above.\n");
}

static void slow_call__put_json(const struct slow_call *call, struct frames *frames,
				const struct timed_function *function, struct json *json)
{
	struct explanation explanation __cleanup(explanation__exit) =
		slow_call__explain(call, frames, function->name);
	stack_name_vec names __cleanup(vec__exit) = {};

	json__begin_object(json, NULL);
	json__unsigned(json, "ns", call->nsec);
	json__string(json, "comm", call->comm);
	json__signed(json, "tid", call->tid);
	if (!function->is_go) {
		json__unsigned(json, "running_ns", explanation.running);
		json__unsigned(json, "blocked_ns", explanation.amounts[PIECE_BLOCKED]);
		json__unsigned(json, "preempted_ns", explanation.amounts[PIECE_PREEMPTED]);
	}
	json__begin_array(json, "places");
	vec__for_each(place, &explanation.places) {
		json__begin_object(json, NULL);
		json__string(json, "path", place->path);
		json__unsigned(json, place->sum.kind == PIECE_SAMPLE ? "samples" : "blocked_ns",
			       place->sum.amount);
		if (place->sum.waker)
			json__string(json, "woken_by", place->sum.waker);
		json__end_object(json);
	}
	json__end_array(json);
	stack__name(frames, call->stack, &names);
	json__begin_array(json, "stack");
	vec__for_each(name, &names)
		json__string(json, NULL, name->frame.name);
	json__end_array(json);
	json__end_object(json);
}

void call_timer__print_json(struct call_timer *timer, struct outbuf *out)
{
	struct json json = { .out = out };

	json__begin_object(&json, NULL);
	json__begin_array(&json, "functions");
	vec__for_each(function, &timer->functions) {
		json__begin_object(&json, NULL);
		json__string(&json, "name", function->name);
		json__string(&json, "object", function->object);
		json__unsigned(&json, "calls", function->times.sum.count);
		json__unsigned(&json, "p50_ns", span_distribution__percentile(&function->times, 50));
		json__unsigned(&json, "p99_ns", span_distribution__percentile(&function->times, 99));
		json__unsigned(&json, "max_ns", function->times.sum.max);
		json__unsigned(&json, "total_ns", function->times.sum.total);
		json__unsigned(&json, "cut_short", function->nr_cut_short);
		for (int fate = 0; fate < NR_CALL_FATES; fate++)
			json__unsigned(&json, fates[fate].key, function->nr_by_fate[fate]);
		json__begin_array(&json, "slowest");
		vec__for_each(call, &function->slowest)
			slow_call__put_json(call, &timer->run.session->frames, function, &json);
		json__end_array(&json);
		json__end_object(&json);
	}
	json__end_array(&json);
	json__unsigned(&json, "probe_cost_ns", timer->probe_cost);
	json__unsigned(&json, "lost_events", session__nr_lost(timer->run.session));
	json__end_object(&json);
	outbuf__putc(out, '\n');
}
