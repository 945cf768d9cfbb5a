// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/demangle.h"

#include "lib/escape.h"

/*
 * Keeps out libiberty.h, whose xmalloc() family clashes with ours. For the same reason only the
 * demanglers that work through a callback may be linked.
 */
#define LIBIBERTY_H
#include <libiberty/ansidecl.h>
#include <libiberty/demangle.h>

static void append(const char *text, size_t len, void *out)
{
	outbuf__write(out, text, len);
}

/* Rust comes first, since its legacy names are valid C++ names too. */
static bool demangle_into(struct outbuf *out, const char *raw)
{
	if (rust_demangle_callback(raw, DMGL_NO_OPTS, append, out))
		return true;
	out->len = 0;
	return cplus_demangle_v3_callback(raw, DMGL_ANSI | DMGL_PARAMS, append, out);
}

const char *symbol_name__display(const char *raw, bool demangle, struct arena *arena)
{
	struct outbuf demangled __outbuf = {};
	const char *name =
		demangle && raw[0] == '_' && demangle_into(&demangled, raw) ? outbuf__str(&demangled) : raw;
	char *escaped __free = escape__is_needed(name) ? escape__dup(name) : NULL;

	return escaped || name != raw ? arena__strdup(arena, escaped ?: name) : raw;
}
