/* SPDX-License-Identifier: GPL-2.0 */
/* Events that stand for one and the same on several PMUs, as on a machine with two kinds of core. */
#pragma once

#include "util/event/evlist.h"

/*
 * The first of the events that are this one on other PMUs, or else the event itself: cpu_atom/cycles/u
 * for cpu_core/cycles/u. Events with the same answer belong together. It goes by names, so it suits
 * recordings too.
 */
struct evsel *evlist__first_sibling(const struct evlist *evlist, const struct evsel *evsel);

/* What such events are called together: "cycles:u" for cpu_core/cycles/u. The caller frees it. */
char *evsel__name_without_pmu(const struct evsel *evsel) __must_check;

/* The length of the "pmu" of a name "pmu/event/", or 0 for a name of another form. */
size_t evsel__pmu_prefix(const struct evsel *evsel);

/*
 * Makes a group of the events from `first` to the end; its name may be NULL. The kernel keeps a
 * group on one PMU and one CPU, so events of PMUs with different CPUs get a group each, and each of those
 * gets a copy of the other events.
 */
void evlist__group_by_pmu(struct evlist *evlist, size_t first, const char *name);
