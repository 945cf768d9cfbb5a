/* SPDX-License-Identifier: GPL-2.0 */
/*
 * 'perf test hardware' checks that perf gets the right answers on the machine where it runs. It needs nothing
 * but the binary.
 *
 * A *check* is a row of the table in checks.c. It runs 'perf stat' or 'perf record', as a user would, on a
 * workload whose truth is known (tests/workloads/known.h). The text that stat or 'perf script' then prints is
 * the *evidence*. A *measure*, from measures.c, reduces the evidence to one number, and the check passes if
 * that lies in the row's range.
 *
 * A row also has a *probe*: the plainest event of the kind that it needs. If the kernel refuses that, the
 * check is skipped. If the kernel accepts it, any failure of perf is a failure of the check.
 *
 * Each check is run by tests/runner.c, as a unit test is: in a process and a directory of its own.
 */
#pragma once

#include "lib/outbuf.h"
#include "tests/catalog.h"
#include "util/event/abi.h"

/* A percentage of fewer samples or branches says too little. */
#define MIN_OBSERVATIONS 100

struct hardware_probe {
	const char *name; /* completes "the kernel cannot count", or "cannot sample" */
	struct perf_event_attr attr;
	bool needs_memory_events; /* as perf mem knows them, too */
};

struct evidence {
	const char *text;
	const char *idle_text; /* for counts: the same, from a run whose workload did nothing */
	double amount;	       /* the workload's argument */
};

struct hardware_measure {
	const char *fields; /* what 'perf script' is to print of the recording; NULL for counts */

	/* Appends to `remark` what the value rests on. Fails if the evidence gives no value. */
	struct error *(*reduce)(const struct evidence *evidence, double *value, struct outbuf *remark);
	const char *command; /* instead of record, or NULL */
};

/*
 * The sum of the counts, and of the periods of the samples in known functions, for each unit of the amount.
 */
extern const struct hardware_measure measure_count, measure_periods;

/* By how many percentage points the worst of the shares of known_shares is off. */
extern const struct hardware_measure measure_shares;

/* The percentage of the samples in the leaves of known_calls that have exactly their callers. */
extern const struct hardware_measure measure_stacks;

/*
 * The percentage of branches that start in the function where the one before ended, and not above that spot.
 */
extern const struct hardware_measure measure_branch_order;

/* The percentage of the calls by known_branches that go to known_often(). */
extern const struct hardware_measure measure_branch_calls;

/* analyses.c. The percentage of the sampled loads of known_loads() whose address is in its buffer. */
extern const struct hardware_measure measure_load_addresses;

/* The value of the only metric. */
extern const struct hardware_measure measure_metric;

/* The percentage of the blocks between branches that the code can be followed through. */
extern const struct hardware_measure measure_blocks;

struct hardware_check {
	const char *name, *description;
	const struct hardware_probe *probe;
	const char *options; /* of stat or record, whichever the measure needs */
	const char *workload;
	double amount;
	const struct hardware_measure *measure;
	double low, high;
	const char *unit;
};

/* Ends with a row that has no name. */
extern const struct hardware_check hardware_checks[];
extern const struct hardware_probe probe_cycles;

/* NULL if there is none. */
const struct hardware_check *hardware_check__find(const char *name);

/* Adds a test for each check. */
struct error *hardware_checks__list(struct catalog *catalog) __must_check;

/*
 * Runs it in the current directory, and prints the expected and the measured value. A skip ends the process.
 */
struct error *hardware_check__run(const struct hardware_check *check, struct outbuf *out) __must_check;

/* The last two steps of that. The first appends what 'perf script' prints of perf.data. */
struct error *hardware_check__read(const struct hardware_check *check, struct outbuf *text) __must_check;
struct error *hardware_check__judge(const struct hardware_check *check, const struct evidence *evidence,
				    struct outbuf *out) __must_check;

/* Returns 0 if the kernel accepts the event for this process, or else its errno. */
int hardware_probe__try(const struct hardware_probe *probe, bool sampling);

/*
 * What a bug report should say of perf, the kernel, the processor and the settings. It names no host or user.
 */
void hardware__describe_machine(struct outbuf *out);
