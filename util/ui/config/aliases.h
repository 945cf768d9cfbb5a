/* SPDX-License-Identifier: GPL-2.0 */
/* The keys alias.NAME, each of which gives a name to a command with some of its arguments. */
#pragma once

#include "lib/config.h"
#include "lib/options.h"

/* Splits each alias's value, to find a bad one, and marks it as used. */
struct error *aliases__check(struct config *config) __must_check;

struct alias_words {
	string_vec owned;
	char **argv; /* the same, for commands to rearrange */
};

void alias_words__exit(struct alias_words *words);

/*
 * If the first of `args` is an alias, points them into `expanded`, which gets its value and then the others.
 */
struct error *alias__expand(struct config *config, struct args *args, struct alias_words *expanded)
	__must_check;
