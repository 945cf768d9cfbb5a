/* SPDX-License-Identifier: GPL-2.0 */
/* The list of tests: the unit tests linked in, then the test_*() functions of tests/shell. */
#pragma once

#include "lib/options.h"

struct test_case {
	unsigned int number;
	char *name;
	char *description;
	char *script; /* NULL for a unit test */
	bool skipped_by_user;
};

struct catalog {
	VEC(struct test_case) cases;
	char *dir; /* holds shell/ and programs/; NULL if no test needs them */
};

struct error *catalog__load(struct catalog *catalog) __must_check;
struct error *catalog__add(struct catalog *catalog, const char *name, const char *description,
			   const char *script) __must_check;
void catalog__exit(struct catalog *catalog);

/* Keeps the tests that match any of `wanted`, or all if it is empty. Each word must match some test. */
struct error *catalog__select(struct catalog *catalog, const struct args *wanted, const string_vec *skipped)
	__must_check;

void catalog__list(const struct catalog *catalog, struct outbuf *out);

/* Runs a unit test in this process. */
struct error *unit_tests__run(const char *name) __must_check;
