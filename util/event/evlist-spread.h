/* SPDX-License-Identifier: GPL-2.0 */
/* Changes over which PMUs and cgroups the events of a list are spread. None of them may be open yet. */
#pragma once

#include "lib/error.h"
#include "util/event/evlist.h"

/* Of the events that a name stands for on several PMUs, keeps those on this one. It may leave out "cpu_". */
struct error *evlist__narrow_to_pmu(struct evlist *evlist, const char *name) __must_check;

/* Leaves a copy of all the events for each cgroup, in turn. */
void evlist__repeat_for_cgroups(struct evlist *evlist, const string_vec *cgroups);
