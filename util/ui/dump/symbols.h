/* SPDX-License-Identifier: GPL-2.0 */
/* top -D: the symbols that have been looked up, by object and address. */
#pragma once

#include "util/session/tool.h"

void frames__print_symbols(const struct frames *frames, struct outbuf *out);
