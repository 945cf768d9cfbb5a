// SPDX-License-Identifier: GPL-2.0
/* Writes a simulated machine's sysfs tree, and reads back what a test may have changed in it. */
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim.h"

#define CPU_FOLDER "devices/system/cpu"

int sim_sysfs__open(const char *path, int flags)
{
	char whole[PATH_MAX];

	snprintf(whole, sizeof(whole), "%s/%s", getenv("SYSFS_PATH"), path);
	return open(whole, flags | O_CLOEXEC);
}

static long read_number(const char *path, long fallback)
{
	int fd = sim_sysfs__open(path, O_RDONLY);
	char text[32] = {};

	if (fd < 0)
		return fallback;
	if (read(fd, text, sizeof(text) - 1) > 0)
		fallback = strtol(text, NULL, 10);
	close(fd);
	return fallback;
}

long sim_sysctl(const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "sysctl/%s", name);
	return read_number(path, 0);
}

bool sim_cpu__is_online(int cpu)
{
	char path[64];

	snprintf(path, sizeof(path), CPU_FOLDER "/cpu%d/online", cpu);
	return read_number(path, true);
}

int sim_nr_online_cpus(void)
{
	int nr = 0;

	for (int cpu = 0; cpu < sim_machine()->nr_cpus; cpu++)
		nr += cpu_list__has(sim_machine()->online, cpu);
	return nr;
}

bool cpu_list__has(const char *list, int cpu)
{
	for (char *next = (char *)list; *next; next += *next == ',') {
		long first = strtol(next, &next, 10),
		     last = *next == '-' ? strtol(next + 1, &next, 10) : first;

		if (first <= cpu && cpu <= last)
			return true;
	}
	return false;
}

/* Takes words PATH=TEXT, and writes each text to its file below the folder. Any user may change the files. */
static void __attribute__((format(printf, 2, 3))) put(const char *folder, const char *format, ...)
{
	char words[4096], path[PATH_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(words, sizeof(words), format, args);
	va_end(args);
	for (char *rest = words, *text; (text = strsep(&rest, " ")) && *text;) {
		int fd;

		snprintf(path, sizeof(path), "%s/%s/%s", getenv("SYSFS_PATH"), folder, strsep(&text, "="));
		fd = creat(path, 0666);
		for (char *slash = path; fd < 0 && (slash = strchr(slash + 1, '/'));) {
			*slash = 0;
			mkdir(path, 0755);
			*slash = '/';
		}
		fd = fd < 0 ? creat(path, 0666) : fd;
		if (fd < 0 || fchmod(fd, 0666) || (*text && dprintf(fd, "%s\n", text) < 0))
			abort();
		close(fd);
	}
}

/*
 * As on x86, the first threads of all cores are numbered before the second ones. An offline CPU has no
 * topology.
 */
static void put_cpu(const struct sim_machine *machine, int cpu)
{
	int nr_cores = machine->nr_cpus / machine->threads_per_core, core = cpu % nr_cores;
	int cores_per_socket = nr_cores / machine->nr_sockets;
	bool is_online = cpu_list__has(machine->online, cpu);
	char folder[64];

	snprintf(folder, sizeof(folder), CPU_FOLDER "/cpu%d", cpu);
	put(folder, "online=%d", is_online);
	if (is_online)
		put(folder, "topology/core_id=%d topology/physical_package_id=%d", core % cores_per_socket,
		    core / cores_per_socket);
}

static void __attribute__((constructor)) put_tree(void)
{
	const struct sim_machine *machine = sim_machine();
	char folder[128];

	if (!machine || !access(getenv("SYSFS_PATH"), F_OK))
		return;
	put(".", "opens= locked-pages=");
	put("sysctl",
	    "perf_event_paranoid=2 perf_event_max_sample_rate=100000 perf_event_mlock_kb=516 nmi_watchdog=0");
	put(CPU_FOLDER, "online=%s", machine->online);
	for (int cpu = 0; cpu < machine->nr_cpus; cpu++)
		put_cpu(machine, cpu);
	for (const struct sim_pmu *pmu = machine->pmus; pmu->name; pmu++) {
		snprintf(folder, sizeof(folder), "bus/event_source/devices/%s", pmu->name);
		put(folder, "type=%u %s", pmu->type, pmu->files);
		if (pmu->cpus)
			put(folder, "cpus=%s", pmu->cpus);
	}
}
