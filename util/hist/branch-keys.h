/* SPDX-License-Identifier: GPL-2.0 */
/* The keys of a profile of branches. A branch is charged to its source; its target is a key of its own. */
#pragma once

#include "util/hist/column.h"

/* Ends with a row that has no name. */
extern const struct column branch_keys[];

/* Completes a copy of one of those rows from the key of frames that it is built on, if any. */
void branch_key__complete(struct column *column);
