// SPDX-License-Identifier: GPL-2.0
/* A command's options as text, for people and for programs. */
#include <ctype.h>

#include "lib/options-rows.h"
#include "lib/text.h"

#define HELP_COLUMN 26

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

/* A topic is a letter after a dash, part of a long name after two, or a word to find anywhere in the row. */
static bool option__is_about(const struct option *row, const char *topic)
{
	const char *name = row->long_name ?: "";

	if (text__starts_with(topic, "--"))
		return strcasestr(name, topic + 2);
	if (*topic == '-')
		return row->short_name && strchr(topic + 1, row->short_name);
	return strcasestr(name, topic) || strcasestr(row->help, topic);
}

void option_rows__print_usage(const option_rows *rows, const struct command_syntax *syntax,
			      char *const *topics, struct outbuf *out)
{
	string_vec forms __cleanup(string_vec__exit) = {};
	option_rows shown __cleanup(vec__exit) = {};

	text__split(syntax->usage, "\n", &forms);
	outbuf__putc(out, '\n');
	vec__for_each(form, &forms)
		outbuf__printf(out, "%7s %s %s\n", form == forms.at ? "Usage:" : "or:", syntax->name, *form);
	outbuf__putc(out, '\n');

	vec__for_each(row, rows) {
		bool is_asked_for = !*topics;

		for (char *const *topic = topics; row->help && *topic; topic++)
			is_asked_for |= option__is_about(row, *topic);
		if (row->help && is_asked_for)
			vec__push(&shown, *row);
	}
	if (!shown.nr && *topics)
		outbuf__puts(out, "    No option matches.\n\n");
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

void option_rows__print_syntax(const option_rows *rows, const struct command_syntax *syntax,
			       struct outbuf *out)
{
	vec__for_each(row, rows) {
		if (row->help)
			outbuf__printf(out, "%d\t%d\t%s\t%s\t%s\n", row->short_name, row->arg,
				       row->long_name ?: "", row->arg_name ?: "", row->help);
	}
	outbuf__printf(out, "\n%d\n%s", syntax->operands, syntax->usage);
}

void usage__subcommands(const char *usage, string_vec *names)
{
	while (*usage) {
		size_t len = *usage == '<' ? strcspn(usage, ">") : strcspn(usage, " \n[]{}|<");
		char *word __free = xstrndup(usage, len);

		if (islower((u8)*word) && !string_vec__has(names, word))
			vec__push(names, take(word));
		usage += max(len, (size_t)1);
	}
}

void usage__print_subcommands(const char *usage, struct outbuf *out)
{
	string_vec names __cleanup(string_vec__exit) = {};

	usage__subcommands(usage, &names);
	vec__for_each(name, &names)
		outbuf__printf(out, "%s ", *name);
	outbuf__putc(out, '\n');
}

static const char *next_field(char **rest, const char *separator)
{
	return strsep(rest, separator) ?: "";
}

static int next_number(char **rest, const char *separator)
{
	return (int)strtol(next_field(rest, separator), NULL, 10);
}

void syntax_copy__parse(struct syntax_copy *copy, const char *text)
{
	char *rest = copy->text = xstrdup(text);

	for (char *line; (line = strsep(&rest, "\n")) && *line;) {
		struct option *row = vec__add(&copy->rows);

		row->short_name = (char)next_number(&line, "\t");
		row->arg = next_number(&line, "\t");
		row->long_name = next_field(&line, "\t");
		row->arg_name = next_field(&line, "\t");
		row->help = next_field(&line, "");
	}
	copy->syntax.operands = next_number(&rest, "\n");
	copy->syntax.usage = next_field(&rest, "");
}

void syntax_copy__exit(struct syntax_copy *copy)
{
	free(take(copy->text));
	vec__exit(&copy->rows);
}
