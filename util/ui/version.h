/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/outbuf.h"

struct build_option {
	const char *name;
	const char *macro;
	bool on;
};

/* Ends with a row that has no name. */
extern const struct build_option build_options[];

void build_option__print(const struct build_option *option, struct outbuf *out);

void version__print(struct outbuf *out, bool with_build_options);
