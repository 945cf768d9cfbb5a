// SPDX-License-Identifier: GPL-2.0
#include "util/event/catalog.h"

#include <errno.h>

#include "lib/text.h"
#include "util/event/metrics/metrics.h"
#include "util/event/names.h"
#include "util/event/probe.h"
#include "util/event/tracefs.h"
#include "util/event/vendor.h"

static struct catalog_entry *catalog__add(struct event_catalog *catalog, enum event_kind kind,
					  const char *name, const char *pmu, const char *topic)
{
	struct catalog_entry *entry = vec__add(&catalog->entries);

	*entry = (struct catalog_entry){
		.kind = kind, .name = xstrdup(name), .pmu = xstrdup(pmu), .topic = xstrdup(topic)
	};
	return entry;
}

/*
 * Only trying can tell which of the generic events a processor has. One that we may not try is listed. On one
 * of the PMU's own CPUs, the kernel finds the PMU without being told its type.
 */
static bool pmu__has_generic(const struct pmu *pmu, u32 type, u64 config)
{
	const struct evsel probe = {
		.attr = { .type = type, .config = config, .exclude_kernel = 1, .exclude_hv = 1 }
	};
	int errnum;

	if (!pmu__is_online(pmu))
		return false;
	errnum = evsel__probe(&probe, NULL, 0, pmu->has_cpus ? pmu->cpus.cpus.at[0] : CPU_ANY);
	return !errnum || errnum == EACCES || errnum == EPERM;
}

/* Adds it under both of its names. */
static void catalog__add_generic(struct event_catalog *catalog, enum event_kind kind,
				 const struct generic_event *event, const char *pmu, const char *topic)
{
	const char *names[] = { event->name, event->alias };

	for (size_t i = 0; (catalog->kinds & kind) && i < ARRAY_SIZE(names) && names[i]; i++) {
		struct catalog_entry *entry = catalog__add(catalog, kind, names[i], pmu, topic);

		entry->description = event->alias ?
					     xasprintf("%s (also called %s)", event->description, names[!i]) :
					     xstrdup(event->description);
		if (kind == EVENTS_SOFTWARE)
			entry->encoding = xasprintf("%s/config=%#" PRIx64 "/", pmu, event->config);
	}
}

static void catalog__add_of_cores(struct event_catalog *catalog, const struct pmus *pmus,
				  const struct generic_event *event)
{
	bool is_cache = event->type == PERF_TYPE_HW_CACHE;
	enum event_kind kind = is_cache ? EVENTS_CACHE : EVENTS_HARDWARE;
	const char *topic = is_cache ? "legacy cache" : "legacy hardware";

	if (catalog->with_absent) {
		catalog__add_generic(catalog, kind, event, "cpu", topic);
		return;
	}
	vec__for_each(pmu, &pmus->all) {
		if ((catalog->kinds & kind) && pmu->is_core &&
		    pmu__has_generic(pmu, event->type, event->config))
			catalog__add_generic(catalog, kind, event, pmu->name, topic);
	}
}

static void catalog__add_builtin(struct event_catalog *catalog, const struct pmus *pmus)
{
	struct cache_event cache;

	for (const struct generic_event *event = generic_events; event->name; event++) {
		const char *pmu = event->type == EVENT_TYPE_TOOL ? "tool" : "software";

		if (event->type == PERF_TYPE_HARDWARE)
			catalog__add_of_cores(catalog, pmus, event);
		else
			catalog__add_generic(catalog, EVENTS_SOFTWARE, event, pmu, pmu);
	}
	for (unsigned int i = 0; i < NR_CACHE_EVENTS; i++) {
		char *description __free = NULL;

		if (!cache_event__at(i, &cache))
			continue;
		description = xasprintf("Of the %s", cache.cache);
		catalog__add_of_cores(catalog, pmus,
				      &(struct generic_event){ PERF_TYPE_HW_CACHE, cache.config, cache.name,
							       NULL, description });
	}
}

static void catalog__add_aliases(struct event_catalog *catalog, const struct pmu *pmu)
{
	string_vec names __cleanup(string_vec__exit) = {};

	pmu__list_aliases(pmu, &names);
	vec__for_each(name, &names) {
		struct pmu_alias alias __cleanup(pmu_alias__exit) = {};
		struct catalog_entry *entry;

		if (!pmu__find_alias(pmu, *name, &alias))
			continue;
		entry = catalog__add(catalog, EVENTS_PMU, *name, pmu->name, "");
		entry->encoding = xasprintf("%s/%s/", pmu->name, alias.terms);
		entry->needs_pmu = !pmu->is_core;
		if (alias.unit || alias.scale != 1)
			entry->scale_unit = xasprintf("%g%s", alias.scale, alias.unit ?: "");
	}
}

static void catalog__add_vendor(const struct vendor_event *event, void *context)
{
	struct event_catalog *catalog = context;
	struct catalog_entry *entry =
		catalog__add(catalog, EVENTS_VENDOR, event->name, event->model, event->model);
	struct perf_event_attr attr;

	entry->description = event->description ? xstrdup(event->description) : NULL;
	if (catalog->with_encodings && vendor__encode(event->name, NULL, &attr) &&
	    attr.type == PERF_TYPE_RAW && !attr.config1)
		entry->encoding = xasprintf("r%" PRIx64, (u64)attr.config);
}

static struct error *catalog__add_tracepoints(struct event_catalog *catalog)
{
	string_vec tracepoints __cleanup(string_vec__exit) = {};
	const char *root;

	TRY(tracefs__find(catalog->tracefs, &root));
	tracefs__match(root, "*", "*", &tracepoints);
	vec__for_each(tracepoint, &tracepoints) {
		u64 id = 0;
		bool has_id = catalog->with_encodings && !error__discard(tracefs__id(root, *tracepoint, &id));

		catalog__add(catalog, EVENTS_TRACEPOINT, tracepoint__to_name(*tracepoint), "tracepoint", "")
			->encoding = has_id ? xasprintf("tracepoint/config=%#" PRIx64 "/", id) : NULL;
	}
	return NULL;
}

static void catalog__add_of_files(struct event_catalog *catalog, const struct pmus *pmus,
				  const struct vendor_files *files)
{
	vec__for_each(event, &files->events) {
		const struct pmu *pmu = pmus->all.at, *end = pmu + pmus->all.nr;
		struct catalog_entry *entry;

		while (pmu < end && !pmu__is_unit(pmu, event->pmu))
			pmu++;
		if (pmu == end)
			continue;
		entry = catalog__add(catalog, EVENTS_VENDOR, event->name, pmu->name, event->pmu ?: pmu->name);
		text__lowercase(entry->name);
		entry->description = event->description ? xstrdup(event->description) : NULL;
		entry->encoding = xasprintf("%s/%s/", pmu->name, event->terms);
	}
}

static void catalog__add_metrics(struct event_catalog *catalog, const struct metric_library *library)
{
	vec__for_each(known, &library->metrics) {
		const struct metric_definition *metric = known->definition;
		struct catalog_entry *entry;

		if (!metric->description)
			continue;
		entry = catalog__add(catalog, EVENTS_METRIC, metric->name,
				     known->core ? known->core->name : "", "Metrics");
		entry->description = xstrdup(metric->description);
		entry->encoding = xstrdup(metric->formula);
		if (metric->unit)
			entry->scale_unit = xasprintf("%g%s", metric->factor, metric->unit);
	}
}

static int compare_names(const void *first, const void *second)
{
	return strcasecmp(*(char *const *)first, *(char *const *)second);
}

/* A group is described by its metrics. */
static void catalog__add_metric_groups(struct event_catalog *catalog, const struct metric_library *library)
{
	string_vec groups __cleanup(string_vec__exit) = {};

	vec__for_each(known, &library->metrics)
		text__split(known->definition->groups ?: "", ";", &groups);
	vec__sort(&groups, compare_names);
	vec__for_each(group, &groups) {
		struct outbuf members = {};

		if (group > groups.at && !compare_names(group - 1, group))
			continue;
		vec__for_each(known, &library->metrics) {
			if (metric_definition__is_in(known->definition, *group))
				outbuf__printf(&members, "%s%s", members.len ? ", " : "",
					       known->definition->name);
		}
		catalog__add(catalog, EVENTS_METRIC_GROUP, *group, "", "Metric Groups")->description =
			outbuf__detach(&members);
	}
}

static int compare_entries(const void *left, const void *right)
{
	const struct catalog_entry *a = left, *b = right;

	return strcmp(a->topic, b->topic)						   ?:
		       COMPARE(a->kind == EVENTS_TRACEPOINT, b->kind == EVENTS_TRACEPOINT) ?:
		       strcmp(a->needs_pmu ? a->pmu : "", b->needs_pmu ? b->pmu : "") ?:
		       strcmp(a->name, b->name) ?:
						  strcmp(a->pmu, b->pmu);
}

void event_catalog__fill(struct event_catalog *catalog, const struct pmus *pmus, struct log *log)
{
	struct metric_library library __cleanup(metric_library__exit) = {};

	if (catalog->kinds & (EVENTS_VENDOR | EVENTS_METRIC | EVENTS_METRIC_GROUP))
		log__error(log, LOG_LEVEL_WARNING, metric_library__load(&library));
	if (catalog->kinds & EVENTS_VENDOR)
		catalog__add_of_files(catalog, pmus, library.files);
	catalog__add_builtin(catalog, pmus);
	vec__for_each(pmu, &pmus->all) {
		if (catalog->kinds & EVENTS_PMU)
			catalog__add_aliases(catalog, pmu);
	}
	if ((catalog->kinds & EVENTS_VENDOR) && (pmus->nr_cores || catalog->with_absent))
		vendor__for_each(catalog__add_vendor, catalog);
	if (catalog->kinds & EVENTS_TRACEPOINT)
		log__error(log, LOG_LEVEL_WARNING, catalog__add_tracepoints(catalog));
	vec__sort(&catalog->entries, compare_entries);
	if (catalog->kinds & EVENTS_METRIC)
		catalog__add_metrics(catalog, &library);
	if (catalog->kinds & EVENTS_METRIC_GROUP)
		catalog__add_metric_groups(catalog, &library);
}

void event_catalog__exit(struct event_catalog *catalog)
{
	vec__for_each(entry, &catalog->entries) {
		free(entry->name);
		free(entry->pmu);
		free(entry->topic);
		free(entry->description);
		free(entry->encoding);
		free(entry->scale_unit);
	}
	vec__exit(&catalog->entries);
}
