/* SPDX-License-Identifier: GPL-2.0 */
/* How pictures and exports tell frames apart, and what they call code that has no symbol. */
#pragma once

#include "util/hist/merge.h"

/* The flame graph's script has the same order. */
enum code_kind { CODE_USER, CODE_KERNEL, CODE_JIT, CODE_WAITING, NR_CODE_KINDS };

enum code_kind code_kind__of(const struct frames *frames, const struct merge *merge, u32 id);

/*
 * Bare addresses would splinter a picture, so they go by their object, which may be NULL: "[libz.so.1]",
 * "[JIT]" or "[unknown]". The caller frees the name.
 */
char *code_kind__stand_in(enum code_kind kind, const struct object *object) __must_check;
