/* SPDX-License-Identifier: GPL-2.0 */
/* The results of a run as JUnit's XML, which CI systems display. A zeroed report is empty. */
#pragma once

#include "lib/output-file.h"

struct junit_case {
	const char *suite, *name;
	double seconds;
	bool has_failed;
	const char *reason_to_skip; /* or NULL */
	const char *output;
};

struct junit {
	struct outbuf cases;
	unsigned int nr_cases, nr_failed, nr_skipped;
	double seconds;
};

void junit__add(struct junit *report, const struct junit_case *test);
void junit__write(const struct junit *report, struct outbuf *out);
