// SPDX-License-Identifier: GPL-2.0
#include "util/event/task-status.h"

#include <string.h>

#include "lib/alloc.h"
#include "lib/file.h"

/* What follows the label and its colon, or NULL. */
static const char *status__find(const char *status, const char *label)
{
	char *start __free = xasprintf("\n%s:\t", label);
	const char *line = status ? strstr(status, start) : NULL;

	return line ? line + strlen(start) : NULL;
}

s64 task__status_number(pid_t tid, const char *label)
{
	char *status __free = file__read_text("/proc/%d/status", tid);
	const char *value = status__find(status, label);

	return value ? strtoll(value, NULL, 10) : -1;
}

char task__state(pid_t tid)
{
	char *status __free = file__read_text("/proc/%d/status", tid);

	return *(status__find(status, "State") ?: "X");
}

bool task__is_in_nested_namespace(pid_t tid)
{
	char *status __free = file__read_text("/proc/%d/status", tid);
	const char *ids = status__find(status, "NSpid");

	return ids && ids[strcspn(ids, "\t\n")] == '\t';
}
