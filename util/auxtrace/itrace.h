/* SPDX-License-Identifier: GPL-2.0 */
/* The argument of --itrace: which events to make of a hardware trace. */
#pragma once

#include "lib/options.h"

enum itrace_kind {
	ITRACE_INSTRUCTIONS = 1 << 0,
	ITRACE_BRANCHES = 1 << 1,
	ITRACE_CALLS = 1 << 2,
	ITRACE_RETURNS = 1 << 3,
	ITRACE_TRANSACTIONS = 1 << 4,
	ITRACE_PTWRITES = 1 << 5,
	ITRACE_POWER = 1 << 6,
	ITRACE_ERRORS = 1 << 7,
};

enum period_unit { PERIOD_NANOSECONDS, PERIOD_TICKS, PERIOD_INSTRUCTIONS };

/* All zero is the default: what suits a profile. */
struct itrace {
	enum tristate decodes;
	u32 kinds;  /* of samples to synthesize, as enum itrace_kind; 0 leaves the choice to the command */
	u64 period; /* between instruction samples; 0 for the default */
	enum period_unit unit;
	u32 callchain_size, nr_last_branches; /* 0 for none */
	u64 nr_skipped;
	bool hides_overflows, hides_losses;
	bool ignores_time;
};

/* Adds the letters to a struct itrace. */
option_parser option__itrace;

/* Fills in what the user has left open. */
void itrace__apply_defaults(struct itrace *itrace);
