// SPDX-License-Identifier: GPL-2.0
#include "util/event/system.h"

#include <dirent.h>
#include <errno.h>

#include "lib/file.h"
#include "lib/text.h"

const char *sysfs__root(void)
{
	return getenv("SYSFS_PATH") ?: "/sys";
}

struct error *sysfs__online_cpus(struct cpu_map *cpus)
{
	char *list __free = file__read_text("%s/devices/system/cpu/online", sysfs__root());

	if (list)
		return cpu_map__parse(cpus, list);
	for (long cpu = sysconf(_SC_NPROCESSORS_ONLN); cpu > 0; cpu--)
		cpu_map__add(cpus, (int)cpu - 1);
	return NULL;
}

bool sysfs__cpu_is_offline(int cpu)
{
	s64 is_online;

	return file__read_number(&is_online, "%s/devices/system/cpu/cpu%d/online", sysfs__root(), cpu) &&
	       !is_online;
}

u32 sysfs__topology_id(u32 cpu, const char *name)
{
	s64 id;

	if (!file__read_number(&id, "%s/devices/system/cpu/cpu%u/topology/%s", sysfs__root(), cpu, name))
		return UINT32_MAX;
	return (u32)id;
}

s64 sysctl__kernel(const char *name, s64 fallback)
{
	s64 value;

	return file__read_number(&value, "/proc/sys/kernel/%s", name) ? value : fallback;
}

static int __printf(2, 0) directory__vlist(string_vec *names, const char *path_format, va_list args)
{
	char *path __free = xvasprintf(path_format, args);
	DIR *directory = opendir(path);

	if (!directory)
		return errno;
	for (const struct dirent *entry; (entry = readdir(directory));) {
		if (entry->d_name[0] != '.')
			vec__push(names, xstrdup(entry->d_name));
	}
	closedir(directory);
	vec__sort(names, string__compare);
	return 0;
}

int directory__list(string_vec *names, const char *path_format, ...)
{
	va_list args;
	int errnum;

	va_start(args, path_format);
	errnum = directory__vlist(names, path_format, args);
	va_end(args);
	return errnum;
}

static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const u32 *)a, *(const u32 *)b);
}

void directory__list_numbers(u32_vec *numbers, const char *prefix, const char *path_format, ...)
{
	string_vec names __cleanup(string_vec__exit) = {};
	va_list args;
	u64 number;

	va_start(args, path_format);
	directory__vlist(&names, path_format, args);
	va_end(args);
	vec__for_each(name, &names) {
		if (text__starts_with(*name, prefix) && text__to_u64(*name + strlen(prefix), &number))
			vec__push(numbers, number);
	}
	vec__sort(numbers, compare_numbers);
}
