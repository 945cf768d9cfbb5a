// SPDX-License-Identifier: GPL-2.0
#include "lib/text.h"
#include "util/ui/table.h"

#define MAX_COLUMN_WIDTH 10000

struct error *option__separator(void *field, const char *arg, bool negated)
{
	if (!arg[0] || text__equals(arg, "."))
		return error__usage("'%s' cannot separate columns", arg);
	return option__string(field, arg, negated);
}

struct error *option__column_widths(void *field, const char *arg, bool negated __maybe_unused)
{
	string_vec pieces __cleanup(string_vec__exit) = {};
	u32_vec *widths = field;

	widths->nr = 0;
	text__split(arg, ",", &pieces);
	vec__for_each(piece, &pieces) {
		u64 width;

		if (!text__to_u64(*piece, &width) || width > MAX_COLUMN_WIDTH)
			return error__usage("'%s' is not a width between 0 and %d", *piece, MAX_COLUMN_WIDTH);
		vec__push(widths, width);
	}
	return NULL;
}

struct error *option__percent_limit(void *field, const char *arg, bool negated __maybe_unused)
{
	double limit;

	if (!text__to_double(arg, &limit) || !(limit >= 0 && limit <= 100))
		return error__usage("'%s' is not a percentage between 0 and 100", arg);
	*(double *)field = limit;
	return NULL;
}
