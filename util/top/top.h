/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The engine of perf top: a profile that follows live events.
 *
 * A capture runs on a thread of its own (capture-thread.h), and leaves its records in a backlog. The caller's
 * thread calls top__advance() every TOP_POLL_MSEC, which feeds the backlog to a live session. The session's
 * workers unwind, and the samples are added to `profile`. Once in each `delay` there is a refresh: the caller
 * shows the profile, and the old samples in it then decay, so that it tells what runs now. Frames, threads,
 * names and objects that no longer have samples are removed from time to time, which keeps the memory
 * bounded.
 *
 *	TRY(top__start(&top, &config, log));
 *	while (!top.is_over) {
 *		if (top__advance(&top))
 *			... show top.profile ...
 *		... wait for a key ...
 *	}
 *	return top__conclude(&top);
 *
 * The views are in util/ui/top.
 */
#pragma once

#include "util/hist/profile.h"
#include "util/top/capture-thread.h"

#define TOP_POLL_MSEC 50

struct top_config {
	struct capture_config capture;
	struct session_config session;
	struct hist_config hist;
	u64 delay; /* between refreshes, in nanoseconds */
	bool zero; /* each refresh shows only the samples since the last */
	bool hide_kernel, hide_user;
};

struct top_counts {
	u64 time;
	u64 nr_samples, nr_in_kernel;
};

/* Starts zeroed. */
struct top {
	struct top_config *config;
	struct capture capture;
	struct capture_thread capture_thread;
	struct record_sink sink; /* consumes the backlog */
	bool takes_samples;
	struct session *session;
	struct profile profile;
	struct tool tool;

	bool is_frozen;	    /* the profile neither grows nor fades */
	bool keeps_objects; /* a view holds on to an object or a symbol from one refresh to the next */
	bool target_is_gone;
	bool is_over;
	struct error *error;

	u64 nr_refreshes, next_refresh;
	bool is_stale; /* it has been shown, and is to fade before more is added */
	bool has_diagnosed;
	size_t size_when_compacted;

	struct top_counts now, last_refresh;
	double rate, kernel_percent; /* between the last two refreshes */
};

/* Call top__exit() even if this fails. */
struct error *top__start(struct top *top, struct top_config *config, struct log *log) __must_check;

/* Adds what has come. Returns true if it is time to show the profile: hists built before are then void. */
bool top__advance(struct top *top);

/* The keys that the browser and the text share. Returns false for any other. */
bool top__handle_key(struct top *top, int key);

/* Stops the events, and tells what was lost or went wrong. */
struct error *top__conclude(struct top *top) __must_check;
void top__exit(struct top *top);

/* Samples that were dropped from the backlog, and those together with what the rings lost. */
u64 top__nr_dropped(const struct top *top);
u64 top__nr_lost(const struct top *top);

/* "4000 Hz", or "every 1000". */
void evsel__print_rate(const struct evsel *evsel, struct outbuf *out);
