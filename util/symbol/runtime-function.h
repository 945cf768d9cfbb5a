/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a recording names the functions of Python, Java and JavaScript, which have no fixed code to point at.
 *
 * Each gets a range of addresses that no process uses, with one address for each line of its source file.
 * An ordinary MMAP2 record maps that range, and its path holds the names, as in
 * "[python] /srv/app.py :: Cart.total". So the names travel with the samples, through pipes and past any
 * reader. Line 0 stands for an unknown one.
 */
#pragma once

#include "lib/text.h"
#include "util/data/sideband.h"

/* Above 48 bits, and low enough to be exact in JavaScript. */
#define RUNTIME_FIRST_ADDRESS (UINT64_C(1) << 52)
#define RUNTIME_MAX_LINES (UINT64_C(1) << 20)
#define RUNTIME_MAX_FUNCTIONS (UINT64_C(1) << 20)

#define RUNTIME_BEFORE_FILE "] "
#define RUNTIME_BEFORE_NAME " :: "

static inline bool address__is_runtime_line(u64 address)
{
	return address - RUNTIME_FIRST_ADDRESS < RUNTIME_MAX_FUNCTIONS * RUNTIME_MAX_LINES;
}

/* The pieces of such a path. Without a file, the runtime's name in brackets stands in for it. */
struct runtime_function_path {
	const char *file, *name;
	size_t file_len;
	bool has_file;
};

static inline bool runtime_function_path__parse(struct runtime_function_path *pieces, const char *path)
{
	const char *file = path[0] == '[' ? strstr(path, RUNTIME_BEFORE_FILE) : NULL;
	const char *end = file ? strstr(file + strlen(RUNTIME_BEFORE_FILE), RUNTIME_BEFORE_NAME) : NULL;

	if (!end)
		return false;
	pieces->has_file = end > file + strlen(RUNTIME_BEFORE_FILE);
	pieces->file = pieces->has_file ? file + strlen(RUNTIME_BEFORE_FILE) : path;
	pieces->file_len = (pieces->has_file ? end : file + 1) - pieces->file;
	pieces->name = end + strlen(RUNTIME_BEFORE_NAME);
	return true;
}

static inline bool mmap_record__is_runtime_function(const struct mmap_record *mmap)
{
	return address__is_runtime_line(mmap->start) &&
	       runtime_function_path__parse(&(struct runtime_function_path){}, mmap->path);
}
