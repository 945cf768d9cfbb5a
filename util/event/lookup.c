// SPDX-License-Identifier: GPL-2.0
#include "util/event/lookup.h"

#include "lib/escape.h"
#include "lib/suggest.h"
#include "lib/text.h"
#include "util/event/catalog.h"
#include "util/event/event-files.h"
#include "util/event/names.h"
#include "util/event/qualifiers.h"
#include "util/event/system.h"
#include "util/event/tracefs.h"
#include "util/event/vendor.h"

#define LIST_HINT "'perf list' shows the events that this machine has."

/* How one PMU encodes a name: an alias if it has terms, and otherwise the attr. */
struct pmu_encoding {
	struct perf_event_attr attr;
	struct pmu_alias alias;
};

/* Where names are sought. The vendor's tables take time to set up, so they come last. */
enum name_source { KERNEL_NAMES, VENDOR_NAMES, NR_NAME_SOURCES };

static void pmu_encoding__exit(struct pmu_encoding *encoding)
{
	pmu_alias__exit(&encoding->alias);
}

void event_spec__exit(struct event_spec *spec)
{
	vec__for_each(term, &spec->terms) {
		free(term->name);
		free(term->value);
	}
	vec__exit(&spec->terms);
	free(spec->name);
	free(spec->terms_text);
}

static bool event_spec__has_term(const struct event_spec *spec, const char *name)
{
	vec__for_each(term, &spec->terms) {
		if (text__equals(term->name, name))
			return true;
	}
	return false;
}

/* Arm's PMUs publish these two under the architecture's names. */
static const char *generic_event__arm_name(const struct generic_event *event)
{
	if (event->type != PERF_TYPE_HARDWARE)
		return NULL;
	return event->config == PERF_COUNT_HW_CPU_CYCLES   ? "cpu_cycles" :
	       event->config == PERF_COUNT_HW_INSTRUCTIONS ? "inst_retired" :
							     NULL;
}

static bool pmu__find_generic_alias(const struct pmu *pmu, const struct generic_event *event,
				    struct pmu_alias *alias)
{
	const char *const names[] = { event->name, event->alias, generic_event__arm_name(event) };

	array__for_each(name, names) {
		if (*name && pmu__find_alias(pmu, *name, alias))
			return true;
	}
	return false;
}

static bool pmu_encoding__find_in_files(struct pmu_encoding *encoding, const struct pmu *pmu,
					const char *name)
{
	const struct event_definition *event;
	const struct vendor_files *files;
	char *unit = NULL;
	double scale;

	event = error__discard(vendor_files__get(&files)) ? NULL : vendor_files__find(files, name, pmu);
	if (!event)
		return false;
	scale = strtod(event->scale_unit ?: "1", &unit);
	encoding->attr = (struct perf_event_attr){ .type = pmu->type };
	encoding->alias = (struct pmu_alias){ xstrdup(event->terms), *unit ? escape__dup(unit) : NULL,
					      scale > 0 ? scale : 1 };
	return true;
}

/* The PMU's own encoding comes first: unlike a generic one, it selects this PMU on every kernel. */
static bool pmu_encoding__find(struct pmu_encoding *encoding, const struct pmu *pmu, const char *name,
			       enum name_source source)
{
	const struct generic_event *generic = generic_event__find(name);
	struct perf_event_attr *attr = &encoding->attr;

	if (source == VENDOR_NAMES)
		return pmu_encoding__find_in_files(encoding, pmu, name) || vendor__encode(name, pmu, attr);
	*attr = (struct perf_event_attr){ .type = pmu->type };
	if (generic ? pmu__find_generic_alias(pmu, generic, &encoding->alias) :
		      pmu__find_alias(pmu, name, &encoding->alias))
		return true;
	if (!attr__from_name(attr, name))
		return false;
	if (attr->type == PERF_TYPE_RAW)
		attr->type = pmu->type;
	else if (attr__is_of_core(attr) && pmu->is_core)
		attr->config |= pmu->has_cpus ? (u64)pmu->type << GENERIC_CONFIG_BITS : 0;
	else
		return attr->type == pmu->type;
	return true;
}

static struct error *evsel__apply_alias(struct evsel *evsel, const struct pmu *pmu,
					const struct pmu_alias *alias, const struct event_spec *spec)
{
	string_vec terms __cleanup(string_vec__exit) = {};

	text__split(alias->terms, ",", &terms);
	vec__for_each(term, &terms) {
		char *value = *term, *name = strsep(&value, "=");

		if (!value || !text__equals(value, "?"))
			TRY(evsel__apply_term(evsel, pmu, name, value));
		else if (!event_spec__has_term(spec, name))
			return error__new("the event needs a value for its term '%s'", name);
	}
	evsel->unit = alias->unit ? xstrdup(alias->unit) : NULL;
	evsel->scale = alias->scale;
	evsel->request.is_per_package = alias->is_per_package;
	evsel->request.is_snapshot = alias->is_snapshot;
	return NULL;
}

static struct error *lookup__add_cpus(struct event_lookup *lookup, const char *value, struct cpu_map *cpus)
{
	const struct pmu *pmu = value ? pmus__find(pmus__load(&lookup->pmus), value) : NULL;

	if (!value)
		return error__new("the term '" CPU_TERM "' needs a value");
	if (!pmu)
		return cpu_map__parse(cpus, value);
	cpu_map__add_all(cpus, &pmu->cpus);
	return pmu->has_cpus ? NULL : sysfs__online_cpus(cpus);
}

/* An uncore PMU's CPUs only stand for others, so any CPU will do for it. */
static struct error *evsel__narrow_cpus(struct evsel *evsel, const struct cpu_map *wanted)
{
	if (!evsel->request.has_cpus || evsel->request.is_uncore)
		TRY(sysfs__online_cpus(&evsel->cpus));
	evsel->request.has_cpus = true;
	cpu_map__intersect(&evsel->cpus, wanted);
	return cpu_map__nr(&evsel->cpus) ? NULL :
					   error__new("none of these CPUs is online and has the event");
}

/* `naming` is the term that named the event, if one did. */
static struct error *lookup__apply_terms(struct event_lookup *lookup, struct evsel *evsel,
					 const struct pmu *pmu, const struct event_spec *spec,
					 const struct event_term *naming)
{
	struct cpu_map cpus __cleanup(cpu_map__exit) = {};

	vec__for_each(term, &spec->terms) {
		lookup->fault = term->at;
		if (text__equals(term->name, CPU_TERM))
			TRY(lookup__add_cpus(lookup, term->value, &cpus));
		else if (term != naming)
			TRY(evsel__apply_term(evsel, pmu, term->name, term->value));
	}
	lookup->fault = NULL;
	return event_spec__has_term(spec, CPU_TERM) ? evsel__narrow_cpus(evsel, &cpus) : NULL;
}

static char *event_spec__text(const struct event_spec *spec, const char *name)
{
	return spec->has_slashes ? xasprintf("%s/%s/", name, spec->terms_text) : xstrdup(name);
}

/* The PMU may be NULL. An error leaves the list as it was. */
static struct error *lookup__add_one(struct event_lookup *lookup, const struct event_spec *spec,
				     const struct pmu *pmu, const struct pmu_encoding *encoding,
				     const struct event_term *naming)
{
	struct evsel *evsel __cleanup(evsel__deletep) = evsel__new(&encoding->attr, sizeof(encoding->attr));
	char *name __free = event_spec__text(spec, spec->name);

	evsel__set_name(evsel, name);
	evsel->request.position = lookup->evlist->nr_written;
	if (pmu && !pmu__is_online(pmu))
		return error__new("all the CPUs of %s are offline", pmu->name);
	if (pmu) {
		evsel->request.pmu = xstrdup(pmu->name);
		evsel->request.is_of_core = pmu->is_core;
		evsel->request.is_uncore = pmu->is_uncore;
		evsel->request.has_cpus = pmu->has_cpus;
	}
	if (evsel->request.has_cpus)
		cpu_map__add_all(&evsel->cpus, &pmu->cpus);
	if (encoding->alias.terms)
		TRY(evsel__apply_alias(evsel, pmu, &encoding->alias, spec));
	TRY(lookup__apply_terms(lookup, evsel, pmu, spec, naming));
	evlist__add(lookup->evlist, take(evsel));
	return NULL;
}

struct error *event_lookup__add_attr(struct event_lookup *lookup, const struct event_spec *spec,
				     const struct perf_event_attr *attr)
{
	/* The core PMU's fields are terms of the hardware events, as in cycles/cmask=1/. */
	const struct pmu *pmu = attr__is_of_core(attr) ? pmus__core(pmus__load(&lookup->pmus)) : NULL;

	TRY(lookup__add_one(lookup, spec, pmu, &(struct pmu_encoding){ .attr = *attr }, NULL));
	lookup->evlist->nr_written++;
	return NULL;
}

/* Of the terms that have no value and are not fields, the first that names an event. */
static const struct event_term *find_naming_term(const struct event_spec *spec, const struct pmu *pmu,
						 enum name_source source, struct pmu_encoding *encoding)
{
	struct pmu_field field;

	vec__for_each(term, &spec->terms) {
		if (!term->value && !pmu__find_field(pmu, term->name, &field) &&
		    pmu_encoding__find(encoding, pmu, term->name, source))
			return term;
	}
	*encoding = (struct pmu_encoding){ .attr.type = pmu->type };
	return NULL;
}

/* One attempt to find a spec on all PMUs. Those that reject it are left out, unless all do. */
struct pmu_search {
	bool names_pmu; /* the spec's name is a PMU's, not an event's */
	enum name_source source;
	struct error *failure;
	const char *fault;
};

static void lookup__try_pmu(struct event_lookup *lookup, const struct event_spec *spec, const struct pmu *pmu,
			    struct pmu_search *search)
{
	struct pmu_encoding encoding __cleanup(pmu_encoding__exit) = {};
	const struct event_term *naming = NULL;
	struct perf_event_attr attr;
	struct error *err;

	if (search->names_pmu && !pmu__matches(pmu, spec->name))
		return;
	if (search->names_pmu)
		naming = find_naming_term(spec, pmu, search->source, &encoding);
	else if ((!pmu->is_core && attr__from_name(&attr, spec->name)) ||
		 !pmu_encoding__find(&encoding, pmu, spec->name, search->source))
		return;
	err = lookup__add_one(lookup, spec, pmu, &encoding, naming);
	if (!search->failure)
		search->fault = lookup->fault;
	search->failure = error__first(search->failure, err);
	lookup->fault = NULL;
}

static void evsel__name_after_pmu(struct evsel *evsel, const struct event_spec *spec, bool names_pmu)
{
	const char *terms = spec->terms_text ?: "";
	char *name __free = xasprintf("%s/%s%s%s/", evsel->request.pmu, names_pmu ? "" : spec->name,
				      !names_pmu && *terms ? "," : "", terms);

	if (evsel->request.is_uncore)
		evsel->request.sum_name = xstrdup(evsel->name);
	if (!evsel->request.has_name)
		evsel__set_name(evsel, name);
}

/* Appends nothing, and succeeds, if no PMU knows the name. */
static struct error *lookup__search_pmus(struct event_lookup *lookup, const struct event_spec *spec,
					 bool names_pmu)
{
	struct pmu_search search = { .names_pmu = names_pmu };
	struct evlist *evlist = lookup->evlist;
	size_t first = evlist__nr(evlist);

	for (; search.source < NR_NAME_SOURCES && evlist__nr(evlist) == first; search.source++) {
		vec__for_each(pmu, &lookup->pmus.all)
			lookup__try_pmu(lookup, spec, pmu, &search);
	}
	if (evlist__nr(evlist) == first) {
		lookup->fault = search.fault;
		return search.failure;
	}
	error__discard(search.failure);
	evlist__for_each_from(evsel, evlist, first) {
		if (evlist__nr(evlist) - first > 1 || (evsel->request.has_cpus && !evsel->request.is_uncore))
			evsel__name_after_pmu(evsel, spec, names_pmu);
	}
	evlist->nr_written++;
	return NULL;
}

static bool lookup__names_pmu(const struct event_lookup *lookup, const struct event_spec *spec)
{
	vec__for_each(pmu, &lookup->pmus.all) {
		if (spec->has_slashes && pmu__matches(pmu, spec->name))
			return true;
	}
	return false;
}

static struct error *lookup__unknown(struct event_lookup *lookup, const struct event_spec *spec)
{
	struct event_catalog catalog __cleanup(event_catalog__exit) = {
		.kinds = ~(EVENTS_TRACEPOINT | EVENTS_METRIC | EVENTS_METRIC_GROUP), .with_absent = true
	};
	struct suggestion suggestion = { .typed = spec->name };
	struct error *err =
		error__new("unknown event%s '%s'", spec->has_slashes ? " or PMU" : "", spec->name);

	if (spec->has_slashes && !lookup->pmus.nr_cores && text__equals(spec->name, "cpu"))
		return error__hint(err,
				   "This machine shows no hardware counters, as is usual in a virtual one.");
	event_catalog__fill(&catalog, &lookup->pmus, NULL);
	vec__for_each(entry, &catalog.entries)
		suggestion__consider(&suggestion, entry->name);
	vec__for_each(pmu, &lookup->pmus.all) {
		if (spec->has_slashes)
			suggestion__consider(&suggestion, pmu->name);
	}
	return suggestion__hint(&suggestion, "", error__hint(err, LIST_HINT));
}

struct error *event_lookup__add(struct event_lookup *lookup, const struct event_spec *spec)
{
	size_t first = evlist__nr(lookup->evlist);
	const struct vendor_files *files;
	struct perf_event_attr attr;
	bool is_generic = attr__from_name(&attr, spec->name);

	if (is_generic && (!attr__is_of_core(&attr) || !pmus__are_hybrid(pmus__load(&lookup->pmus))))
		return event_lookup__add_attr(lookup, spec, &attr);
	pmus__load(&lookup->pmus);
	TRY(vendor_files__get(&files));
	TRY(lookup__search_pmus(lookup, spec, lookup__names_pmu(lookup, spec)));
	if (evlist__nr(lookup->evlist) > first)
		return NULL;

	/* The processor is known, and the kernel hides its counters: the event exists, and is unsupported. */
	if (vendor__encode(spec->name, NULL, &attr))
		return event_lookup__add_attr(lookup, spec, &attr);
	return lookup__unknown(lookup, spec);
}

static struct error *unknown_tracepoint(const char *root, const char *system, const char *typed)
{
	string_vec known __cleanup(string_vec__exit) = {};
	struct suggestion suggestion = { .typed = typed };

	tracefs__match(root, system, "*", &known);
	if (!known.nr)
		tracefs__match(root, "*", "*", &known);
	vec__for_each(tracepoint, &known)
		suggestion__consider(&suggestion, tracepoint__to_name(*tracepoint));
	return suggestion__hint(&suggestion, "",
				error__hint(error__new("unknown tracepoint '%s'", typed), LIST_HINT));
}

struct error *event_lookup__add_tracepoints(struct event_lookup *lookup, const struct event_spec *spec)
{
	string_vec tracepoints __cleanup(string_vec__exit) = {};
	size_t system_len = strcspn(spec->name, ":");
	char *system __free = xstrndup(spec->name, system_len);
	const char *root;

	TRY(tracefs__find(lookup->evlist->tracefs, &root));
	tracefs__match(root, system, spec->name + system_len + 1, &tracepoints);
	if (!tracepoints.nr)
		return unknown_tracepoint(root, system, spec->name);

	vec__for_each(tracepoint, &tracepoints) {
		char *name __free = xstrdup(*tracepoint);
		struct event_spec one = *spec;
		u64 id = 0;

		one.name = tracepoint__to_name(name);
		TRY(tracefs__id(root, *tracepoint, &id));
		TRY(event_lookup__add_attr(
			lookup, &one,
			&(struct perf_event_attr){ .type = PERF_TYPE_TRACEPOINT, .config = id }));
		vec__last(&lookup->evlist->evsels)->request.tracepoint = take(*tracepoint);
		vec__last(&lookup->evlist->evsels)->request.tracefs = root;
	}
	return NULL;
}
