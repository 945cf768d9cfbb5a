/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/arena.h"

/*
 * A symbol's name as it is shown: demangled if asked, and escaped. The result is `raw` itself where
 * that needs no change, and otherwise lives in the arena. Safe on any thread that has its own arena.
 */
const char *symbol_name__display(const char *raw, bool demangle, struct arena *arena);

/* The same for the caller to free, or NULL where `raw` needs no change. */
char *symbol_name__rewrite(const char *raw, bool demangle) __must_check;

/* A C++ or Rust name, which the caller frees; NULL for any other. A suffix such as "@plt" is kept. */
char *symbol_name__demangle(const char *raw) __must_check;

/* For symbol_name__demangle(). Each returns NULL for a name of another kind. */
char *java_signature__demangle(const char *raw) __must_check;
char *ocaml_symbol__demangle(const char *raw) __must_check;
