/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The benchmarks of perf bench, which load one part of the kernel or of the C library and time it.
 *
 * Each file has one collection: a table of benchmarks. A benchmark parses its own options, starts its tasks
 * with a struct bench_tasks (tasks.h), and prints its result in upstream's words.
 */
#pragma once

#include "lib/log.h"
#include "lib/options.h"

struct bench_run {
	const char *name; /* "perf bench sched pipe" */
	struct args args; /* what follows that */
	struct outbuf *out;
	struct log *log;
	const char *heading; /* printed once the options are accepted; or NULL */
	bool is_simple;	     /* --format=simple */
	u32 repeat;
};

struct benchmark {
	const char *name;
	const char *summary;
	struct error *(*run)(struct bench_run *run); /* NULL for one that only upstream has */
};

/* Each ends with a row that has no name. */
extern const struct benchmark sched_benchmarks[], syscall_benchmarks[], mem_benchmarks[], futex_benchmarks[],
	epoll_benchmarks[];

struct error *bench_run__parse(struct bench_run *run, const struct option *options, void *target)
	__must_check;

/* Parses a u32 that may not be 0. */
option_parser option__positive;

#define OPT_POSITIVE(s, l, field, help) OPTION_VALUE(s, l, field, u32, "n", help, option__positive)

/* The lines "Total time:" and, if there is a number of operations, their rate. Or else the simple format. */
void bench_run__print_time(const struct bench_run *run, u64 nsec, u64 nr_operations);

/* The last line of a benchmark whose threads count operations for a time. */
struct mean;
void bench_run__print_average(const struct bench_run *run, const struct mean *rates, u64 nsec);

/* In the file of the collection that it belongs to, this would crowd out the others. */
struct error *bench_seccomp_notify(struct bench_run *run);
