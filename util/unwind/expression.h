/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <elfutils/libdw.h>

#include "util/unwind/state.h"

struct expression {
	size_t nr;
	Dwarf_Op ops[];
};

enum evaluation { EVALUATED, BEYOND_DUMP, NOT_EVALUATED };

/* Runs a DWARF expression of the kind that CFI holds, and yields what it leaves on top. */
enum evaluation expression__evaluate(const struct expression *expression, const struct unwind_state *state,
				     u64 cfa, u64 *result);
