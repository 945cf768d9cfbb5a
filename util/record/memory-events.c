// SPDX-License-Identifier: GPL-2.0
/*
 * Intel's drivers publish `mem-loads` and `mem-stores` on each kind of core that has PEBS
 * (arch/x86/events/intel/core.c); util/event/leaders.h adds `mem-loads-aux` where it is needed. AMD's IBS
 * samples any operation, and tells of those that load or store (arch/x86/events/amd/ibs.c).
 */
#include "util/record/memory-events.h"

#include "lib/file.h"
#include "lib/text.h"
#include "util/event/parse.h"
#include "util/event/pmu.h"

#define DEFAULT_MIN_LATENCY 30
#define IBS_MIN_LATENCY 128
#define IBS_MAX_LATENCY 2048

#define SAMPLES_ACCESSES (SAMPLES_LOADS | SAMPLES_STORES)

static const char *const event_names[] = { "ldlat-loads", "ldlat-stores", "mem-ldst",
					   "page-faults", "list",	  NULL };
static const int event_kinds[] = { SAMPLES_LOADS, SAMPLES_STORES, SAMPLES_ACCESSES, SAMPLES_FAULTS, 0 };

struct error *option__access_kinds(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = { "load", "store", "ldst", NULL };
	string_vec words __cleanup(string_vec__exit) = {};
	int *kinds = field, index;

	*kinds = 0;
	text__split(arg, ",", &words);
	vec__for_each(word, &words) {
		TRY(option__choose(*word, names, "kind of access", &index));
		*kinds |= event_kinds[index];
	}
	return NULL;
}

struct error *option__memory_event(void *field, const char *arg, bool negated __maybe_unused)
{
	struct memory_request *request = field;
	string_vec words __cleanup(string_vec__exit) = {};
	int index;

	text__split(arg, ",", &words);
	vec__for_each(word, &words) {
		if (text__starts_with(*word, "spe-"))
			return error__new("Arm SPE is not supported");
		TRY(option__choose(*word, event_names, "memory event", &index));
		request->kinds |= event_kinds[index];
		request->lists_events |= !event_kinds[index];
	}
	return NULL;
}

static bool pmu__samples_memory(const struct pmu *pmu, const char *event)
{
	struct pmu_alias alias __cleanup(pmu_alias__exit) = {};
	s64 precision = 1;

	/* A hypervisor may pass the names on without PEBS. */
	file__read_number(&precision, "%s/caps/max_precise", pmu->directory);
	return pmu->is_core && pmu__is_online(pmu) && precision && pmu__find_alias(pmu, event, &alias);
}

static void pmus__list_memory_events(const struct pmus *pmus, int kinds, u32 min_latency, string_vec *events)
{
	vec__for_each(pmu, &pmus->all) {
		if ((kinds & SAMPLES_LOADS) && pmu__samples_memory(pmu, "mem-loads"))
			vec__push(events, xasprintf("%s/mem-loads,ldlat=%u/P", pmu->name,
						    min_latency ?: DEFAULT_MIN_LATENCY));
		if ((kinds & SAMPLES_STORES) && pmu__samples_memory(pmu, "mem-stores"))
			vec__push(events, xasprintf("%s/mem-stores/P", pmu->name));
	}
	if ((kinds & SAMPLES_ACCESSES) && pmus__find(pmus, "ibs_op"))
		vec__push(events,
			  min_latency ? xasprintf("ibs_op/ldlat=%u/", min_latency) : xstrdup("ibs_op//"));
	if (kinds & SAMPLES_FAULTS)
		vec__push(events, xstrdup("page-faults/period=1/"));
}

bool memory_events__exist(void)
{
	string_vec events __cleanup(string_vec__exit) = {};
	struct pmus pmus __cleanup(pmus__exit) = {};

	pmus__list_memory_events(pmus__load(&pmus), SAMPLES_LOADS, 0, &events);
	return events.nr;
}

void memory_events__list(struct outbuf *out)
{
	struct pmus pmus __cleanup(pmus__exit) = {};

	for (int i = 0; event_kinds[i]; i++) {
		string_vec events __cleanup(string_vec__exit) = {};

		pmus__list_memory_events(pmus__load(&pmus), event_kinds[i], 0, &events);
		if (events.nr)
			outbuf__printf(out, "%-13s: available, as", event_names[i]);
		vec__for_each(event, &events)
			outbuf__printf(out, " %s%s", *event, event == &vec__last(&events) ? "\n" : "");
	}
}

static struct error *check_ibs(const struct pmu *ibs, const struct memory_request *request, struct log *log)
{
	int kinds = request->kinds & SAMPLES_ACCESSES;
	s64 has_filter = 0;

	if (kinds && kinds != SAMPLES_ACCESSES)
		log__warning(log, "IBS cannot choose between loads and stores, so it samples both");
	if (!request->min_latency)
		return NULL;
	if (!file__read_number(&has_filter, "%s/caps/ldlat", ibs->directory) || !has_filter)
		return error__hint(error__new("this processor's IBS cannot filter loads by their latency"),
				   "Leave out --ldlat.");
	if (request->min_latency < IBS_MIN_LATENCY || request->min_latency > IBS_MAX_LATENCY)
		return error__usage("IBS takes a latency from %d to %d", IBS_MIN_LATENCY, IBS_MAX_LATENCY);
	return NULL;
}

static struct error *explain_absence(const struct pmus *pmus)
{
	return error__hint(
		error__new(
			"%s",
			pmus__find(pmus, "arm_spe_0") ?
				"this machine samples memory with Arm SPE, which is not supported" :
				"this machine cannot sample loads and stores: that takes Intel's PEBS or AMD's IBS"),
		"'perf mem record -e page-faults' works here, and shows which data is touched first.");
}

struct error *memory_request__apply(const struct memory_request *request, struct capture_config *capture,
				    struct log *log)
{
	int kinds = request->kinds ?: SAMPLES_ACCESSES;
	string_vec events __cleanup(string_vec__exit) = {};
	struct pmus pmus __cleanup(pmus__exit) = {};
	struct sampling *sampling = &capture->sampling;
	const struct pmu *ibs = pmus__find(pmus__load(&pmus), "ibs_op");

	if (ibs)
		TRY(check_ibs(ibs, request, log));
	pmus__list_memory_events(&pmus, kinds, request->min_latency, &events);
	if (events.nr == !!(kinds & SAMPLES_FAULTS) && (kinds & SAMPLES_ACCESSES))
		return explain_absence(&pmus);
	vec__for_each(event, &events)
		TRY(evlist__parse(&capture->evlist, *event));

	sampling->with_address = sampling->with_cpu = true;
	sampling->with_weight |= !!(kinds & SAMPLES_ACCESSES);
	sampling->with_physical_address |= request->with_physical_address;
	sampling->with_data_page_size |= request->with_page_size;
	sampling->all_user |= request->all_user;
	sampling->all_kernel |= request->all_kernel;
	return NULL;
}
