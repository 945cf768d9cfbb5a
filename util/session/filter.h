/* SPDX-License-Identifier: GPL-2.0 */
/* The filters that hide samples by thread, object or symbol. Hidden samples still count in totals. */
#pragma once

#include "lib/options.h"
#include "util/session/session.h"
#include "util/symbol/once.h"

struct filter {
	string_vec comms, dsos, symbols; /* a symbol may be given as an address */
	u64_vec pids, tids;
	u64_vec addresses;  /* private: those among the symbols */
	u64 address_range;  /* how many bytes from each such address on count too */
	struct once sorted; /* the lists are sorted when they are first used, and must not grow afterwards */
};

/* --comms, --dsos, --symbols, --pid and --tid, for OPT_INCLUDE(). The first has -c, the third -S. */
extern const struct option filter_options[];

void filter__exit(struct filter *filter);

static inline bool filter__is_set(const struct filter *filter)
{
	return filter->comms.nr || filter->dsos.nr || filter->symbols.nr || filter->pids.nr ||
	       filter->tids.nr;
}

/* Whether a name that the user has typed stands for the function. */
bool function__is_called(const char *function, const char *name);

/* Whether a list of the user's names the symbol, which may be NULL. */
bool symbol__is_among(const struct symbol *symbol, const string_vec *names);

bool filter__hides_thread(const struct filter *filter, const char *comm, s32 pid, s32 tid);
bool filter__hides_object(const struct filter *filter, const struct frame *frame);

/* Compares names, so ask once for each frame and not for each sample. */
bool filter__hides_frame(const struct filter *filter, struct frames *frames, u32 frame);

/* What a filter has said so far of the frames of one table. It starts zeroed. */
struct filter_verdicts {
	VEC(u8) by_frame;
	u32 generation;
};

/* Both of the above, for a tool that decides sample by sample. */
bool filter__hides_sample(const struct filter *filter, struct filter_verdicts *verdicts,
			  const struct resolved_sample *resolved);
