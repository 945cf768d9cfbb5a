/* SPDX-License-Identifier: GPL-2.0 */
/* The settings that belong to no one command. */
#pragma once

#include "lib/color.h"
#include "lib/config.h"
#include "util/ui/screen/palette.h"

/* Its strings are the configuration's. */
struct preferences {
	const char *pager;	   /* core.pager, or NULL */
	const char *own_pager;	   /* a program that pager.COMMAND names, or NULL */
	enum tristate wants_pager; /* pager.COMMAND */
	enum color_mode color_mode;
	struct palette palette;
	const char *buildid_dir;
};

/* Fills a zeroed struct for the named command, and marks the settings as used. */
struct error *preferences__read(struct preferences *preferences, struct config *config, const char *command)
	__must_check;

/* The shell command to page with, by the environment too; NULL for none. `request` is -p or --no-pager. */
const char *preferences__pager(const struct preferences *preferences, enum tristate request);

/* buildid.dir with ~ spelled out, which the caller frees; NULL if it is not set. */
char *preferences__buildid_dir(const struct preferences *preferences) __must_check;
