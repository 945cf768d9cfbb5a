/* SPDX-License-Identifier: GPL-2.0 */
/* What perf daemon prints. */
#pragma once

#include "lib/outbuf.h"
#include "util/daemon/client.h"

/* With a separator, each line has all that `is_verbose` adds. */
void daemon_answer__print(const struct daemon_answer *answer, const char *base, bool is_verbose,
			  const char *separator, struct outbuf *out);
