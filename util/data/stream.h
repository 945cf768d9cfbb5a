/* SPDX-License-Identifier: GPL-2.0 */
/* Cuts the bytes of one file or pipe into records, and opens the compressed ones. */
#pragma once

#include "util/data/record.h"
#include "util/data/source.h"

struct stream {
	struct source outer; /* the caller initialises this, and leaves the rest zero */
	bool swap;	     /* and may set this: the headers are then converted, and nothing else */
	struct source inner; /* what the compressed records hold */
	u64 container_offset;
	u64 nr_compressed_bytes, nr_inner_records;

	bool has_ended;
	bool is_torn;	       /* it ended within a record */
	struct error *failure; /* or could not go on; the owner may take it */
};

/* Fills `rec` and returns true, or has ended. A compressed record comes before those that it holds. */
bool stream__next(struct stream *stream, struct record *rec);

void stream__exit(struct stream *stream);
