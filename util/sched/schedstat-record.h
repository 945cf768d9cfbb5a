/* SPDX-License-Identifier: GPL-2.0 */
/* Takes the two snapshots of the scheduler's counters, around a command. */
#pragma once

#include "util/data/writer.h"
#include "util/sched/schedstat.h"

/* Starts zeroed. */
struct schedstat_run {
	struct schedstat before, after;
	int exit_status; /* of the command */
};

void schedstat_run__exit(struct schedstat_run *run);

/* With an empty command, it waits for Ctrl-C. The counters are on meanwhile, and then as they were. */
struct error *schedstat_run__measure(struct schedstat_run *run, char *const *command, bool stdout_is_taken,
				     struct log *log) __must_check;

/* The writer is open. The counters of other CPUs than `cpus` are dropped, unless that is empty. */
struct error *schedstat_run__write(struct schedstat_run *run, const struct cpu_map *cpus,
				   const string_vec *command_line, struct writer *writer) __must_check;
