/* SPDX-License-Identifier: GPL-2.0 */
/* Downloads from the servers in $DEBUGINFOD_URLS, one at a time. Any thread may ask. */
#pragma once

#include "lib/log.h"
#include "lib/options.h"
#include "util/data/build-id.h"

enum download_kind { DOWNLOAD_DEBUG_FILE, DOWNLOAD_MAIN_FILE, NR_DOWNLOAD_KINDS };

struct debuginfod;

/* For --debuginfod[=URLS], into a string: NULL for "off", and empty for "system" or no argument. */
option_parser option__debuginfod;

/* Makes those the servers from now on, and fails if there are none. No other thread may be running. */
struct error *debuginfod__use_servers(const char *urls) __must_check;

/* NULL unless the user has named a server. Nothing is loaded or contacted yet. */
struct debuginfod *debuginfod__new(struct log *log) __must_check;
void debuginfod__delete(struct debuginfod *self);

/*
 * The path of the file in the library's own cache, which the caller frees; NULL if it is not to be had.
 * After Ctrl-C or a timeout, nothing more is tried. `name` is for messages.
 */
char *debuginfod__fetch(struct debuginfod *self, enum download_kind kind, const struct build_id *id,
			const char *name) __must_check;
