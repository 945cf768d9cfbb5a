// SPDX-License-Identifier: GPL-2.0
#include "util/event/pmu.h"

#include <fnmatch.h>

#include "lib/escape.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/event/system.h"

#define PMU_DIRECTORY "%s/bus/event_source/devices"
#define UNCORE_PREFIX "uncore_"

static const char *const config_words[] = { "config", "config1", "config2", "config3", "config4" };

static bool pmu__read_cpus(struct pmu *pmu, const char *file, const struct cpu_map *online)
{
	char *list __free = file__read_text("%s/%s", pmu->directory, file);

	if (!list || error__discard(cpu_map__parse(&pmu->cpus, list)))
		return false;
	cpu_map__intersect(&pmu->cpus, online);
	return true;
}

static void pmus__add(struct pmus *pmus, const char *name, const struct cpu_map *online)
{
	char *directory __free = xasprintf(PMU_DIRECTORY "/%s", sysfs__root(), name);
	struct pmu *pmu;
	s64 type;

	if (!file__read_number(&type, "%s/type", directory))
		return;
	pmu = vec__add(&pmus->all);
	*pmu = (struct pmu){ .name = xstrdup(name), .directory = take(directory), .type = type };
	if (pmu__read_cpus(pmu, "cpus", online)) {
		pmu->is_core = true;
		pmu->has_cpus = cpu_map__nr(&pmu->cpus) < cpu_map__nr(online);
	} else if (text__equals(name, "cpu")) {
		pmu->is_core = true;
	} else {
		pmu->is_uncore = pmu->has_cpus = pmu__read_cpus(pmu, "cpumask", online);
	}
	pmus->nr_cores += pmu->is_core;
}

struct pmus *pmus__load(struct pmus *pmus)
{
	struct cpu_map online __cleanup(cpu_map__exit) = {};
	string_vec names __cleanup(string_vec__exit) = {};

	if (pmus->is_loaded)
		return pmus;
	pmus->is_loaded = true;
	error__discard(sysfs__online_cpus(&online));
	directory__list(&names, PMU_DIRECTORY, sysfs__root());
	vec__for_each(name, &names)
		pmus__add(pmus, *name, &online);

	/* Even if the other kinds of core are all offline, an event has to say which PMU it means. */
	vec__for_each(pmu, &pmus->all)
		pmu->has_cpus |= pmu->is_core && pmus__are_hybrid(pmus) && !text__equals(pmu->name, "cpu");
	return pmus;
}

void pmus__exit(struct pmus *pmus)
{
	vec__for_each(pmu, &pmus->all) {
		free(pmu->name);
		free(pmu->directory);
		cpu_map__exit(&pmu->cpus);
	}
	vec__exit(&pmus->all);
}

const struct pmu *pmus__find(const struct pmus *pmus, const char *name)
{
	vec__for_each(pmu, &pmus->all) {
		if (text__equals(pmu->name, name))
			return pmu;
	}
	return NULL;
}

const struct pmu *pmus__core(const struct pmus *pmus)
{
	vec__for_each(pmu, &pmus->all) {
		if (pmu->is_core)
			return pmu;
	}
	return NULL;
}

static bool instance_matches(const char *name, const char *pattern)
{
	const char *suffix = strrchr(name, '_');
	bool is_numbered = suffix && suffix[1] && !suffix[1 + strspn(suffix + 1, "0123456789abcdef")];
	char *stem __free = is_numbered ? xstrndup(name, suffix - name) : NULL;

	return !fnmatch(pattern, name, 0) || (stem && !fnmatch(pattern, stem, 0));
}

bool pmu__matches(const struct pmu *pmu, const char *pattern)
{
	return instance_matches(pmu->name, pattern) ||
	       (text__starts_with(pmu->name, UNCORE_PREFIX) &&
		instance_matches(pmu->name + strlen(UNCORE_PREFIX), pattern));
}

static bool is_alias_property(const char *file)
{
	static const char *const suffixes[] = { ".scale", ".unit", ".per-pkg", ".snapshot" };

	array__for_each(suffix, suffixes) {
		if (text__ends_with(file, *suffix))
			return true;
	}
	return false;
}

void pmu__list_aliases(const struct pmu *pmu, string_vec *names)
{
	string_vec files __cleanup(string_vec__exit) = {};

	directory__list(&files, "%s/events", pmu->directory);
	vec__for_each(file, &files) {
		if (!is_alias_property(*file))
			vec__push(names, take(*file));
	}
}

static bool pmu__alias_has_flag(const struct pmu *pmu, const char *name, const char *flag)
{
	s64 value;

	return file__read_number(&value, "%s/events/%s.%s", pmu->directory, name, flag) && value;
}

static bool pmu__read_alias(const struct pmu *pmu, const char *name, struct pmu_alias *alias)
{
	char *scale __free = file__read_text("%s/events/%s.scale", pmu->directory, name);
	char *unit __free = file__read_text("%s/events/%s.unit", pmu->directory, name);

	alias->terms = file__read_text("%s/events/%s", pmu->directory, name);
	alias->unit = unit && alias->terms ? escape__dup(unit) : NULL;
	if (!scale || !text__to_double(scale, &alias->scale))
		alias->scale = 1;
	alias->is_per_package = pmu__alias_has_flag(pmu, name, "per-pkg");
	alias->is_snapshot = pmu__alias_has_flag(pmu, name, "snapshot");
	return alias->terms;
}

bool pmu__find_alias(const struct pmu *pmu, const char *name, struct pmu_alias *alias)
{
	string_vec names __cleanup(string_vec__exit) = {};

	pmu__list_aliases(pmu, &names);
	vec__for_each(known, &names) {
		if (!strcasecmp(*known, name))
			return pmu__read_alias(pmu, *known, alias);
	}
	return false;
}

void pmu_alias__exit(struct pmu_alias *alias)
{
	free(alias->terms);
	free(alias->unit);
}

void pmu__list_fields(const struct pmu *pmu, string_vec *names)
{
	directory__list(names, "%s/format", pmu->directory);
}

static bool find_config_word(const char *name, unsigned int *word)
{
	for (*word = 0; *word < ARRAY_SIZE(config_words); ++*word) {
		if (text__equals(name, config_words[*word]))
			return true;
	}
	return false;
}

/* "config:0-7,32-35". The bits are listed as CPUs are. */
static bool pmu_field__parse(struct pmu_field *field, char *format)
{
	struct cpu_map bits __cleanup(cpu_map__exit) = {};
	const char *word = strsep(&format, ":");

	if (!format || !find_config_word(word, &field->word) || error__discard(cpu_map__parse(&bits, format)))
		return false;
	field->mask = 0;
	vec__for_each(bit, &bits.cpus)
		field->mask |= *bit < 64 ? BIT(*bit) : 0;
	return field->mask;
}

bool pmu__find_field(const struct pmu *pmu, const char *name, struct pmu_field *field)
{
	char *format __free = pmu ? file__read_text("%s/format/%s", pmu->directory, name) : NULL;

	field->mask = UINT64_MAX;
	return format ? pmu_field__parse(field, format) : find_config_word(name, &field->word);
}

u64 pmu_field__max(const struct pmu_field *field)
{
	return UINT64_MAX >> (64 - __builtin_popcountll(field->mask));
}

void evsel__set_field(struct evsel *evsel, const struct pmu_field *field, u64 value)
{
	void *const words[ARRAY_SIZE(config_words)] = { &evsel->attr.config, &evsel->attr.config1,
							&evsel->attr.config2, &evsel->newer.config3,
							&evsel->newer.config4 };
	u64 word;

	memcpy(&word, words[field->word], sizeof(word));
	word &= ~field->mask;
	for (u64 left = field->mask; left; left &= left - 1, value >>= 1)
		word |= value & 1 ? BIT(__builtin_ctzll(left)) : 0;
	memcpy(words[field->word], &word, sizeof(word));
}
