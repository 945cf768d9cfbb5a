/* SPDX-License-Identifier: GPL-2.0 */
/* A .dwp file: many split units in one, with an index of each unit's share of each section. */
#pragma once

#include "util/symbol/dwarf/debug-file.h"

/* What the unit's own .dwo file would be; NULL if it is not there. Delete it before the package. */
struct debug_file *package__extract(struct debug_file *package, u64 dwo_id) __must_check;
