/* SPDX-License-Identifier: GPL-2.0 */
/* Split DWARF: the main file has a skeleton of each unit and its lines, and a .dwo file has its entries. */
#pragma once

#include "util/symbol/dwarf/unit.h"

/*
 * The split unit that a skeleton stands for, in a file that the caller deletes. NULL if this is no skeleton,
 * or if the file is missing or from another build.
 */
struct unit *unit__open_split(const struct unit *skeleton);
