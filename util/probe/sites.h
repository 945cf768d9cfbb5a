/* SPDX-License-Identifier: GPL-2.0 */
/* From a point, as the user wrote it, to the addresses that it stands for. */
#pragma once

#include "util/probe/probe.h"
#include "util/probe/source.h"

struct probe_site {
	u64 address;
	char *name; /* of its function, as it is shown */
	struct entry
		scope; /* the function or inlined call whose variables it sees; without a unit if unknown */
	const char *symbol; /* set only where the arguments are as the caller has passed them */
	bool is_return;	    /* it is the kernel's return probe */
	bool has_return_value;
};

typedef VEC(struct probe_site) site_vec;

void site_vec__exit(site_vec *sites);

/*
 * Appends at least one site, for any point but a marker. With `needs_variables`, a function that was compiled
 * without optimisation is probed after it has stored its arguments.
 */
struct error *probe_target__find_sites(struct probe_target *target, const struct probe_point *point,
				       bool needs_variables, site_vec *sites) __must_check;

struct source_line {
	struct statement statement;
	struct entry scope; /* without a unit if it has yet to be looked up */
	bool continues;	    /* the statement before it is on the same line */
};

/* The statements of a function, or of a source file. */
struct source_lines {
	const char *file;	     /* the whole path */
	u32 first_line;		     /* of the function; 0 for a file */
	char *function;		     /* or NULL */
	VEC(struct source_line) all; /* in the order of the line tables */
};

/* Fills a zeroed struct. */
struct error *probe_target__find_lines(struct probe_target *target, const struct probe_point *point,
				       struct source_lines *lines) __must_check;
void source_lines__exit(struct source_lines *lines);
