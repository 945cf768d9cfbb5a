/* SPDX-License-Identifier: GPL-2.0 */
/* Control groups, to which an event can be confined. */
#pragma once

#include "lib/error.h"

/*
 * Opens the group's directory. `name` is relative to the hierarchy that has the perf_event controller, or
 * is a whole path within that hierarchy.
 */
struct error *cgroup__open(const char *name, int *fd) __must_check;
