/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "util/machine/maps.h"

/*
 * Some programs copy their own code to huge pages, at the same addresses: Node.js with --use-largepages, or
 * MySQL. The kernel then reports anonymous memory. If `mmap` is of that kind, this returns the object that
 * the code came from, with a reference, and changes `mmap` to a mapping of that. Otherwise it returns NULL.
 */
struct object *maps__find_moved_code(const struct maps *maps, struct mmap_record *mmap) __must_check;
