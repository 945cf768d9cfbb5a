// SPDX-License-Identifier: GPL-2.0
#include "lib/options-rows.h"

#include <ctype.h>

#include "lib/text.h"

#define HELP_COLUMN 26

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

/* Options with a letter come first, by letter; then the others, by name. */
static int option__compare(const void *left, const void *right)
{
	const struct option *a = left, *b = right;

	if (a->short_name && b->short_name)
		return tolower(a->short_name) - tolower(b->short_name) ?: b->short_name - a->short_name;
	if (a->short_name || b->short_name)
		return a->short_name ? -1 : 1;
	return strcmp(a->long_name, b->long_name);
}

static void option__print(const struct option *row, struct outbuf *out)
{
	u64 start = outbuf__position(out);
	s64 padding;

	if (row->short_name)
		outbuf__printf(out, "    -%c%s", row->short_name, row->long_name ? ", " : "");
	else
		outbuf__repeat(out, ' ', 8);
	if (row->long_name)
		outbuf__printf(out, "--%s", row->long_name);

	if (row->arg == OPTION_ARG_REQUIRED)
		outbuf__printf(out, " <%s>", row->arg_name);
	else if (row->arg == OPTION_ARG_OPTIONAL)
		outbuf__printf(out, " [<%s>]", row->arg_name);
	else if (row->arg == OPTION_ARG_ATTACHED)
		outbuf__printf(out, "[%s<%s>]", row->long_name ? "=" : "", row->arg_name);

	padding = HELP_COLUMN - (s64)(outbuf__position(out) - start);
	if (padding < 2) {
		outbuf__putc(out, '\n');
		padding = HELP_COLUMN;
	}
	outbuf__repeat(out, ' ', padding);
	outbuf__printf(out, "%s\n", row->help);
}

void option_rows__print_usage(const option_rows *rows, const struct command_syntax *syntax,
			      struct outbuf *out)
{
	string_vec forms __cleanup(string_vec__exit) = {};
	option_rows shown __cleanup(vec__exit) = {};

	text__split(syntax->usage, "\n", &forms);
	outbuf__putc(out, '\n');
	vec__for_each(form, &forms)
		outbuf__printf(out, "%7s %s %s\n", form == forms.at ? "Usage:" : "or:", syntax->name, *form);
	outbuf__putc(out, '\n');

	vec__for_each(row, rows) {
		if (row->help)
			vec__push(&shown, *row);
	}
	vec__sort(&shown, option__compare);
	vec__for_each(row, &shown)
		option__print(row, out);
	if (shown.nr)
		outbuf__putc(out, '\n');
}

void option_rows__print_names(const option_rows *rows, struct outbuf *out)
{
	vec__for_each(row, rows) {
		if (row->long_name && row->help)
			outbuf__printf(out, "--%s ", row->long_name);
	}
	outbuf__putc(out, '\n');
}

void option_rows__print_lacking(const option_rows *rows, struct outbuf *out)
{
	vec__for_each(row, rows) {
		if (!row->lacking)
			continue;
		if (row->short_name)
			outbuf__printf(out, "-%c%s", row->short_name, row->long_name ? " " : "");
		if (row->long_name)
			outbuf__printf(out, "--%s", row->long_name);
		outbuf__putc(out, '\n');
	}
}
