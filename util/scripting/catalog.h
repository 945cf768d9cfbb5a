/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The scripts in the exec path. A named script is two shell scripts in scripts/python/bin: NAME-record runs
 * perf record, and NAME-report shows the result. Comments in the second describe it: "# description:", and
 * "# args:" with each required argument in angle brackets.
 */
#pragma once

#include "lib/options.h"

/* $PERF_EXEC_PATH, or else where perf's files are installed, or else its source tree. The caller frees it. */
char *scripts__exec_path(void) __must_check;

/* The file that the argument of -s stands for, which the caller frees. */
struct error *script_file__find(const char *argument, char **path) __must_check;

/* The file that the argument of -g stands for. */
struct error *script_file__for_starter(const char *argument, const char **path) __must_check;

void script_languages__list(struct outbuf *out);
void named_scripts__list(struct outbuf *out);

struct named_script_config {
	struct args options; /* those of perf script itself, but -a; the report gets them */
	bool has_input, all_cpus;
};

/* Runs "record NAME ...", "report NAME ..." or, with the one piped into the other, "NAME ...". */
struct error *named_script__run(const struct named_script_config *config, struct args words, int *exit_status)
	__must_check;

/* What follows "# LABEL" in a shell script, or an empty string. The caller frees it. */
char *named_script__comment(const char *path, const char *label) __must_check;

/* For listings: a name and its description, in two columns. */
void catalog__print_row(const char *name, const char *description, struct outbuf *out);

/* Appends the paths of the files whose names have this ending, in alphabetical order. */
void folder__list(const char *folder, const char *ending, string_vec *paths);
