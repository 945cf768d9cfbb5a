/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "util/ui/table.h"

/* Runs the session, and prints how long its waits took, as util/hist/wait-times.h groups them. */
struct error *session__print_waits(struct session *session, const struct hist_config *hist,
				   const struct table_config *config, struct outbuf *out) __must_check;
