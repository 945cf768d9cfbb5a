/* SPDX-License-Identifier: GPL-2.0 */
/* Control groups, to which an event can be confined. */
#pragma once

#include "lib/error.h"
#include "lib/vec.h"

/*
 * Opens the group's directory. `name` is relative to the hierarchy that has the perf_event controller, or
 * is a whole path within that hierarchy.
 */
struct error *cgroup__open(const char *name, int *fd) __must_check;

/*
 * Appends, once each, the cgroups of a comma-separated list. An item with any of ^$*+?|()[]{} is a regular
 * expression, and stands for the cgroups whose names start with a match. The root's name is "/".
 */
struct error *cgroups__match(const char *list, string_vec *names) __must_check;
