/* SPDX-License-Identifier: GPL-2.0 */
/* `perf mem report -D`: a line for each sample. */
#pragma once

#include "util/hist/config.h"
#include "util/session/session.h"

/* It goes by the filters of the config, and by which fields that shows. */
struct error *session__print_accesses(struct session *session, const struct hist_config *config,
				      const char *separator, struct outbuf *out) __must_check;
