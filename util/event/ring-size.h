/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How large the rings are when the user does not say. Every size is in bytes, and a power of two.
 *
 * Rings are locked memory. The kernel charges them first to an allowance that all of a user's programs share,
 * of kernel.perf_event_mlock_kb for each online CPU, and the rest to the process's own 'ulimit -l'. On a
 * machine with many CPUs the second is little for each ring, so a recorder that took all of the first would
 * starve the next.
 */
#pragma once

#include "util/event/open.h"

/* A guess at the bytes that one of the event's samples takes in a ring. */
u64 evsel__likely_sample_size(const struct evsel *evsel);

/* What holds a fraction of a second of these events' samples, as far as their rate can be told. */
size_t ring_size__wanted(const struct evlist *evlist, size_t nr_rings);

/* As much of that as this user may lock, and still leave enough for a second recorder. */
size_t ring_size__default(const struct evlist *evlist, size_t nr_rings);

/*
 * As much of the default as can be had now, beside the user's other programs. It maps such rings to find out.
 */
size_t ring_size__available(const struct evlist *evlist, const struct event_scope *scope);

/*
 * For an OPT_CALLBACK() whose field is a size_t: pages, or bytes with a unit, rounded up to a power of two.
 */
option_parser option__ring_size;
