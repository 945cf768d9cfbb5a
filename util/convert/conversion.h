/* SPDX-License-Identifier: GPL-2.0 */
/* What every format is given: the samples that the user chose, with their weights. */
#pragma once

#include "util/convert/convert.h"
#include "util/session/named-frames.h"

struct conversion {
	struct tool tool;
	const struct convert_config *config;
	struct session *session;
	struct outbuf *out;

	const struct evsel *event; /* the chosen one, or NULL for all */
	struct merge merge;
	struct filter_verdicts verdicts;
	u64 nr_samples;
	struct naming naming; /* a format may change it before the run */

	/* The stack is never empty. It ends in the leaf's function, unless the format sets this. */
	bool keeps_callchains;
	void (*consume)(void *state, const struct resolved_sample *resolved, u64 weight);
	void *state;

	/*
	 * If a format sets `times_samples`, `duration` is how long the sample lasted; 0 if it is an instant.
	 */
	bool times_samples;
	u64 duration;
	struct running_time running;

	struct tool *companion; /* gets every sample and record first, whatever the filters say */
};

/* Passes the samples to `consume`, and then looks up every frame as `naming` asks. */
struct error *conversion__run(struct conversion *conversion,
			      void (*consume)(void *state, const struct resolved_sample *resolved,
					      u64 weight),
			      void *state) __must_check;

/* For a format that holds one event. */
const char *conversion__event_name(const struct conversion *conversion);

/* Whether an event's weights are nanoseconds. */
bool conversion__weighs_time(const struct conversion *conversion, const struct evsel *evsel);

static inline struct named_frames conversion__name(const struct conversion *conversion, u32 frame)
{
	return frames__name(&conversion->session->frames, frame, conversion->naming);
}
