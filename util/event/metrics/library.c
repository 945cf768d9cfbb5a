// SPDX-License-Identifier: GPL-2.0
#include "lib/text.h"
#include "util/event/metrics/metrics.h"
#include "util/event/processor.h"

bool metric_definition__is_in(const struct metric_definition *definition, const char *group)
{
	size_t len = strlen(group);

	for (const char *next = definition->groups; next; next = strchr(next, ';')) {
		next += *next == ';';
		if (!strncasecmp(next, group, len) && (!next[len] || next[len] == ';'))
			return true;
	}
	return false;
}

static void metric_library__add(struct metric_library *library, const struct metric_definition *definition,
				const struct pmu *core)
{
	vec__for_each(known, &library->metrics) {
		if ((known->core == core || !core) && !strcasecmp(known->definition->name, definition->name))
			return;
	}
	vec__push(&library->metrics, (struct library_metric){ definition, core });
}

static bool metric_table__suits(const struct metric_table *table, const char *processor,
				const struct pmu *core)
{
	struct pmu_alias alias __cleanup(pmu_alias__exit) = {};

	return (!table->processor || processor__matches(processor, table->processor)) &&
	       (!table->needs || pmu__find_alias(core, table->needs, &alias));
}

/* The files' top-down metrics take the place of ours. */
static void metric_library__add_topdown(struct metric_library *library, const struct pmu *core)
{
	vec__for_each(known, &library->metrics) {
		if (known->core == core && (metric_definition__is_in(known->definition, "TopdownL1") ||
					    metric_definition__is_in(known->definition, "PipelineL1")))
			return;
	}
	for (const struct metric_table *table = topdown_tables; table->metrics; table++) {
		if (!metric_table__suits(table, library->processor, core))
			continue;
		for (const struct metric_definition *metric = table->metrics; metric->name; metric++)
			metric_library__add(library, metric, core);
		for (const struct event_definition *event = table->events; event && event->name; event++)
			vec__push(&library->events, (struct library_event){ event, core });
	}
}

struct error *metric_library__load(struct metric_library *library)
{
	const struct pmus *pmus = pmus__load(&library->pmus);

	library->processor = processor__id();
	TRY(vendor_files__get(&library->files));
	vec__for_each(definition, &library->files->metrics) {
		bool names_core = definition->pmu && text__starts_with(definition->pmu, "cpu_");
		const struct pmu *core = names_core ? pmus__find(pmus, definition->pmu) : pmus__core(pmus);

		if (!names_core || (core && pmu__is_online(core)))
			metric_library__add(library, definition, core);
	}
	for (const struct metric_definition *definition = generic_metrics; definition->name; definition++)
		metric_library__add(library, definition, NULL);
	vec__for_each(pmu, &pmus->all) {
		if (pmu->is_core && pmu__is_online(pmu))
			metric_library__add_topdown(library, pmu);
	}
	return NULL;
}

void metric_library__exit(struct metric_library *library)
{
	pmus__exit(&library->pmus);
	free(library->processor);
	vec__exit(&library->metrics);
	vec__exit(&library->events);
}

const struct event_definition *metric_library__find_event(const struct metric_library *library,
							  const char *name, const struct pmu *core)
{
	vec__for_each(event, &library->events) {
		if (event->core == core && text__equals(event->definition->name, name))
			return event->definition;
	}
	return core ? vendor_files__find(library->files, name, core) : NULL;
}
