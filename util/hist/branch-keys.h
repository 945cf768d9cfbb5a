/* SPDX-License-Identifier: GPL-2.0 */
/* The keys of a profile of branches. A branch is charged to its source; its target is a key of its own. */
#pragma once

#include "util/hist/column.h"

/* Each ends with a row that has no name. The second tells of the branches at a frame, in any profile. */
extern const struct column branch_keys[], branch_site_keys[];

/* Completes a copy of one of those rows from the key of frames that it is built on, if any. */
void branch_key__complete(struct column *column);
