/* SPDX-License-Identifier: GPL-2.0 */
/* Rewrites a recording as one plain file or pipe, and edits it on the way. */
#pragma once

#include "util/session/session.h"

/* Which objects a way of adding build ids applies to. */
enum inject_scope { INJECT_NONE, INJECT_HIT, INJECT_ALL };

/* With only `output` set, it copies. */
struct inject_config {
	const char *output;	    /* "-" for standard output */
	enum inject_scope list_ids; /* in the list of build ids */
	enum inject_scope mmap_ids; /* in MMAP2 records; with INJECT_HIT the other mappings are dropped */
	string_vec known_ids;	    /* each is "BUILD-ID PATH" */
	bool convert_callchain;
	bool jit;
	bool merges_sched_stats;
	bool strip; /* with the session's --itrace: drop the samples and switches that were recorded */
};

/* Writes all that can be read. As after session__run(), session__conclude() then tells of damage. */
struct error *inject__run(const struct inject_config *config, struct session *session) __must_check;
