/* SPDX-License-Identifier: GPL-2.0 */
/* Where a variable is while the program is at some address. */
#pragma once

#include "util/symbol/dwarf/entry.h"

/*
 * The expression that an attribute such as DW_AT_location has at an address, whether it has one for all
 * addresses or a list.
 */
bool entry__expression_at(const struct entry *entry, u32 name, u64 address, struct cursor *expression);

/* Adds the addresses at which the attribute has an expression. False if it has the same one everywhere. */
bool entry__add_expression_ranges(const struct entry *entry, u32 name, struct span_map *ranges);
