// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/demangle.h"

#include <setjmp.h>

#include "lib/escape.h"
#include "util/symbol/libiberty.h"

#define MAX_DEMANGLED_SIZE (64 * KB)

typedef int demangler(const char *mangled, int options, demangle_callbackref put, void *context);

/* These forms need none of libiberty's allocators, whose names are ours. Old Rust names also parse as C++. */
static demangler *const demanglers[] = {
#ifndef LACKS_RUST_DEMANGLER
	rust_demangle_callback,
#endif
	cplus_demangle_v3_callback,
};

/* Back references can double a name's length at each step. The demanglers have no way to be told to stop. */
struct demangling {
	struct outbuf *name;
	jmp_buf too_long;
};

static void put_piece(const char *piece, size_t len, void *context)
{
	struct demangling *demangling = context;

	if (demangling->name->len + len > MAX_DEMANGLED_SIZE)
		longjmp(demangling->too_long, 1);
	outbuf__write(demangling->name, piece, len);
}

static bool try_demangler(demangler *demangle, const char *mangled, struct outbuf *name)
{
	struct demangling demangling = { .name = name };

	name->len = 0;
	if (setjmp(demangling.too_long))
		return false;
	return demangle(mangled, DMGL_ANSI | DMGL_PARAMS, put_piece, &demangling);
}

char *symbol_name__demangle(const char *raw)
{
	struct outbuf name __outbuf = {};
	char *stem __free = NULL;
	const char *suffix;

	if (raw[0] != '_')
		return java_signature__demangle(raw) ?: ocaml_symbol__demangle(raw);

	suffix = strchrnul(raw, '@');
	stem = xstrndup(raw, suffix - raw);
	array__for_each(demangle, demanglers) {
		if (try_demangler(*demangle, stem, &name)) {
			outbuf__puts(&name, suffix);
			return outbuf__detach(&name);
		}
	}
	return NULL;
}

char *symbol_name__rewrite(const char *raw, bool demangle)
{
	char *changed __free = demangle ? symbol_name__demangle(raw) : NULL;

	return escape__is_needed(changed ?: raw) ? escape__dup(changed ?: raw) : take(changed);
}

const char *symbol_name__display(const char *raw, bool demangle, struct arena *arena)
{
	char *changed __free = symbol_name__rewrite(raw, demangle);

	return changed ? arena__strdup(arena, changed) : raw;
}
