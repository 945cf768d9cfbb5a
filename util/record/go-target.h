/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "util/record/target.h"

/* Whether the command, or one of the processes that were named, is a Go program. `command` may be NULL. */
bool target__runs_go(const struct target *target, char *const *command);
