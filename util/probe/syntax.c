// SPDX-License-Identifier: GPL-2.0
#include "util/probe/syntax.h"

#include <ctype.h>
#include <fnmatch.h>

#include "lib/outbuf.h"
#include "lib/text.h"

#define SPACES " \t\n"
#define NAME_ENDS "@+%:;"
#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
#define MAX_FILTER_DEPTH 64

/* The first of `stops` that has its meaning, or the end. */
static const char *find_special(const char *text, const char *stops)
{
	for (bool is_quoted = false; *text; text++) {
		if ((*text == '\\' && text[1]) || text__starts_with(text, "::"))
			text++;
		else if (*text == '"')
			is_quoted ^= true;
		else if (!is_quoted && strchr(stops, *text))
			break;
	}
	return text;
}

/* Takes the text up to any of `stops`, without its quotes and backslashes. */
static char *take_word(const char **next, const char *stops)
{
	struct outbuf word = {};

	for (const char *end = find_special(*next, stops); *next < end; ++*next) {
		if (**next == '\\' && *next + 1 < end)
			outbuf__putc(&word, *++*next);
		else if (**next != '"')
			outbuf__putc(&word, **next);
	}
	return outbuf__detach(&word);
}

static bool accept(const char **next, char c)
{
	bool found = **next == c;

	*next += found;
	return found;
}

static struct error *take_number(const char **next, const char *what, u64 *number)
{
	char *word __free = take_word(next, NAME_ENDS "-");

	return text__to_u64(word, number) && *number < UINT32_MAX ? NULL :
								    error__new("'%s' is not %s", word, what);
}

char *text__without_spaces(char *text)
{
	char *to = text;

	for (const char *from = text; *from; from++) {
		if (!isspace((u8)*from))
			*to++ = *from;
	}
	*to = 0;
	return text;
}

static struct error *probe_point__parse_part(struct probe_point *point, const char **next)
{
	char mark = *(*next)++;

	if (mark == '@' && !point->file) {
		point->file = take_word(next, NAME_ENDS);
		return *point->file ? NULL : error__new("'@' has to be followed by a source file");
	}
	if (point->kind != POINT_ENTRY)
		return error__new("only one of +OFFSET, :LINE, %%return and ;PATTERN can be given");
	switch (mark) {
	case '+':
		point->kind = POINT_OFFSET;
		return take_number(next, "an offset", &point->number);
	case ':':
		point->kind = POINT_LINE;
		return take_number(next, "a line number", &point->number);
	case ';':
		point->kind = POINT_PATTERN;
		point->pattern = text__without_spaces(take_word(next, ""));
		return *point->pattern ? NULL : error__new("';' has to be followed by a pattern");
	default:
		if (mark != '%' || !text__starts_with(*next, "return"))
			return error__new("unexpected '%s'", *next - 1);
		point->kind = POINT_RETURN;
		*next += strlen("return");
		return NULL;
	}
}

static struct error *probe_point__parse(struct probe_point *point, const char *next)
{
	const char *colon = strchr(next, ':');

	point->text = xstrdup(next);
	if (accept(&next, '%') || (text__starts_with(next, "sdt_") && colon && !isdigit((u8)colon[1]))) {
		point->kind = POINT_MARKER;
		point->name = xasprintf("%s%s",
					!colon				? "sdt_*:" :
					text__starts_with(next, "sdt_") ? "" :
									  "sdt_",
					next);
		return NULL;
	}
	point->name = take_word(&next, NAME_ENDS);
	while (*next)
		TRY(probe_point__parse_part(point, &next));
	return *point->name ? NULL : error__new("it names no function or file");
}

static struct error *check_name(const char *name)
{
	if (!name || (*name && !isdigit((u8)*name) && !name[strspn(name, NAME_CHARACTERS)]))
		return NULL;
	return error__new("'%s' is not a name of letters, digits and underscores", name);
}

static struct error *probe_definition__parse_words(struct probe_definition *definition, const char *next)
{
	const char *end = find_special(next, SPACES);
	char *first __free = xstrndup(next, end - next);

	next = first;
	if (*find_special(first, "=;@+%") == '=') {
		definition->event = take_word(&next, ":=");
		if (*next++ == ':') {
			definition->group = definition->event;
			definition->event = take_word(&next, "=");
			next++;
		}
		TRY(check_name(definition->group));
		TRY(check_name(definition->event));
	}
	text__split(end, SPACES, &definition->arguments);
	return probe_point__parse(&definition->point, next);
}

struct error *probe_definition__parse(struct probe_definition *definition, const char *text)
{
	return error__prefix(probe_definition__parse_words(definition, text + strspn(text, SPACES)),
			     "bad probe '%s'", text);
}

static struct error *probe_point__parse_lines(struct probe_point *range, const char *next)
{
	range->name = take_word(&next, "@:");
	range->file = accept(&next, '@') ? take_word(&next, ":") : NULL;
	if (accept(&next, ':'))
		TRY(take_number(&next, "a line number", &range->number));
	if (accept(&next, '+')) {
		TRY(take_number(&next, "a number of lines", &range->last_line));
		if (!range->last_line)
			return error__new("it has no lines");
		range->last_line += range->number - 1;
	} else if (accept(&next, '-')) {
		TRY(take_number(&next, "a line number", &range->last_line));
	}
	if (*next)
		return error__new("unexpected '%s'", next);
	return range->last_line < range->number ? error__new("it ends before it starts") : NULL;
}

struct error *probe_point__parse_range(struct probe_point *range, const char *text)
{
	*range = (struct probe_point){ .kind = POINT_LINE, .text = xstrdup(text), .last_line = UINT32_MAX };
	return error__prefix(probe_point__parse_lines(range, text), "bad range of lines '%s'", text);
}

void probe_point__exit(struct probe_point *point)
{
	free(point->text);
	free(point->name);
	free(point->file);
	free(point->pattern);
}

void probe_definition__exit(struct probe_definition *definition)
{
	free(definition->group);
	free(definition->event);
	probe_point__exit(&definition->point);
	string_vec__exit(&definition->arguments);
}

struct filter_reader {
	const char *next, *name;
	bool is_bad;
};

static bool filter_reader__accept(struct filter_reader *reader, char c)
{
	reader->next += strspn(reader->next, SPACES);
	return accept(&reader->next, c);
}

static bool filter_reader__any(struct filter_reader *reader, int depth);

static bool filter_reader__one(struct filter_reader *reader, int depth)
{
	char *glob __free = NULL;
	bool is_negated = false, matches;

	while (filter_reader__accept(reader, '!'))
		is_negated ^= true;
	if (depth < MAX_FILTER_DEPTH && filter_reader__accept(reader, '(')) {
		matches = filter_reader__any(reader, depth + 1);
		reader->is_bad |= !filter_reader__accept(reader, ')');
	} else {
		glob = take_word(&reader->next, "&|()" SPACES);
		reader->is_bad |= !*glob;
		matches = !fnmatch(glob, reader->name, 0);
	}
	return matches != is_negated;
}

static bool filter_reader__any(struct filter_reader *reader, int depth)
{
	bool any = false;

	do {
		bool all = true;

		do {
			all &= filter_reader__one(reader, depth);
		} while (filter_reader__accept(reader, '&'));
		any |= all;
	} while (filter_reader__accept(reader, '|'));
	return any;
}

struct error *name_filter__check(const char *filter)
{
	struct filter_reader reader = { .next = filter, .name = "" };

	filter_reader__any(&reader, 0);
	if (!reader.is_bad && !*reader.next)
		return NULL;
	return error__hint(error__usage("bad filter '%s'", filter),
			   "Join globs with & and |, negate one with !, and group them in parentheses.");
}

bool name_filter__matches(const char *filter, const char *name)
{
	return filter_reader__any(&(struct filter_reader){ .next = filter, .name = name }, 0);
}
