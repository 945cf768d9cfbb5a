/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Recordings of the opposite byte order are converted as they are read, so nothing else knows of them.
 * Raw tracepoint data stays as it is, since its formats tell their own order; so do stack dumps.
 */
#pragma once

#include "util/data/features.h"
#include "util/data/record.h"

void file_header__swap(struct file_header *header);

/* Converts a feature that has just been loaded. Returns false if we do not know its layout. */
bool features__swap(struct features *features, unsigned int feature);

/* A converted copy of a record, of whose header only the fields of `rec` are in our order yet. */
struct chunk *record__swapped(const struct record *rec, const struct evlist *evlist,
			      const struct features *features) __must_check;
