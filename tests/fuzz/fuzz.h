/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Fuzz targets: each hands arbitrary bytes to one of our parsers, through a file where that is how users
 * do. `make fuzz` links them with libFuzzer, and `perf test` feeds them seeded damage.
 */
#pragma once

#include "lib/compiler.h"

struct fuzz_target {
	const char *name;
	void (*run)(const char *path);
};

/* Ends with a row that has no name. */
extern const struct fuzz_target fuzz_targets[];

/* The file is the memory of a process, in which each runtime looks for its functions. */
void fuzz_runtimes(const char *path);

const struct fuzz_target *fuzz_target__find(const char *name);

/* Runs the target on a file in memory that holds the bytes. */
void fuzz_target__feed(const struct fuzz_target *target, const void *data, size_t size);
