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
