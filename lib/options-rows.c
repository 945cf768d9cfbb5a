// SPDX-License-Identifier: GPL-2.0
#include "lib/options-rows.h"

#include "lib/text.h"

const struct option *option_rows__find_short(const option_rows *rows, char name)
{
	vec__for_each(row, rows) {
		if (row->short_name == name)
			return row;
	}
	return NULL;
}

const struct option *option_rows__find_long(const option_rows *rows, const char *name)
{
	vec__for_each(row, rows) {
		if (row->long_name && text__equals(row->long_name, name))
			return row;
	}
	return NULL;
}

void option_rows__add_table(option_rows *rows, const struct option *table, size_t offset)
{
	for (; table->short_name || table->long_name || table->table || table->key; table++) {
		struct option row = *table;

		row.offset += offset;
		if (row.table) {
			option_rows__add_table(rows, row.table, row.offset);
			continue;
		}
		if (option_rows__find_short(rows, row.short_name))
			row.short_name = 0;
		if (row.long_name && option_rows__find_long(rows, row.long_name))
			row.long_name = NULL;
		if (row.short_name || row.long_name || row.key)
			vec__push(rows, row);
	}
}

/* What is left of the row's name, or of its opposite, after `typed`; NULL if that is no prefix of it. */
static const char *option_match__remainder(const struct option_match *match, const char *typed)
{
	const char *name = match->row->long_name;

	if (!name || (match->negated && !match->row->negatable))
		return NULL;
	if (match->negated) {
		if (text__starts_with(name, "no-"))
			name += 3;
		else if (text__starts_with(typed, "no-"))
			typed += 3;
		else
			return NULL;
	}
	return *typed && text__starts_with(name, typed) ? name + strlen(typed) : NULL;
}

void option_rows__match(const option_rows *rows, const char *typed, struct option_match *found,
			struct option_match *other)
{
	*found = *other = (struct option_match){};
	for (int negated = 0; negated <= 1; negated++) {
		vec__for_each(row, rows) {
			struct option_match match = { .row = row, .negated = negated };
			const char *remainder = option_match__remainder(&match, typed);

			if (remainder && !*remainder) {
				*found = match;
				*other = (struct option_match){};
				return;
			}
			if (remainder)
				*(found->row ? other : found) = match;
		}
	}
}
