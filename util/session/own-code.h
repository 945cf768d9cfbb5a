/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which code is the user's own: that which they can change, as against the kernel, installed libraries, the
 * language's standard code wherever it was inlined, and the dependencies that a package manager fetched.
 */
#pragma once

#include "lib/options.h"
#include "util/session/named-frames.h"

struct own_code {
	bool is_set;
	const char
		*paths; /* parts of the paths of its sources or objects, with commas between; NULL to guess */
};

/* For OPT_CALLBACK_ATTACHED() on a struct own_code. */
option_parser option__own_code;

#define OPT_OWN_CODE(field)                                                                                  \
	OPT_CALLBACK_ATTACHED(0, "own-code", field, "paths",                                                 \
			      "show only your own functions, with the time of the libraries that they call", \
			      option__own_code)

/* The named frame must have been asked for its line. `object` may be NULL. */
bool own_code__has(const struct own_code *own, const struct object *object, const struct named_frame *named);
