// SPDX-License-Identifier: GPL-2.0
/* The terms of intel_pt//, whose defaults and valid values depend on the processor. */
#include "lib/file.h"
#include "lib/text.h"
#include "util/event/pmu.h"
#include "util/record/aux.h"

#define USUAL_PERIOD 3

struct pt_event {
	struct evsel *evsel;
	const struct pmu *pmu;
	string_vec given; /* the terms that the user wrote */
};

/* Capabilities are hexadecimal: a flag, or a bit for each valid value. */
static u64 pt_event__capability(const struct pt_event *event, const char *name)
{
	char *text __free = file__read_text("%s/caps/%s", event->pmu->directory, name);

	return text ? strtoull(text, NULL, 16) : 0;
}

static u64 pt_event__mask(const struct pt_event *event, const char *term)
{
	struct pmu_field field;

	return pmu__find_field(event->pmu, term, &field) ? field.mask : 0;
}

static u64 pt_event__value(const struct pt_event *event, const char *term)
{
	u64 mask = pt_event__mask(event, term);

	return mask ? (event->evsel->attr.config & mask) >> __builtin_ctzll(mask) : 0;
}

static void pt_event__default(struct pt_event *event, const char *term, u64 value)
{
	struct pmu_field field;

	if (!string_vec__has(&event->given, term) && !string_vec__has(&event->given, "config") &&
	    pmu__find_field(event->pmu, term, &field))
		evsel__set_field(event->evsel, &field, value);
}

/* The usual period, or the nearest below it that the processor has. */
static void pt_event__default_period(struct pt_event *event, const char *term, const char *capability)
{
	u64 valid = pt_event__capability(event, capability) | 1, value = USUAL_PERIOD;

	while (!(valid & BIT(value)))
		value--;
	pt_event__default(event, term, value);
}

static void pt_event__set_defaults(struct pt_event *event, bool is_sampled)
{
	pt_event__default(event, "tsc", 1);
	pt_event__default(event, "pt", 1);
	pt_event__default(event, "branch", 1);
	if (!pt_event__capability(event, "mtc"))
		return;
	pt_event__default(event, "mtc", 1);
	pt_event__default_period(event, "mtc_period", "mtc_periods");

	/* A sample is small, and of no use without a sync point. */
	if (!is_sampled && pt_event__capability(event, "psb_cyc"))
		pt_event__default_period(event, "psb_period", "psb_periods");
}

static struct error *pt_event__check(const struct pt_event *event)
{
	static const struct {
		const char *term, *needs, *valid;
	} rules[] = {
		{ "mtc", "mtc" },
		{ "cyc", "psb_cyc" },
		{ "ptw", "ptwrite" },
		{ "pwr_evt", "power_event_trace" },
		{ "mtc_period", "mtc", "mtc_periods" },
		{ "psb_period", "psb_cyc", "psb_periods" },
		{ "cyc_thresh", "psb_cyc", "cycle_thresholds" },
	};

	array__for_each(rule, rules) {
		u64 value = pt_event__value(event, rule->term);
		u64 valid = rule->valid ? pt_event__capability(event, rule->valid) | 1 : UINT64_MAX;
		struct outbuf list __outbuf = {};

		if (value && !pt_event__capability(event, rule->needs))
			return error__new("this processor's Intel PT has no '%s'", rule->term);
		if (value < 64 && (valid & BIT(value)))
			continue;
		for (; valid; valid &= valid - 1)
			outbuf__printf(&list, "%s%d", list.len ? ", " : "", __builtin_ctzll(valid));
		return error__hint(
			error__new("this processor's Intel PT cannot have %s=%" PRIu64, rule->term, value),
			"The valid values are %s.", outbuf__str(&list));
	}
	return NULL;
}

static void pt_event__describe(const struct pt_event *event, u64 *info)
{
	char *ratio __free = file__read_text("%s/tsc_art_ratio", event->pmu->directory), *colon;
	s64 nominal = 0;

	info[PT_INFO_PMU_TYPE] = event->pmu->type;
	info[PT_INFO_TSC_MASK] = pt_event__mask(event, "tsc");
	info[PT_INFO_NORETCOMP_MASK] = pt_event__mask(event, "noretcomp");
	info[PT_INFO_MTC_MASK] = pt_event__mask(event, "mtc");
	info[PT_INFO_MTC_PERIOD_MASK] = pt_event__mask(event, "mtc_period");
	info[PT_INFO_CYC_MASK] = pt_event__mask(event, "cyc");
	if (ratio) {
		info[PT_INFO_TSC_PER_CTC_NUMERATOR] = strtoull(ratio, &colon, 10);
		info[PT_INFO_TSC_PER_CTC_DENOMINATOR] = *colon ? strtoull(colon + 1, NULL, 10) : 0;
	}
	file__read_number(&nominal, "%s/max_nonturbo_ratio", event->pmu->directory);
	info[PT_INFO_NOMINAL_RATIO] = nominal;
}

static void pt_event__exit(struct pt_event *event)
{
	string_vec__exit(&event->given);
}

struct error *intel_pt__configure(struct evsel *evsel, bool is_sampled, u64 *info)
{
	struct pmus pmus __cleanup(pmus__exit) = {};
	struct pt_event event __cleanup(
		pt_event__exit) = { evsel, pmus__find(pmus__load(&pmus), evsel->request.pmu) };

	/* Only the name still tells a term that was set to 0 from one that was left out. */
	if (evsel->request.has_name)
		return error__usage("an intel_pt event cannot be given a name");
	if (!event.pmu)
		return error__new("the PMU intel_pt has gone");
	text__split(evsel->name, "/,=", &event.given);
	pt_event__set_defaults(&event, is_sampled);
	TRY(pt_event__check(&event));
	pt_event__describe(&event, info);
	return NULL;
}

u64 intel_pt__reference(void)
{
#if defined(__x86_64__) || defined(__i386__)
	return __builtin_ia32_rdtsc();
#else
	return 0;
#endif
}
