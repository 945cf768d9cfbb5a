/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The second unwinder, which shares with ours only the dump, and the way out of a PLT stub without tables.
 * It reads only the host's architecture.
 */
#pragma once

#include "util/unwind/walk.h"

struct libunwind;

struct error *libunwind__new(const struct arch *arch, struct libunwind **libunwind) __must_check;
void libunwind__delete(struct libunwind *self);

enum stack_end walk__by_libunwind(struct walk *walk, struct libunwind *self);
