/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the known name that a mistyped one was most likely meant to be. */
#pragma once

#include "lib/error.h"

/* Set `typed`, and leave the rest zero. */
struct suggestion {
	const char *typed;
	const char *best; /* NULL while nothing is near enough */
	size_t distance;
};

/* The candidate must outlive the suggestion. */
void suggestion__consider(struct suggestion *suggestion, const char *candidate);

/* Gives `err` the hint "Did you mean ...?" if there is a suggestion, with `prefix` before the name. */
struct error *suggestion__hint(const struct suggestion *suggestion, const char *prefix, struct error *err);
