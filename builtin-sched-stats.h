/* SPDX-License-Identifier: GPL-2.0 */
/* The subcommand of perf sched that has subcommands of its own. */
#pragma once

#include "builtin.h"

/* `input` is the value of an -i that came before the subcommand, or NULL. */
struct error *sched_stats__run(struct invocation *run, const char *input) __must_check;
