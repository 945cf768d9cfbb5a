/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "util/session/session.h"

/* The table of --stats, after a run. `nr_samples` tells how many were delivered, by evsel->index. */
void session__print_counts(struct session *session, u64_vec *nr_samples, struct outbuf *out);
