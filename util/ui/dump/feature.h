/* SPDX-License-Identifier: GPL-2.0 */
/* The printers of single header features, which header.c has the table of. */
#pragma once

#include "lib/escape.h"
#include "util/data/reader.h"
#include "util/ui/dump/fields.h"

/*
 * A printer reads `in` and writes whole lines. It need not check for an overrun, since the text of a
 * damaged body is dropped; but each of its loops must end at one.
 */
struct feature_view {
	struct cursor in;
	const char *label;
	const struct reader *reader; /* NULL for a feature seen apart from its recording */
	struct outbuf *out;
};

/* Prints the string that comes next, escaped, between two texts. */
static inline void feature_view__string(struct feature_view *view, const char *before, const char *after)
{
	outbuf__puts(view->out, before);
	outbuf__escaped(view->out, feature__string(&view->in));
	outbuf__puts(view->out, after);
}

typedef void feature_printer(struct feature_view *view);

feature_printer feature__print_cpu_topology, feature__print_numa_topology, feature__print_caches,
	feature__print_memory_topology, feature__print_memory_ranges, feature__print_hybrid_topology,
	feature__print_cpu_domains, feature__print_bpf_programs, feature__print_btf;

/* Prints nothing for a feature that is unknown, or has no text. `reader` may be NULL. */
void feature__print(u64 feature, struct cursor body, const struct reader *reader, bool full,
		    struct outbuf *out);
