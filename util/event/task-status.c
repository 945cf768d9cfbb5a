// SPDX-License-Identifier: GPL-2.0
#include "util/event/task-status.h"

#include <string.h>

#include "lib/alloc.h"
#include "lib/file.h"

char *task__status(pid_t tid, const char *label)
{
	char *status __free = file__read_text("/proc/%d/status", tid);
	char *start __free = xasprintf("\n%s:\t", label);
	const char *value = status ? strstr(status, start) : NULL;

	if (!value)
		return NULL;
	value += strlen(start);
	return xstrndup(value, strcspn(value, "\n"));
}

s64 task__status_number(pid_t tid, const char *label)
{
	char *value __free = task__status(tid, label);

	return value ? strtoll(value, NULL, 10) : -1;
}

s64 task__status_last_number(pid_t tid, const char *label)
{
	char *values __free = task__status(tid, label);

	return values ? strtoll(strrchr(values, '\t') ?: values, NULL, 10) : -1;
}

char task__state(pid_t tid)
{
	char *state __free = task__status(tid, "State");

	return *(state ?: "X");
}

bool task__is_in_nested_namespace(pid_t tid)
{
	char *ids __free = task__status(tid, "NSpid");

	return ids && strchr(ids, '\t');
}
