/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/outbuf.h"

void version__print(struct outbuf *out, bool with_build_options);
