/* SPDX-License-Identifier: GPL-2.0 */
/* Functions as their source alone, with the samples of each line. */
#pragma once

#include "util/annotate/config.h"
#include "util/hist/profile.h"

struct source_request {
	const struct annotate_config *annotate;
	const char *function; /* as -S takes it; NULL for all that have samples of their own */
	double percent_limit; /* of those */
	bool full_paths;
};

/* Prints the functions of one event, and returns how many. Trouble with their files goes to `log`. */
size_t profile__print_sources(struct profile *profile, u32 event, const struct source_request *request,
			      struct log *log, struct outbuf *out);

/* Why there were none. */
struct error *source_request__explain(const struct source_request *request) __must_check;
