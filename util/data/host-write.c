// SPDX-License-Identifier: GPL-2.0
#include "util/data/host-write.h"

#include <sys/utsname.h>

#include "arch/arch.h"
#include "lib/clock.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/event/system.h"

#define PMU_DIRECTORY "%s/bus/event_source/devices"
#define CLOCK_DATA_VERSION 1

/* The first processor's lines come within this much, and the kernel is slow to make the others'. */
#define CPUINFO_PREFIX_SIZE 1024

void feature__put_list(struct outbuf *body, const string_vec *strings)
{
	outbuf__put_u32(body, strings->nr);
	vec__for_each(string, strings)
		feature__put_string(body, *string);
}

u64 labelled_number(const char *text, const char *label)
{
	const char *found = text ? strstr(text, label) : NULL;

	return found ? strtoull(found + strlen(label), NULL, 10) : 0;
}

static void features__set_string(struct features *features, enum feature feature, const char *text)
{
	if (text)
		feature__put_string(features__set(features, feature), text);
}

/* The value of the first line "NAME<tabs>: VALUE", which the caller frees; NULL if there is none. */
static char *cpuinfo__value(const char *cpuinfo, const char *name)
{
	char *label __free = xasprintf("\n%s\t", name);
	const char *line = strstr(cpuinfo, label), *colon = line ? strstr(line, ": ") : NULL;

	return colon ? xstrndup(colon + 2, strcspn(colon + 2, "\n")) : NULL;
}

static char *cpu_identifier(const char *cpuinfo)
{
	char *vendor __free = cpuinfo__value(cpuinfo, "vendor_id");
	char *family __free = cpuinfo__value(cpuinfo, "cpu family");
	char *model __free = cpuinfo__value(cpuinfo, "model");
	char *stepping __free = cpuinfo__value(cpuinfo, "stepping");

	if (vendor && family && model && stepping)
		return xasprintf("%s,%s,%s,%s", vendor, family, model, stepping);
	return file__read_text("%s/devices/system/cpu/cpu0/regs/identification/midr_el1", sysfs__root());
}

static void features__describe_processor(struct features *features)
{
	const struct arch *arch = arch__of_host();
	char cpuinfo[CPUINFO_PREFIX_SIZE + 1] = {};
	char *description __free = NULL;
	char *identifier __free = NULL;
	int fd __close = -1;

	if (!error__discard(file__open_regular("/proc/cpuinfo", &fd, NULL)))
		file__read_at(fd, cpuinfo, CPUINFO_PREFIX_SIZE, 0);
	description = cpuinfo__value(cpuinfo, "model name");
	identifier = cpu_identifier(cpuinfo);
	features__set_string(features, FEATURE_CPUDESC, description);
	features__set_string(features, FEATURE_CPUID, identifier);

	if (arch) {
		struct outbuf *body = features__set(features, FEATURE_E_MACHINE);

		outbuf__put_u32(body, arch->elf_machine);
		outbuf__put_u32(body, 0); /* none of our architectures has ELF flags */
	}
}

/* Puts nothing, and returns false, for a PMU without capabilities. */
static bool put_pmu_capabilities(const char *pmu, struct outbuf *body)
{
	string_vec names __cleanup(string_vec__exit) = {};

	directory__list(&names, PMU_DIRECTORY "/%s/caps", sysfs__root(), pmu);
	if (names.nr)
		outbuf__put_u32(body, names.nr);
	vec__for_each(name, &names) {
		char *value __free = file__read_text(PMU_DIRECTORY "/%s/caps/%s", sysfs__root(), pmu, *name);

		feature__put_string(body, *name);
		feature__put_string(body, value ?: "");
	}
	return names.nr;
}

static bool put_pmu_mapping(const char *pmu, struct outbuf *body)
{
	s64 type;

	if (!file__read_number(&type, PMU_DIRECTORY "/%s/type", sysfs__root(), pmu))
		return false;
	outbuf__put_u32(body, type);
	feature__put_string(body, pmu);
	return true;
}

static bool put_named_capabilities(const char *pmu, struct outbuf *body)
{
	if (text__equals(pmu, "cpu") || !put_pmu_capabilities(pmu, body))
		return false;
	feature__put_string(body, pmu);
	return true;
}

static bool put_core_pmu(const char *pmu, struct outbuf *body)
{
	char *cpus __free = file__read_text(PMU_DIRECTORY "/%s/cpus", sysfs__root(), pmu);

	if (cpus) {
		feature__put_string(body, pmu);
		feature__put_string(body, cpus);
	}
	return cpus;
}

/* Features that are a count, then an entry for each PMU that has one. */
static const struct pmu_feature {
	enum feature feature;
	bool (*put_entry)(const char *pmu, struct outbuf *body);
	u32 min_entries;
} pmu_features[] = {
	{ FEATURE_PMU_MAPPINGS, put_pmu_mapping, 1 },
	{ FEATURE_PMU_CAPS, put_named_capabilities, 1 },
	{ FEATURE_HYBRID_TOPOLOGY, put_core_pmu, 2 },
};

static void features__describe_pmus(struct features *features)
{
	string_vec pmus __cleanup(string_vec__exit) = {};

	directory__list(&pmus, PMU_DIRECTORY, sysfs__root());
	array__for_each(row, pmu_features) {
		struct outbuf *body = features__set(features, row->feature);
		u32 nr = 0;

		outbuf__put_u32(body, nr);
		vec__for_each(pmu, &pmus)
			nr += row->put_entry(*pmu, body);
		memcpy(body->data, &nr, sizeof(nr));
		if (nr < row->min_entries)
			features__remove(features, row->feature);
	}
	if (!put_pmu_capabilities("cpu", features__set(features, FEATURE_CPU_PMU_CAPS)))
		features__remove(features, FEATURE_CPU_PMU_CAPS);
}

void features__describe_host(struct features *features, const string_vec *command_line)
{
	char *meminfo __free = file__read_text("/proc/meminfo");
	struct utsname names;

	if (!uname(&names)) {
		features__set_string(features, FEATURE_HOSTNAME, names.nodename);
		features__set_string(features, FEATURE_OSRELEASE, names.release);
		features__set_string(features, FEATURE_ARCH, names.machine);
	}
	features__set_string(features, FEATURE_VERSION, PERF_VERSION);
	feature__put_list(features__set(features, FEATURE_CMDLINE), command_line);
	if (meminfo)
		outbuf__put_u64(features__set(features, FEATURE_TOTAL_MEM),
				labelled_number(meminfo, "MemTotal:"));
	features__describe_processor(features);
	features__describe_pmus(features);
	features__describe_topology(features);
}

void features__describe_clock(struct features *features, clockid_t clock)
{
	struct outbuf *body = features__set(features, FEATURE_CLOCK_DATA);
	struct timespec resolution = {};

	outbuf__put_u32(body, CLOCK_DATA_VERSION);
	outbuf__put_u32(body, clock);
	outbuf__put_u64(body, clock__nsec(CLOCK_REALTIME));
	outbuf__put_u64(body, clock__nsec(clock));

	clock_getres(clock, &resolution);
	outbuf__put_u64(features__set(features, FEATURE_CLOCKID),
			resolution.tv_sec * NSEC_PER_SEC + resolution.tv_nsec);
}
