/* SPDX-License-Identifier: GPL-2.0 */
/* What /proc/TID/status says of a thread. */
#pragma once

#include <sys/types.h>

#include "lib/compiler.h"

/* What follows a label, such as "Tgid", which the caller frees; NULL if there is no such line. */
char *task__status(pid_t tid, const char *label) __must_check;

/* The first or the last number of that line; -1 if there is none. */
s64 task__status_number(pid_t tid, const char *label);
s64 task__status_last_number(pid_t tid, const char *label);

/* The letter that ps shows. A thread that is gone counts as dead, which is 'X'. */
char task__state(pid_t tid);

bool task__is_in_nested_namespace(pid_t tid);
