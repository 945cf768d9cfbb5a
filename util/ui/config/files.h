/* SPDX-License-Identifier: GPL-2.0 */
/* Which configuration files there are, and reading and changing them. */
#pragma once

#include "lib/config.h"
#include "lib/log.h"

enum config_scope {
	CONFIG_SCOPE_USUAL, /* what the environment chooses: by default, both of the others */
	CONFIG_SCOPE_SYSTEM,
	CONFIG_SCOPE_USER,
};

/* A file that does not exist is empty. `log` hears of what is bad, now and when the settings are applied. */
void config__load(struct config *config, enum config_scope scope, struct log *log);

/* Puts all of `changes` into the scope's last file, or none. */
struct error *config__save(const struct config *changes, enum config_scope scope) __must_check;
