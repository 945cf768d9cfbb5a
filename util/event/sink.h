/* SPDX-License-Identifier: GPL-2.0 */
/* Where rings and synthesis deliver their records. Embed it, and find the owner with container_of(). */
#pragma once

#include "lib/error.h"

/* The one record of perf's own that a capture writes. The others are in util/data/format.h. */
#define RECORD_FINISHED_ROUND 68

struct record_span;

struct record_sink {
	/* Gets one or more whole records, which last only for the call. An error stops the producer. */
	struct error *(*deliver)(struct record_sink *sink, const void *records, size_t size);

	/* Optional: the same for records in a chunk, which may be held. See util/record/backlog.h. */
	struct error *(*deliver_span)(struct record_sink *sink, const struct record_span *span);
};
