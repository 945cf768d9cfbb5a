/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A *site* is one line of a call chain: a frame, or one of the functions inlined at it. Every name and
 * sort key is worked out here, once for each frame, and is a small integer from then on.
 */
#pragma once

#include "lib/intmap.h"
#include "lib/strpool.h"
#include "util/hist/config.h"
#include "util/hist/tuples.h"

struct site {
	u32 frame;
	u32 function; /* equal for sites of one function, and of one address where there is no symbol */
	u32 label;    /* equal for sites that are one line of a call tree */
	u32 place;    /* equal for sites that agree in every sort key */
	struct object *object;	     /* or NULL */
	const struct symbol *symbol; /* the one that holds the code; or NULL */
	const char *name;	     /* the inlined function's, or the symbol's; or NULL */
	const char *file;	     /* NULL if unknown, or if nothing asked for lines */
	u32 line;
	bool inlined, in_kernel, in_guest;
	u64 address; /* at run time */
	u64 offset;  /* in the object; the address where there is none */
};

struct frame_sites {
	u32 own;	    /* what a sample here is charged to: the symbol, with the innermost line */
	u32 first, nr;	    /* the lines that it adds to a call chain, outermost first */
	bool known, hidden; /* hidden: by the object and symbol filters */
};

struct profile;

struct sites {
	VEC(struct site) all;
	VEC(struct frame_sites) by_frame;
	struct tuples identities; /* of functions, labels and instructions */
	struct tuples places;
	struct strpool names;
	struct intmap inlined_names; /* from the address of an object's name to the same among `names` */
};

void sites__init(struct sites *sites, u32 nr_site_keys);
void sites__exit(struct sites *sites);

/* Works a frame's sites out on first use, which can move the others. */
struct frame_sites profile__frame_sites(struct profile *profile, u32 frame);

/* Equal for the sites of one instruction in one function. */
u32 sites__instruction(struct sites *sites, const struct site *site);

/* Whether the site passes --symbol-filter. */
bool site__matches(const struct site *site, const struct hist_config *config);

/* The name, marked if it is inlined. The site must have one. */
void site__print_name(const struct site *site, struct outbuf *out);

/* "file.c:12", or false if that is not known. */
bool site__print_line(const struct site *site, const struct hist_config *config, struct outbuf *out);

/* The site as a line of a call tree. */
void site__print_label(const struct site *site, const struct hist_config *config, struct outbuf *out);

/* Orders the branches of a call tree that weigh the same. */
int site__compare_labels(const struct site *a, const struct site *b);
