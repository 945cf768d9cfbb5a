/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A file that gets its name only when it is whole. Where the file system allows, it has no name at all
 * until then, so not even SIGKILL leaves a part of it behind.
 */
#pragma once

#include "lib/error.h"

/* A zeroed draft may be passed to draft__exit(). */
struct draft {
	char *path;
	char *temp_path; /* NULL unless it is open */
	int fd;
	bool is_hidden;
};

/* The file is private to its owner. */
struct error *draft__open(struct draft *draft, const char *path) __must_check;
struct error *draft__commit(struct draft *draft) __must_check;

/* Removes a file that was never committed. */
void draft__exit(struct draft *draft);
#define __draft __cleanup(draft__exit)
