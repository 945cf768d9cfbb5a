/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Adds a session's samples up by event, thread, stack and slice of time. Slices double in length as the
 * recording turns out longer, so there are never more than MAX_TIME_SLICES. No name is looked up here.
 */
#pragma once

#include "util/hist/profile.h"

#define MAX_TIME_SLICES 400

struct sample_cell {
	u32 event_index; /* the event, once those that count as one are merged */
	u32 thread;
	u32 leaf, stack;
	u64 first_slice, last_slice; /* counted from time 0; they differ only for a wait */
	struct counts counts;
};

/* It is cut into cells once the slices have their final length. */
struct sample_wait {
	struct sample_cell cell;
	u64 start, end;
};

enum { THREAD_COMM, THREAD_PID, THREAD_TID, NR_THREAD_SLOTS };

struct flame_samples {
	struct tool tool;
	struct hist_config config;
	struct profile profile; /* it merges events and names frames, but gets no samples */
	VEC(struct sample_cell) cells;
	VEC(struct sample_wait) waits;
	struct hashidx index;
	struct tuples threads;
	u64 slice_nsec;
	u64 first_slice, last_slice;
};

/*
 * Runs the session. `event` is the one that will be chosen, or NULL. Start from a zeroed struct, and call
 * flame_samples__exit() whether or not this fails.
 */
struct error *flame_samples__collect(struct flame_samples *samples, const struct hist_config *config,
				     const char *event, struct session *session) __must_check;
void flame_samples__exit(struct flame_samples *samples);

bool flame_samples__has_event(const struct flame_samples *samples, u32 event_index);

/* Finds the event as evlist__choose() does; for NULL, that of --wall or the first that has samples. */
struct error *flame_samples__choose(const struct flame_samples *samples, const char *name, u32 *event_index)
	__must_check;

/* The names of the events that have samples, apart from one, or NULL. The caller frees them. */
char *flame_samples__list_events(const struct flame_samples *samples, u32 except) __must_check;
