// SPDX-License-Identifier: GPL-2.0
#include "util/hist/percentage.h"

struct error *option__percentage(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = { "absolute", "relative", NULL };
	int index;

	TRY(option__choose(arg, names, "kind of percentage", &index));
	*(bool *)field = index;
	return NULL;
}
