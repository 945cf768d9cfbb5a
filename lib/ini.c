// SPDX-License-Identifier: GPL-2.0
#include "lib/ini.h"

#include <ctype.h>

#include "lib/outbuf.h"
#include "lib/text.h"

#define NO_BREAK_SPACE "\xc2\xa0" /* comes with text copied from a web page */

/* Letters after a backslash, and what each stands for. */
static const char escape_letters[] = "\\\"ntb", escaped_characters[] = "\\\"\n\t\b";

struct scanner {
	const char *next, *path;
	unsigned int line;
	struct outbuf section;

	/* The item that was scanned last: a heading has no key. */
	struct outbuf key, value;
	unsigned int item_line;
	const char *name_end, *value_start, *value_end; /* value_start is NULL without an = */
};

static void scanner__exit(struct scanner *scanner)
{
	outbuf__exit(&scanner->section);
	outbuf__exit(&scanner->key);
	outbuf__exit(&scanner->value);
}

static struct error *scanner__error(const struct scanner *scanner, const char *what)
{
	return error__hint(error__new("%s:%u: %s", scanner->path, scanner->line, what),
			   "A line is a [section], a name = value, or a # comment.");
}

static size_t line_break_length(const char *text)
{
	return text__starts_with(text, "\r\n") ? 2 : *text == '\r' || *text == '\n';
}

static const char *end_of_line(const char *text)
{
	return text + strcspn(text, "\r\n");
}

static const char *skip_blanks(const char *text)
{
	while (isblank((u8)*text) || text__starts_with(text, NO_BREAK_SPACE))
		text += isblank((u8)*text) ? 1 : strlen(NO_BREAK_SPACE);
	return text;
}

static size_t name_length(const char *text)
{
	size_t len = 0;

	while (isalnum((u8)text[len]) || (text[len] && strchr("-_.", text[len])))
		len++;
	return len;
}

static bool ends_item(char c)
{
	return !c || strchr("#;\r\n", c);
}

static bool scanner__line_break(struct scanner *scanner)
{
	size_t len = line_break_length(scanner->next);

	scanner->next += len;
	scanner->line += len > 0;
	return len;
}

/* Puts it in lower case. */
static bool scanner__name(struct scanner *scanner, struct outbuf *name)
{
	size_t len = name_length(scanner->next);

	for (size_t i = 0; i < len; i++)
		outbuf__putc(name, (char)tolower((u8)*scanner->next++));
	scanner->name_end = scanner->next;
	scanner->next = skip_blanks(scanner->next);
	return len;
}

static struct error *scanner__escape(struct scanner *scanner, struct outbuf *text)
{
	const char *letter = *scanner->next ? strchr(escape_letters, *scanner->next) : NULL;

	if (scanner__line_break(scanner))
		return NULL;
	if (!letter)
		return scanner__error(scanner, "a backslash must be written as \\\\");
	outbuf__putc(text, escaped_characters[letter - escape_letters]);
	scanner->next++;
	return NULL;
}

/* Starts after the opening quote. */
static struct error *scanner__quoted(struct scanner *scanner, struct outbuf *text)
{
	for (char c; (c = *scanner->next++) != '"';) {
		if (!c || c == '\r' || c == '\n') {
			scanner->next--;
			return scanner__error(scanner, "a quote is not closed");
		}
		if (c == '\\')
			TRY(scanner__escape(scanner, text));
		else
			outbuf__putc(text, c);
	}
	return NULL;
}

static struct error *scanner__heading(struct scanner *scanner)
{
	scanner->section.len = 0;
	scanner->next = skip_blanks(scanner->next + 1);
	if (!scanner__name(scanner, &scanner->section))
		return scanner__error(scanner, "a section needs a name");
	if (*scanner->next == '"') {
		scanner->next++;
		outbuf__putc(&scanner->section, '.');
		TRY(scanner__quoted(scanner, &scanner->section));
		scanner->next = skip_blanks(scanner->next);
	}
	if (*scanner->next != ']')
		return scanner__error(scanner, "a section's name must end with ]");
	scanner->next++;
	return NULL;
}

/* Outside quotes, blanks count as one between words, and as none at the ends. */
static struct error *scanner__value(struct scanner *scanner)
{
	struct outbuf *value = &scanner->value;
	bool follows_blank = false;

	scanner->value_start = scanner->value_end = scanner->next = skip_blanks(scanner->next);
	while (!ends_item(*scanner->next)) {
		char c = *scanner->next++;

		if (c == '\\' && scanner__line_break(scanner)) {
			scanner->value_end = scanner->next;
		} else {
			outbuf__repeat(value, ' ', follows_blank && value->len);
			follows_blank = false;
			if (c == '\\')
				TRY(scanner__escape(scanner, value));
			else if (c == '"')
				TRY(scanner__quoted(scanner, value));
			else
				outbuf__putc(value, c);
			scanner->value_end = scanner->next;
		}
		scanner->next = skip_blanks(scanner->next);
		follows_blank |= scanner->next != scanner->value_end;
	}
	return NULL;
}

static struct error *scanner__setting(struct scanner *scanner)
{
	outbuf__printf(&scanner->key, "%s.", outbuf__str(&scanner->section));
	if (!scanner__name(scanner, &scanner->key) || (*scanner->next != '=' && !ends_item(*scanner->next)))
		return scanner__error(scanner, "this line makes no sense");
	if (!scanner->section.len)
		return scanner__error(scanner, "this setting is in no [section]");
	if (*scanner->next == '=') {
		scanner->next++;
		return scanner__value(scanner);
	}
	outbuf__puts(&scanner->value, "true");
	scanner->value_start = NULL;
	scanner->value_end = scanner->name_end;
	return NULL;
}

/* Passes over white space and comments, and tells whether an item follows. */
static bool scanner__has_item(struct scanner *scanner)
{
	do {
		scanner->next = skip_blanks(scanner->next);
		if (!ends_item(*scanner->next))
			return true;
		scanner->next = end_of_line(scanner->next);
	} while (scanner__line_break(scanner));
	return false;
}

static struct error *scanner__item(struct scanner *scanner)
{
	scanner->key.len = scanner->value.len = 0;
	scanner->item_line = scanner->line;
	return *scanner->next == '[' ? scanner__heading(scanner) : scanner__setting(scanner);
}

struct error *ini__parse(const char *text, const char *path, struct config *config)
{
	struct scanner scanner __cleanup(scanner__exit) = { .next = text, .path = path, .line = 1 };

	while (scanner__has_item(&scanner)) {
		bool is_heading = *scanner.next == '[';
		struct error *fault = scanner__item(&scanner);
		char *origin __free = xasprintf("%s:%u", path, scanner.item_line);

		if (fault) {
			TRY(config__skip(config, fault));
			scanner.next = end_of_line(scanner.next);
			/*
			 * The settings under a bad heading must not be taken for those of the section before
			 * it.
			 */
			if (is_heading)
				scanner.section.len = 0;
		} else if (!is_heading) {
			config__set(config, outbuf__str(&scanner.key), outbuf__str(&scanner.value), origin);
		}
	}
	return NULL;
}

struct error *ini__check_key(const char *key)
{
	const char *dot = strrchr(key, '.');

	if (dot && *key != '.' && dot[1] && !key[name_length(key)])
		return NULL;
	return error__hint(error__usage("'%s' is not a key", key),
			   "A key is section.name, as in report.children.");
}

static void put_value(struct outbuf *out, const char *value)
{
	size_t len = strlen(value);
	bool needs_quotes = !len || strpbrk(value, "#;") || strstr(value, "  ") ||
			    strstr(value, NO_BREAK_SPACE) || value[0] == ' ' || value[len - 1] == ' ';

	outbuf__repeat(out, '"', needs_quotes);
	for (; *value; value++) {
		const char *special = strchr(escaped_characters, *value);

		if (special)
			outbuf__printf(out, "\\%c", escape_letters[special - escaped_characters]);
		else
			outbuf__putc(out, *value);
	}
	outbuf__repeat(out, '"', needs_quotes);
}

/*
 * Where in the text a key's value is, or could be added. A pointer is NULL if the text has no such position.
 */
struct spot {
	const char *value_start, *value_end;
	bool lacks_equals;
	bool is_continued;	 /* the last value runs on into whatever is appended */
	const char *section_end; /* the end of the line of the section's last item */
	const char *indent;	 /* that of the file's last setting */
};

static struct error *spot__find(struct spot *spot, const char *text, const char *path, const char *key,
				const char *section)
{
	struct scanner scanner __cleanup(scanner__exit) = { .next = text, .path = path, .line = 1 };

	while (scanner__has_item(&scanner)) {
		const char *indent = scanner.next;

		while (indent > text && isblank((u8)indent[-1]))
			indent--;
		TRY(scanner__item(&scanner));
		if (config_key__equals(outbuf__str(&scanner.section), section))
			spot->section_end = end_of_line(scanner.next);
		else if (spot->section_end && spot->section_end >= scanner.next)
			spot->section_end = NULL; /* another section starts on that line */
		if (!scanner.key.len)
			continue;
		spot->indent = indent;
		spot->is_continued = !*scanner.value_end;
		if (config_key__equals(outbuf__str(&scanner.key), key)) {
			spot->value_start = scanner.value_start ?: scanner.value_end;
			spot->value_end = scanner.value_end;
			spot->lacks_equals = !scanner.value_start;
		}
	}
	return NULL;
}

static void put_line_break(struct outbuf *out, const char *model)
{
	const char *first = *end_of_line(model) ? end_of_line(model) : "\n";

	outbuf__write(out, first, line_break_length(first));
}

struct error *ini__set(char **text, const char *path, const char *key, const char *value)
{
	const char *old = *text, *name = strrchr(key, '.') + 1, *rest;
	char *section __free = xstrndup(key, name - 1 - key);
	struct outbuf out __outbuf = {};
	struct spot spot = { .indent = "\t" };

	if (strchr(value, '\r'))
		return error__usage("a value cannot hold a carriage return");
	TRY(spot__find(&spot, old, path, key, section));
	if (spot.value_start) {
		outbuf__write(&out, old, spot.value_start - old);
		outbuf__puts(&out, spot.lacks_equals ? " = " : "");
		rest = spot.value_end;
	} else {
		rest = spot.section_end ?: old + strlen(old);
		outbuf__write(&out, old, rest - old);
		if (!spot.section_end) {
			if (*old && (!line_break_length(rest - 1) || spot.is_continued))
				put_line_break(&out, old);
			outbuf__printf(&out, "[%s]", section);
		}
		put_line_break(&out, old);
		outbuf__printf(&out, "%.*s%s = ", (int)strspn(spot.indent, " \t"), spot.indent, name);
	}
	put_value(&out, value);
	outbuf__puts(&out, rest);
	if (!*rest)
		put_line_break(&out, old);
	replace_string(text, outbuf__detach(&out));
	return NULL;
}
