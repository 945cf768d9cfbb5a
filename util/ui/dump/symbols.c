// SPDX-License-Identifier: GPL-2.0
#include "util/ui/dump/symbols.h"

#include <elf.h>

static int location__compare_symbols(const void *left, const void *right)
{
	const struct location *a = left, *b = right;

	if (a->object != b->object)
		return a->object->id < b->object->id ? -1 : 1;
	return (a->symbol->start > b->symbol->start) - (a->symbol->start < b->symbol->start);
}

void frames__print_symbols(const struct frames *frames, struct outbuf *out)
{
	VEC(struct location) named __cleanup(vec__exit) = {};
	struct location last = {};

	vec__for_each(location, &frames->locations) {
		if (location->symbol)
			vec__push(&named, *location);
	}
	vec__sort(&named, location__compare_symbols);
	vec__for_each(location, &named) {
		const struct symbol *symbol = location->symbol;

		if (location->object != last.object)
			outbuf__printf(out, "dso: %s (%s, %s)\n", location->object->short_name,
				       location->object->name,
				       build_id__text(&location->object->build_id).hex);
		if (symbol != last.symbol)
			outbuf__printf(out, " %" PRIx64 "-%" PRIx64 " %c %s\n", symbol->start, symbol->end,
				       symbol->binding == STB_GLOBAL ? 'g' :
				       symbol->binding == STB_WEAK   ? 'w' :
								       'l',
				       symbol->name);
		last = *location;
	}
}
