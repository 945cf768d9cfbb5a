/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Fingerprints tell apart the files that have one build id, or none.
 *
 * A linker can be told any build id, and tools that rewrite a program keep the one that it had. So the
 * recorder notes the fingerprint of each file that ran, and readers prefer the file that has it. Stripping
 * leaves the code as it was, so a file with the same code and other symbols may still serve.
 */
#pragma once

#include "util/symbol/elf-file.h"

/* Each hash covers the sizes and a few spread pieces, so that its cost does not depend on the file's size. */
struct fingerprint elf_file__fingerprint(const struct elf_file *file);

static inline bool fingerprint__equals(struct fingerprint a, struct fingerprint b)
{
	return a.code == b.code && a.names == b.names;
}

/* Whether the two would give different names, rather than one of them none. */
static inline bool fingerprint__conflicts(struct fingerprint a, struct fingerprint b)
{
	return a.code != b.code || (a.names && b.names && a.names != b.names);
}

/* What the cache calls a file whose build id was taken by another. The caller frees it. */
char *fingerprint__cached_name(struct fingerprint print) __must_check;
