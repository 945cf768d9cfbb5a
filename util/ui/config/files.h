/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The configuration files: /etc/perfconfig and ~/.perfconfig, or the one that PERF_CONFIG names.
 *
 * perf.c calls config__load() once, before it runs a command. The command applies the keys that its option
 * table lists, and preferences.h has those that belong to no one command, such as the pager. Afterwards,
 * keys.h warns of the keys that nothing used. perf config changes a file with config__save(). The syntax of
 * the files is in lib/ini.h.
 */
#pragma once

#include "lib/config.h"
#include "lib/log.h"

enum config_scope {
	CONFIG_SCOPE_USUAL, /* what the environment chooses: by default, both of the others */
	CONFIG_SCOPE_SYSTEM,
	CONFIG_SCOPE_USER,
};

/*
 * A file that does not exist counts as empty. Bad lines are reported to `log` now, and bad values when they
 * are applied.
 */
void config__load(struct config *config, enum config_scope scope, struct log *log);

/*
 * Writes `changes` to the scope's file, which for the usual scope is the user's. After a failure, the file is
 * as it was.
 */
struct error *config__save(const struct config *changes, enum config_scope scope) __must_check;
