// SPDX-License-Identifier: GPL-2.0
/* What formulas may ask about the machine. */
#include <math.h>

#include "lib/file.h"
#include "lib/intmap.h"
#include "lib/text.h"
#include "util/event/metrics/metrics.h"
#include "util/event/parse.h"
#include "util/event/processor.h"
#include "util/event/system.h"

/* How many packages, dies or cores are online, for a `depth` of 1, 2 or 3; CPUs for 4. */
static double count_parts(int depth)
{
	static const char *const ids[] = { "physical_package_id", "die_id", "core_id" };
	struct cpu_map online __cleanup(cpu_map__exit) = {};
	struct intmap seen __cleanup(intmap__exit) = {};

	error__discard(sysfs__online_cpus(&online));
	cpu_map__for_each(cpu, &online) {
		u64 key = 0;

		for (int i = 0; i < depth; i++)
			key = hash__pair(key, i < (int)ARRAY_SIZE(ids) ? sysfs__topology_id(*cpu, ids[i]) :
									 (u32)*cpu);
		intmap__set(&seen, key, cpu);
	}
	return (double)seen.nr;
}

static double read_positive(const char *folder, const char *file)
{
	char *text __free = file__read_text("%s/%s", folder, file);
	u64 number;

	return text && text__to_u64(text, &number) && number ? (double)number : NAN;
}

/* NaN if it is not known. */
static double find_literal(const struct pmu *core, const char *name)
{
	static const char *const parts[] = { "#num_packages", "#num_dies", "#num_cores", "#num_cpus_online" };
	char *cpus __free = xasprintf("%s/devices/system/cpu", sysfs__root());
	char *tables __free = xasprintf("%s/firmware/acpi/tables/NFIT", sysfs__root());
	u32_vec present __cleanup(vec__exit) = {};

	array__for_each(part, parts) {
		if (!strcasecmp(name, *part))
			return count_parts((int)(part - parts) + 1);
	}
	if (!strcasecmp(name, "#num_cpus")) {
		directory__list_numbers(&present, "cpu", "%s", cpus);
		return (double)present.nr;
	}
	if (!strcasecmp(name, "#smt_on"))
		return read_positive(cpus, "smt/active") == 1;
	if (!strcasecmp(name, "#has_pmem"))
		return !access(tables, F_OK);

	/* The time stamp counter runs at the processor's base frequency. */
	if (!strcasecmp(name, "#system_tsc_freq"))
		return 1000 * read_positive(cpus, "cpu0/cpufreq/base_frequency");
	return core && !strcasecmp(name, "#slots") ? read_positive(core->directory, "caps/slots") : NAN;
}

static size_t count_sources(const char *event)
{
	struct evlist evlist __cleanup(evlist__exit) = {};

	return error__discard(evlist__parse(&evlist, event)) ? 0 : evlist__nr(&evlist);
}

struct error *metric_library__constant(const struct metric_library *library, const struct pmu *core,
				       const char *function, const char *name, double *value)
{
	if (!function)
		*value = find_literal(core, name);
	else if (text__equals(function, "has_event"))
		*value = count_sources(name) > 0;
	else if (text__equals(function, "source_count"))
		*value = (double)count_sources(name);
	else if (text__equals(function, "strcmp_cpuid_str"))
		*value = processor__matches(library->processor ?: "", name);
	else
		return error__new("unknown function '%s'", function);
	return isnan(*value) ? error__new("this machine does not tell %s", name) : NULL;
}
