/* SPDX-License-Identifier: GPL-2.0 */
/* For `perf mem report`. */
#pragma once

#include "builtin.h"

/* Runs `perf report --mem-mode -n`, with the few options that mean something else to mem. */
struct error *report__run_on_memory(struct invocation *run) __must_check;
