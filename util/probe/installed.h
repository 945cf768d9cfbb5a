/* SPDX-License-Identifier: GPL-2.0 */
/* The probes that the kernel has. `root` is tracefs. */
#pragma once

#include "util/probe/probe.h"

/* Appends them all, without descriptions. */
struct error *installed_probes__read(const char *root, probe_vec *probes) __must_check;

/* A name that is taken is an error or, with `renames`, gets a number. */
struct error *probes__avoid_taken_names(probe_vec *probes, const probe_vec *installed, bool renames)
	__must_check;

/* If the kernel refuses one, those before it are removed again. */
struct error *probes__install(const char *root, const probe_vec *probes) __must_check;

/* Removes its whole event. */
struct error *probe__remove(const char *root, const struct probe *probe) __must_check;

/* The file that lists it, and the line that removes it. The caller frees both. */
char *probe__list_path(const char *root, const struct probe *probe) __must_check;
char *probe__removal(const struct probe *probe) __must_check;

/* Whether no probe before it in the list has its event. */
bool probe_vec__is_first_of_event(const probe_vec *probes, const struct probe *probe);

/* Whether a filter of "GROUP:EVENT" or "EVENT" globs takes it. */
bool probe__matches(const struct probe *probe, const char *filter);
