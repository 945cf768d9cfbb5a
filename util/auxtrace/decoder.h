/* SPDX-License-Identifier: GPL-2.0 */
/* What a decoder is, and what it is given. A kind of trace is a row in auxtrace.c. */
#pragma once

#include "util/auxtrace/queue.h"
#include "util/auxtrace/synth.h"

struct aux_decoder {
	/* Adds the events that it will make. `words` are those of AUXTRACE_INFO. */
	struct error *(*create)(struct synth_events *events, struct aux_queues *queues, struct cursor words,
				void **self);

	/* Decodes the queued AUX data from before `time`, all rings in step. UINT64_MAX flushes. */
	struct error *(*decode)(void *self, u64 time);

	/* A side-band record or a sample, in its turn. */
	struct error *(*side_band)(void *self, const struct record *rec, const struct sample *id);

	void (*delete)(void *self);
};

extern const struct aux_decoder intel_pt_decoder;
