/* SPDX-License-Identifier: GPL-2.0 */
/* The variables that a site can see, and where a probe finds each. */
#pragma once

#include "util/probe/sites.h"

/* A value, or a place in memory, in the kernel's terms. */
struct fetch {
	/* A value, such as "%di" or "+8(%di)"; or an address: "@+" of the file, "@&NAME" of a symbol. */
	char *base;
	s64 offset;	   /* is added to it */
	bool is_in_memory; /* the sum is where the value is; otherwise it is the value */
};

static inline void fetch__exit(struct fetch *fetch)
{
	free(fetch->base);
}

/* As the kernel reads it, which the caller frees. NULL for a sum that is not an address: it cannot add. */
char *fetch__text(const struct fetch *fetch, bool is_user_memory) __must_check;

/* Makes it the place that its value points to. */
void fetch__follow(struct fetch *fetch, bool is_user_memory);

struct variable {
	const char *name;
	const struct type *type; /* NULL for a global of which there is only a symbol */
	bool is_parameter;

	/* It has one of these. */
	struct entry entry;
	u64 address;
	int argument; /* which register it is passed in, counting from 1 */
};

struct site_variables {
	struct probe_target *target;
	const struct probe_site *site;
	struct entry function;	  /* the one that has the frame */
	VEC(struct variable) all; /* from the outermost block on */
};

void site_variables__init(struct site_variables *variables, struct probe_target *target,
			  const struct probe_site *site);
void site_variables__exit(struct site_variables *variables);

/* Adds the globals of the site's source file. */
void site_variables__add_globals(struct site_variables *variables);

/* The innermost local of that name, or else a global. */
bool site_variables__find(const struct site_variables *variables, const char *name, struct variable *found);

/* Where the part of a variable is that starts at `offset`. False if it is optimised out, or out of reach. */
bool site_variables__locate(const struct site_variables *variables, const struct variable *variable,
			    u64 offset, struct fetch *fetch);

/* What the site's function returns; NULL if that is not known. */
const struct type *site_variables__return_type(const struct site_variables *variables);

/* A fixed address, as a probe at `site_address` names it. */
bool probe_target__locate_address(const struct probe_target *target, u64 site_address, u64 address,
				  struct fetch *fetch);
