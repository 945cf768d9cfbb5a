// SPDX-License-Identifier: GPL-2.0
#include "util/event/parse.h"

#include "lib/escape.h"
#include "util/event/lookup.h"
#include "util/event/qualifiers.h"

#define PUNCTUATION ",:/{}= \t\n"

struct event_parser {
	struct evlist *evlist;
	const char *text, *next;
};

/* What a qualifier applies to: the events from this index to the end of the list. */
#define parser__for_each_since(each, parser, first)                          \
	for (struct evsel *each = evlist__at((parser)->evlist, first); each; \
	     each = evlist__at((parser)->evlist, each->index + 1))

/* Puts the text, with a mark under `at`, before the error's hint. Passes NULL through. */
static struct error *parser__blame(const struct event_parser *parser, const char *at, struct error *err)
{
	struct outbuf picture __outbuf = {};
	size_t column;

	if (!err)
		return NULL;
	outbuf__escaped_bytes(&picture, parser->text, at - parser->text);
	column = picture.len;
	outbuf__escaped(&picture, at);
	outbuf__printf(&picture, "\n%*s^", (int)column, "");
	if (err->hint)
		outbuf__printf(&picture, "\n%s", err->hint);
	return error__hint(err, "%s", outbuf__str(&picture));
}

static struct error *parser__expected(const struct event_parser *parser, const char *what)
{
	return parser__blame(parser, parser->next, error__new("expected %s", what));
}

static void parser__skip_spaces(struct event_parser *parser)
{
	parser->next += strspn(parser->next, " \t\n");
}

static bool parser__accept(struct event_parser *parser, char punctuation)
{
	bool found = *parser->next == punctuation;

	parser->next += found;
	return found;
}

/* Takes the text up to any of `stops`, which may be none at all. The caller frees it. */
static char *parser__word(struct event_parser *parser, const char *stops)
{
	size_t len = strcspn(parser->next, stops);

	parser->next += len;
	return xstrndup(parser->next - len, len);
}

static struct error *parser__value(struct event_parser *parser, char **value)
{
	bool quoted = parser__accept(parser, '\'');

	*value = parser__word(parser, quoted ? "'" : ",/");
	if (!**value)
		return parser__expected(parser, "a value");
	return quoted && !parser__accept(parser, '\'') ? parser__expected(parser, "a closing quote") : NULL;
}

static struct error *parser__term(struct event_parser *parser, size_t first)
{
	const char *start = parser->next;
	char *name __free = parser__word(parser, PUNCTUATION);
	char *value __free = NULL;

	if (!*name)
		return parser__expected(parser, "a term, such as period=1000");
	if (parser__accept(parser, '='))
		TRY(parser__value(parser, &value));
	parser__for_each_since(evsel, parser, first)
		TRY(parser__blame(parser, start, evsel__apply_term(evsel, name, value)));
	return NULL;
}

/* Starts after the opening slash. */
static struct error *parser__terms(struct event_parser *parser, size_t first)
{
	if (parser__accept(parser, '/'))
		return NULL;
	do {
		parser__skip_spaces(parser);
		TRY(parser__term(parser, first));
	} while (parser__accept(parser, ','));
	return parser__accept(parser, '/') ? NULL : parser__expected(parser, "',' or a closing '/'");
}

static struct error *parser__modifiers(struct event_parser *parser, size_t first)
{
	bool announced = parser__accept(parser, ':');
	const char *end = parser->next + strcspn(parser->next, PUNCTUATION);

	if (announced && parser->next == end)
		return parser__expected(parser, "modifiers, such as u or k");
	for (; parser->next < end; parser->next++) {
		parser__for_each_since(evsel, parser, first)
			TRY(parser__blame(parser, parser->next, evsel__apply_modifier(evsel, *parser->next)));
	}
	return NULL;
}

/* A colon leads to a tracepoint's name, unless what stands on either side of it says otherwise. */
static struct error *parser__name(struct event_parser *parser)
{
	const char *start = parser->next;
	char *name __free = parser__word(parser, PUNCTUATION);
	struct event_parser ahead = *parser;

	if (!*name)
		return parser__expected(parser, "an event");
	if (!event_name__is_known(name) && parser__accept(&ahead, ':')) {
		char *second __free = parser__word(&ahead, PUNCTUATION);

		if (*second && !modifiers__are_known(second)) {
			parser->next = ahead.next;
			return parser__blame(parser, start,
					     evlist__add_tracepoints(parser->evlist, name, second));
		}
	}
	return parser__blame(parser, start, evlist__add_named(parser->evlist, name));
}

static struct error *parser__event(struct event_parser *parser)
{
	size_t first = evlist__nr(parser->evlist);
	const char *qualifiers;

	parser__skip_spaces(parser);
	TRY(parser__name(parser));
	qualifiers = parser->next;
	if (parser__accept(parser, '/'))
		TRY(parser__terms(parser, first));
	TRY(parser__modifiers(parser, first));

	/* An event is called what it was written as. */
	parser__for_each_since(evsel, parser, first)
	{
		char *name __free =
			xasprintf("%s%.*s", evsel->name, (int)(parser->next - qualifiers), qualifiers);

		if (!evsel->request.has_name)
			evsel__set_name(evsel, name);
	}
	parser__skip_spaces(parser);
	return NULL;
}

static struct error *parser__group(struct event_parser *parser)
{
	char *name __free = parser__word(parser, PUNCTUATION);
	size_t first = evlist__nr(parser->evlist);

	parser__accept(parser, '{');
	do {
		TRY(parser__event(parser));
	} while (parser__accept(parser, ','));
	if (!parser__accept(parser, '}'))
		return parser__expected(parser, "',' or '}'");

	evlist__group(parser->evlist, first, evlist__nr(parser->evlist) - first);
	if (*name)
		evlist__at(parser->evlist, first)->group_name = escape__dup(name);
	return *parser->next == ':' ? parser__modifiers(parser, first) : NULL;
}

struct error *evlist__parse(struct evlist *evlist, const char *text)
{
	struct event_parser parser = { .evlist = evlist, .text = text, .next = text };

	evlist->first_of_latest = evlist__nr(evlist);
	do {
		parser__skip_spaces(&parser);
		if (parser.next[strcspn(parser.next, PUNCTUATION)] == '{')
			TRY(parser__group(&parser));
		else
			TRY(parser__event(&parser));
		parser__skip_spaces(&parser);
	} while (parser__accept(&parser, ','));
	return *parser.next ? parser__expected(&parser, "',' or the end") : NULL;
}

struct error *option__events(void *field, const char *arg, bool negated __maybe_unused)
{
	return evlist__parse(field, arg);
}
