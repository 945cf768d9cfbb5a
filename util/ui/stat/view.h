/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The output of perf stat. A view takes counts as they come, live or from a recording (replay.h), and prints
 * them as text, CSV or JSON. The arithmetic is util/stat's; rows.h and line.h only lay its results out.
 *
 * Call stat_view__init() and stat_view__aggregate(), add each interval or run, and end with
 * stat_view__print_runs().
 */
#pragma once

#include <locale.h>

#include "lib/options.h"
#include "util/data/stat-records.h"
#include "util/ui/stat/rows.h"

struct stat_view_config {
	bool is_aggregated_by[NR_AGGREGATIONS];
	enum tristate scales, groups_digits;
	enum tristate usually_groups_digits; /* by the configuration */
	u32 cache_level;
	struct metric_request request;
	struct metrics metrics; /* from stat_view_config__choose_metrics() */
	bool merges_cores, hides_zeros, only_metrics, no_colors, clears_screen;
	const char *separator;
	bool is_json;
	bool has_summary, no_csv_summary, has_table;
	const char *output;
	bool appends;
	u32 output_fd; /* 0 for standard error */
	bool stderr_has_colors;
};

/* -A --per-core -x -j -o --summary and so on. */
extern const struct option stat_view_options[];

/* Gives the aggregation that the options ask for, and leaves it alone if they ask for none. */
struct error *stat_view_config__check(const struct stat_view_config *config, enum aggregation *aggregation)
	__must_check;

/* Call it once the options are parsed. */
struct error *stat_view_config__choose_metrics(struct stat_view_config *config, struct log *log) __must_check;
void stat_view_config__exit(struct stat_view_config *config);

/* A zeroed view may be passed to stat_view__exit(). */
struct stat_view {
	const struct stat_view_config *config;
	char *title; /* for the caller to set, such as "'system wide'" or "process id '12'" */
	struct tally_config tally_config;
	struct row_style style;
	locale_t locale; /* or NULL */
	struct outbuf out;
	bool owns_output;

	struct stat_tally runs;
	struct count_set previous;    /* at the end of the last interval */
	u64 nr_intervals, nr_tallies; /* printed so far */
};

/* KIND'words', which the caller frees. A NULL word ends them early. */
char *stat_title__of_words(const char *kind, char *const *words, size_t nr_words, const char *separator)
	__must_check;

/* Opens the output. Call stat_view__exit() whether or not this fails. */
struct error *stat_view__init(struct stat_view *view, const struct stat_view_config *config) __must_check;
void stat_view__exit(struct stat_view *view);

/*
 * Call it before any counts. The options override the scaling and the cache level. The features tell the
 * CPUs' layout.
 */
struct error *stat_view__aggregate(struct stat_view *view, const struct stat_settings *settings,
				   const struct features *features) __must_check;

/* Prints what has been counted since the last interval. */
struct error *stat_view__add_interval(struct stat_view *view, const struct count_set *counts) __must_check;

/* Takes the final counts of a run. */
void stat_view__add_run(struct stat_view *view, const struct count_set *counts);
void stat_view__forget_runs(struct stat_view *view);

/* Prints the mean of the runs so far, and forgets them. After intervals, only if a summary is wanted. */
struct error *stat_view__print_runs(struct stat_view *view, const struct count_set *latest) __must_check;
