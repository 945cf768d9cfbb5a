/* SPDX-License-Identifier: GPL-2.0 */
/* Runs each test in a process and a directory of its own, and prints the results in order. */
#pragma once

#include "tests/catalog.h"

struct runner_config {
	u32 jobs;
	u32 runs; /* of each test */
	int verbose;
	u32 nr_failure_lines; /* of output to show; 0 for all */
	const char *junit;    /* a file, or NULL */
	bool shows_passed;    /* the output of a test that passed is a result too */
};

/* Sets *exit_status if a test fails. */
struct error *runner__run(const struct runner_config *config, const struct catalog *catalog,
			  struct outbuf *out, int *exit_status) __must_check;
