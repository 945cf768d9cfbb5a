/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The scheduler's own counters, in versions 15 to 17 of /proc/schedstat.
 *
 * That file has a line for each CPU, followed by a line for each of the CPU's *domains*, the nested sets of
 * CPUs within which load is balanced. A *snapshot* is the whole file at one moment. A recording holds two, as
 * SCHEDSTAT records, with the names and the CPUs of the domains in its header. What is shown is the second
 * less the first.
 */
#pragma once

#include "util/data/reader.h"
#include "util/event/cpu-map.h"

#define NR_CPU_COUNTERS 9
#define MAX_DOMAIN_COUNTERS 45
#define NO_DOMAIN (-1)

struct schedstat_line {
	u32 cpu;
	s32 domain;
	u64 values[MAX_DOMAIN_COUNTERS];
	char *name, *mask, *cpus; /* of a domain, escaped; each may be NULL */
};

/* Starts zeroed. */
struct schedstat {
	u32 version;
	u64 jiffies;
	VEC(struct schedstat_line) lines;
};

void schedstat__exit(struct schedstat *stats);

/* Version 17 named the domains, and split their imbalance into four kinds. */
static inline bool schedstat__is_detailed(const struct schedstat *stats)
{
	return stats->version >= 17;
}

struct error *schedstat__parse(struct schedstat *stats, const char *text) __must_check;

/* Drops the lines of other CPUs, unless the map is empty. Fails if none is left. */
struct error *schedstat__keep_cpus(struct schedstat *stats, const struct cpu_map *cpus) __must_check;

/* Fails unless both have the same version, CPUs and domains. */
struct error *schedstat__check_like(const struct schedstat *stats, const struct schedstat *other)
	__must_check;

struct error *schedstat__subtract(struct schedstat *stats, const struct schedstat *earlier) __must_check;

void schedstat__put_records(const struct schedstat *stats, struct outbuf *out);
void schedstat__describe_domains(const struct schedstat *stats, struct features *features);

/* The difference between a recording's two snapshots. */
struct error *schedstat__read(struct schedstat *stats, struct reader *reader) __must_check;

/* Prints the mean of all CPUs, and then each. With an `other`, it prints only the two means, side by side. */
void schedstat__print(const struct schedstat *stats, const struct schedstat *other, bool explains,
		      struct outbuf *out);
