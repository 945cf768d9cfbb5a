/* SPDX-License-Identifier: GPL-2.0 */
/* Forms: how the value of an attribute is stored. */
#pragma once

#include <dwarf.h>

#include "util/symbol/dwarf/encoding.h"

#define FORM_SIZE_VARIES (-1)

/* A value as it is stored. What the number means depends on the form; unit.h has the ways to use it. */
struct form_value {
	u32 form;
	union {
		u64 number;
		const char *string; /* for DW_FORM_string */
	};
};

/* In bytes, or FORM_SIZE_VARIES. */
int form__size(u32 form, const struct encoding *encoding);

/* A block is stepped over. An unknown form fails the cursor, since nothing after it can be found. */
struct form_value form__read(u32 form, const struct encoding *encoding, struct cursor *in);
