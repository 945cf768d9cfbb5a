// SPDX-License-Identifier: GPL-2.0
/* Chooses metrics from the library, and compiles them. */
#include "util/event/metrics/metrics.h"

#include <math.h>

#include "lib/suggest.h"
#include "lib/text.h"
#include "util/event/hybrid.h"
#include "util/event/names.h"

#define MAX_TOPDOWN_LEVEL 6
#define FILES_HINT "With " EVENT_FILES_VARIABLE ", perf reads a vendor's whole set: see 'perf help stat'."

struct metric_compiler {
	struct name_resolver resolver;
	const struct metric_library *library;
	const struct metric_request *request;
	struct metric *metric;
	struct intmap terms; /* of the definitions that were compiled, plus 1 */
};

static struct error *compiler__add_definition(struct metric_compiler *compiler,
					      const struct metric_definition *definition, u32 *term)
{
	uintptr_t known = (uintptr_t)intmap__find(&compiler->terms, (uintptr_t)definition);

	*term = known - 1;
	if (known)
		return NULL;
	TRY(metric_expr__parse(&compiler->metric->expression, definition->formula, &compiler->resolver,
			       term));
	known = *term + 1;
	intmap__set(&compiler->terms, (uintptr_t)definition,
		    (void *)known); /* NOLINT(performance-no-int-to-ptr) */
	return NULL;
}

/* With several kinds of core, an event of the metric's own is named with its PMU. */
static char *compiler__name_event(const struct metric_compiler *compiler, const char *name)
{
	const struct pmu *core = compiler->metric->core;
	struct pmu_alias alias __cleanup(pmu_alias__exit) = {};
	char *bare __free = xstrndup(name, strcspn(name, ":"));
	const char *modifiers = name + strlen(bare);
	struct perf_event_attr attr;

	if (text__equals(name, "TSC"))
		return xstrdup("msr/tsc/");
	if (core && pmus__are_hybrid(&compiler->library->pmus) && !strchr(name, '/') &&
	    (metric_library__find_event(compiler->library, bare, core) ||
	     pmu__find_alias(core, bare, &alias) ||
	     (attr__from_name(&attr, bare) && attr__is_of_core(&attr))))
		return xasprintf("%s/%s/%s", core->name, bare, modifiers + !!*modifiers);
	return xstrdup(name);
}

static struct error *compiler__resolve(struct name_resolver *resolver, const char *function, const char *name,
				       u32 *term)
{
	struct metric_compiler *compiler = container_of(resolver, struct metric_compiler, resolver);
	struct metric *metric = compiler->metric;
	char *event __free = NULL;
	double value = compiler->request->counts_cores;

	if (function || *name == '#') {
		if (strcasecmp(name, "#core_wide"))
			TRY(metric_library__constant(compiler->library, metric->core, function, name,
						     &value));
		*term = metric_expr__number(&metric->expression, value);
		return NULL;
	}
	if (text__equals(name, metric->definition->name))
		return compiler__add_definition(compiler, metric->definition, term);
	vec__for_each(other, &compiler->library->metrics) {
		if (other->core == metric->core && !metric->definition->is_generic &&
		    text__equals(other->definition->name, name))
			return compiler__add_definition(compiler, other->definition, term);
	}
	event = compiler__name_event(compiler, name);
	*term = metric_expr__event(&metric->expression, event);
	return NULL;
}

static void metric__exit(struct metric *metric)
{
	metric_expr__exit(&metric->expression);
	vec__exit(&metric->events);
}

static int metric_definition__level(const struct metric_definition *definition)
{
	for (int level = 1; level <= MAX_TOPDOWN_LEVEL; level++) {
		char usual[] = "TopdownL0", of_amd[] = "PipelineL0";

		usual[strlen(usual) - 1] = of_amd[strlen(of_amd) - 1] = (char)('0' + level);
		if (metric_definition__is_in(definition, usual) ||
		    metric_definition__is_in(definition, of_amd))
			return level;
	}
	return 0;
}

/* A threshold only gives a colour, so one that cannot be compiled is left out. */
static struct error *metrics__add(struct metrics *metrics, const struct metric_request *request,
				  struct library_metric chosen)
{
	const struct metric_definition *definition = chosen.definition;
	struct metric metric = { definition, chosen.core, .level = metric_definition__level(definition) };
	struct metric_compiler compiler = { { compiler__resolve }, &metrics->library, request, &metric };
	struct error *err = compiler__add_definition(&compiler, definition, &metric.value);

	if (err || !definition->threshold ||
	    error__discard(metric_expr__parse(&metric.expression, definition->threshold, &compiler.resolver,
					      &metric.is_poor)))
		metric.is_poor = metric_expr__number(&metric.expression, NAN);
	intmap__exit(&compiler.terms);
	if (err) {
		metric__exit(&metric);
		return error__prefix(err, "the metric %s", definition->name);
	}
	metric_expr__list_events(&metric.expression, metric.value, &metric.events);
	vec__push(&metrics->all, metric);
	return NULL;
}

static bool metric_definition__is_called(const struct metric_definition *definition, const char *name)
{
	return definition->description &&
	       (!strcasecmp(definition->name, name) || metric_definition__is_in(definition, name));
}

static struct error *no_topdown(const struct metric_library *library, u32 level)
{
	if (!library->pmus.nr_cores)
		return error__hint(
			error__new("top-down analysis needs hardware counters, and this machine shows none"),
			"'perf stat -M OS' and 'perf record -g' work here.");
	return error__hint(error__new("level %u of top-down analysis is not known for this processor, %s",
				      level, library->processor),
			   "'perf stat -M IPC,Cache,TLB,Branches' works on most. " FILES_HINT);
}

static struct error *metric_library__check_name(const struct metric_library *library, const char *name)
{
	struct suggestion suggestion = { .typed = name };

	vec__for_each(metric, &library->metrics) {
		if (metric_definition__is_called(metric->definition, name))
			return NULL;
		if (metric->definition->description)
			suggestion__consider(&suggestion, metric->definition->name);
	}
	if (!strncasecmp(name, "TopdownL", strlen("TopdownL")))
		return no_topdown(library, strtoul(name + strlen("TopdownL"), NULL, 10));
	return suggestion__hint(
		&suggestion, "",
		error__hint(error__new("unknown metric '%s'", name),
			    "'perf list metric' and 'perf list metricgroup' have them all. " FILES_HINT));
}

static bool metric_request__wants(const struct metric_request *request,
				  const struct metric_definition *definition)
{
	int level = metric_definition__level(definition);

	vec__for_each(name, &request->names) {
		if (metric_definition__is_called(definition, *name))
			return true;
	}
	return request->topdown && level && (u32)level <= (request->topdown_level ?: 1);
}

struct error *metrics__choose(struct metrics *metrics, const struct metric_request *request, struct log *log)
{
	struct metric_library *library = &metrics->library;
	struct error *failure = NULL;
	u32 deepest = 0;

	metrics->were_chosen = request->names.nr || request->topdown;
	if (!metrics->were_chosen) {
		for (const struct metric_definition *definition = generic_metrics; definition->name;
		     definition++)
			TRY(metrics__add(metrics, request, (struct library_metric){ definition }));
		return NULL;
	}

	TRY(metric_library__load(library));
	vec__for_each(name, &request->names)
		TRY(metric_library__check_name(library, *name));
	vec__for_each(metric, &library->metrics)
		deepest = max(deepest, (u32)metric_definition__level(metric->definition));
	if (request->topdown && deepest < (request->topdown_level ?: 1))
		return no_topdown(library, deepest + 1);

	vec__for_each(metric, &library->metrics) {
		struct error *err = metric_request__wants(request, metric->definition) ?
					    metrics__add(metrics, request, *metric) :
					    NULL;

		if (err) {
			log__error(log, LOG_LEVEL_WARNING, failure);
			failure = err;
		}
	}
	if (!metrics->all.nr)
		return failure;
	log__error(log, LOG_LEVEL_WARNING, failure);
	return NULL;
}

void metrics__exit(struct metrics *metrics)
{
	vec__for_each(metric, &metrics->all)
		metric__exit(metric);
	vec__exit(&metrics->all);
	metric_library__exit(&metrics->library);
}

/* A PMU's own encoding of a generic event can be told only by its name. */
bool evsel__counts_generic(const struct evsel *evsel, const char *name)
{
	struct perf_event_attr wanted, attr = evsel->attr;

	attr__from_name(&wanted, name);
	if (evsel__pmu_prefix(evsel)) {
		char *own_name __free = evsel__name_without_pmu(evsel);

		own_name[strcspn(own_name, ":/")] = 0;
		if (!attr__from_name(&attr, own_name))
			return false;
	} else if (evsel__is_clock(evsel)) {
		return text__equals(name, METRIC_CPU_TIME);
	}
	return attr.type == wanted.type && attr__plain_config(&attr) == wanted.config;
}

/* An event that may count only in user space has had that added to its name. */
bool metric__means(const struct metric *metric, const char *name, const struct evsel *evsel)
{
	const char *rest;

	if (metric->definition->is_generic)
		return evsel__counts_generic(evsel, name);
	if (strncasecmp(evsel->name, name, strlen(name)))
		return false;
	rest = evsel->name + strlen(name);
	return !*rest || (!evsel->request.has_levels && text__equals(rest, strchr(name, '/') ? "u" : ":u"));
}

struct error *option__metrics(void *field, const char *arg, bool negated __maybe_unused)
{
	string_vec *names = field;
	size_t nr_before = names->nr;

	text__split(arg, ",", names);
	return names->nr > nr_before ? NULL : error__new("it names no metric");
}

double metric__evaluate(const struct metric *metric, double *values)
{
	metric_expr__evaluate(&metric->expression, values);
	return values[metric->value] * metric->definition->factor;
}
