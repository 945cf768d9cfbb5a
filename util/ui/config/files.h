/* SPDX-License-Identifier: GPL-2.0 */
/* Which configuration files there are, and reading and changing them. */
#pragma once

#include "lib/config.h"
#include "lib/log.h"

enum config_scope {
	CONFIG_SCOPE_USUAL, /* what the environment chooses: by default, the system's file and then the user's
			     */
	CONFIG_SCOPE_SYSTEM,
	CONFIG_SCOPE_USER,
};

/* A file that does not exist is empty, unless PERF_CONFIG names it. */
struct error *config__load(struct config *config, enum config_scope scope, struct log *log) __must_check;

/* Puts all of `changes` into the scope's last file, or none. */
struct error *config__save(const struct config *changes, enum config_scope scope) __must_check;
