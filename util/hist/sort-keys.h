/* SPDX-License-Identifier: GPL-2.0 */
/* The sort keys that any sample has. */
#pragma once

#include "util/hist/column.h"

/* Ends with a row that has no name. */
extern const struct column sort_keys[];
