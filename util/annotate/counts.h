/* SPDX-License-Identifier: GPL-2.0 */
/* The samples that fell in one symbol, by offset. They say nothing of its code, and can be had without it. */
#pragma once

#include "util/hist/profile.h"

struct counted_event {
	const struct evsel *evsel;
	const char *name; /* with those of the events that were merged into it */
	struct counts in_profile, in_symbol;
};

struct offset_count {
	u64 offset; /* in the object */
	u32 member; /* the index among `events` */
	struct counts counts;
};

/* Zeroed, it is empty. */
struct symbol_counts {
	VEC(struct counted_event) events;    /* those shown side by side */
	VEC(struct offset_count) at;	     /* in any order; an offset may come more than once */
	const struct branch_stats *branches; /* the profile's; or NULL */
};

void symbol_counts__add_event(struct symbol_counts *counts, const struct evsel *evsel, const char *name,
			      struct counts in_profile);
void symbol_counts__add(struct symbol_counts *counts, u64 offset, u32 member, struct counts added);

/* Fills empty counts from a profile. Events without any samples are left out, unless all are such. */
void symbol_counts__gather(struct symbol_counts *counts, struct profile *profile, u32 first_event,
			   u32 nr_events, const struct object *object, const struct symbol *symbol);

void symbol_counts__exit(struct symbol_counts *counts);

struct hot_symbol {
	struct object *object;
	const struct symbol *symbol;
	struct symbol_counts counts;
	double percent; /* of the profile, for the event in which it has the most */
};

typedef VEC(struct hot_symbol) hot_symbol_vec;

/* Appends each symbol that has samples and passes the profile's filters, the hottest first. */
void hot_symbols__gather(hot_symbol_vec *symbols, struct profile *profile, u32 first_event, u32 nr_events);
void hot_symbols__exit(hot_symbol_vec *symbols);
