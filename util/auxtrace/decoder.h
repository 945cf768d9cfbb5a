/* SPDX-License-Identifier: GPL-2.0 */
/* The interface of a decoder. To support a new kind of trace, implement it and add a row in auxtrace.c. */
#pragma once

#include "util/auxtrace/queue.h"
#include "util/auxtrace/synth.h"

struct aux_decoder {
	/* Adds the events that it will make. `words` are those of AUXTRACE_INFO. */
	struct error *(*create)(struct synth_events *events, struct aux_queues *queues, struct cursor words,
				void **self);

	/*
	 * Decodes the queued AUX data from before `time`, keeping all rings at about the same time.
	 * UINT64_MAX flushes.
	 */
	struct error *(*decode)(void *self, u64 time);

	/* Sees each side-band record and each recorded sample, in time order. */
	struct error *(*side_band)(void *self, const struct record *rec, const struct sample *id);

	void (*delete)(void *self);
};

extern const struct aux_decoder intel_pt_decoder;
