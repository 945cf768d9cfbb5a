/* SPDX-License-Identifier: GPL-2.0 */
/* A comparison of costs, as text and as JSON. */
#pragma once

#include "util/hist/costs.h"

/* `max_entries` is for each event, and 0 shows all. */
void costs_vec__print(const costs_vec *events, const struct cost_config *config, size_t max_entries,
		      bool quiet, struct outbuf *out);
void costs_vec__print_json(const costs_vec *events, const struct cost_config *config, struct outbuf *out);
