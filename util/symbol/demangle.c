// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/demangle.h"

#include <libiberty/demangle.h>

#include "lib/escape.h"

const char *symbol_name__display(const char *raw, bool demangle, struct arena *arena)
{
	char *changed __free = NULL;

	if (demangle && raw[0] == '_')
		changed = cplus_demangle(raw, DMGL_AUTO | DMGL_ANSI | DMGL_PARAMS);
	if (escape__is_needed(changed ?: raw))
		replace_string(&changed, escape__dup(changed ?: raw));
	return changed ? arena__strdup(arena, changed) : raw;
}
