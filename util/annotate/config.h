/* SPDX-License-Identifier: GPL-2.0 */
/* How code is annotated, for every command that can show it. All zero is the default. */
#pragma once

#include "lib/options.h"

/* What an instruction's percentage is of. */
struct percent_type {
	bool is_global; /* the whole profile, and not the symbol */
	bool of_hits;	/* the number of samples, and not their periods */
};

struct annotate_config {
	const char *objdump; /* the program to disassemble with; NULL to do it in process */
	const char *style;   /* as objdump's -M takes it */
	enum tristate source;
	bool shows_bytes;
	const char *prefix; /* of source paths, in place of their first `prefix_strip` folders */
	u32 prefix_strip;
	struct percent_type percent_type;

	/* How the browser starts; its keys change these. */
	bool shows_line_numbers, shows_jump_counts;
	enum tristate offsets, jump_arrows; /* on by default */
	int label_level; /* 0 for the targets of jumps, 1 for calls too, 2 for every instruction */

	/* These follow options of the command itself. */
	bool shows_nr_samples, shows_period; /* instead of percentages */
	bool no_demangle;		     /* for the names of variables */
	bool skips_missing;		     /* say nothing of symbols whose code is not to be had */
};

/* The options and the annotate.* settings of every command that shows code, for OPT_INCLUDE(). */
extern const struct option annotate_options[];
