/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What this kernel can do, found out by trying. Distributions backport features, so a version number cannot
 * tell. probe.c has one table of the parts of an attr that an older kernel may lack.
 */
#pragma once

#include "util/event/open.h"

/*
 * Opens the event alone and turned off, and closes it again. Returns 0 or the errno. The scope may be NULL.
 */
int evsel__probe(const struct evsel *evsel, const struct event_scope *scope, pid_t tid, int cpu);

/* A bit for each row of the table. */
typedef u32 kernel_feature_set;

/*
 * Takes one feature that the kernel lacks out of the attr, and adds it to the set. Returns false if there is
 * none.
 */
bool evsel__drop_lacking_feature(struct evsel *evsel, const struct event_scope *scope,
				 kernel_feature_set *dropped);

/* Warns of the features whose data was asked for. The others are told only under -v. */
void evsel__tell_dropped_features(const struct evsel *evsel, kernel_feature_set dropped, struct log *log);
