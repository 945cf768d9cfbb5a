/* SPDX-License-Identifier: GPL-2.0 */
/* One function of a jitdump as an ELF file of its own, with its name, code and lines. */
#pragma once

#include "util/data/build-id.h"
#include "util/symbol/jit-dump.h"

/* Where the code lies in the file, and also its address there. */
#define JIT_ELF_CODE_OFFSET 0x80

/* Replaces whatever has that path. The id that it gives the file depends on the contents alone. */
struct error *jit_elf__write(const char *path, const struct jit_dump *dump,
			     const struct jit_function *function, struct build_id *id) __must_check;
