/* SPDX-License-Identifier: GPL-2.0 */
/* A folder of recordings, each of one run of the same program. It is one side of a comparison. */
#pragma once

#include "lib/log.h"
#include "lib/vec.h"

/* A recording can be a folder too, and that is not one of runs. */
bool path__holds_runs(const char *path);

/*
 * Appends the recordings in such a folder, in the order of their names. Any other path is itself the one run.
 */
struct error *runs__list(const char *path, string_vec *recordings, struct log *log) __must_check;
