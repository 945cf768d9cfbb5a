/* SPDX-License-Identifier: GPL-2.0 */
/* The columns of a profile, as -s, -F and their defaults choose them. */
#pragma once

#include "util/hist/column.h"

typedef VEC(struct column *) column_vec;
typedef VEC(const struct measure *) measure_vec;

/* What the recording and the configuration have decided. */
struct layout_facts {
	bool children, branches;
	bool switches; /* there are context switches to work latencies out from */
};

struct layout {
	column_vec all;	   /* owns them */
	column_vec shown;  /* from left to right */
	column_vec sorted; /* the most significant first */
	column_vec sample_keys, frame_keys;
	measure_vec measures;	     /* that the rows must hold, besides their counts */
	u32 latency_slot;	     /* among those, under --latency */
	struct error *unfit_setting; /* why the configured keys were dropped, or NULL */
	bool offers_latency;	     /* has columns of it that nobody asked for */
};

/* Call layout__exit() whether or not this fails. */
struct error *layout__init(struct layout *layout, const struct hist_config *config,
			   const struct evlist *evlist, struct layout_facts facts) __must_check;
void layout__exit(struct layout *layout);

/* By the full name of a row; NULL if the layout does not have it. */
struct column *layout__find(const struct layout *layout, const char *name);

bool layout__needs_switches(const struct layout *layout);

/* Leaves out the columns of latency, unless they were asked for. */
void layout__withdraw_latency(struct layout *layout);
