// SPDX-License-Identifier: GPL-2.0
#include "lib/json-records.h"

#include "lib/outbuf.h"
#include "lib/text.h"

#define BLANKS " \t\r\n"

struct json_reader {
	const char *next;
	struct arena *arena;
	struct outbuf string;
};

static bool json_reader__accept(struct json_reader *reader, char c)
{
	reader->next += strspn(reader->next, BLANKS);
	if (*reader->next != c)
		return false;
	reader->next++;
	return true;
}

/* Characters beyond ASCII occur only in descriptions, where a question mark will do for an escaped one. */
static bool json_reader__unescape(struct json_reader *reader)
{
	static const char escapes[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
	const char *known = *reader->next ? strchr(escapes, *reader->next) : NULL;
	char digits[5] = {};
	unsigned long code;

	if (known) {
		outbuf__putc(&reader->string, meanings[known - escapes]);
		reader->next++;
		return true;
	}
	if (*reader->next != 'u' || strspn(reader->next + 1, "0123456789abcdefABCDEF") < 4)
		return false;
	code = strtoul(memcpy(digits, reader->next + 1, 4), NULL, 16);
	outbuf__putc(&reader->string, code && code < 0x80 ? (char)code : '?');
	reader->next += 5;
	return true;
}

static const char *json_reader__string(struct json_reader *reader)
{
	reader->string.len = 0;
	if (!json_reader__accept(reader, '"'))
		return NULL;
	for (;;) {
		size_t len = strcspn(reader->next, "\"\\");

		outbuf__write(&reader->string, reader->next, len);
		reader->next += len;
		if (!*reader->next)
			return NULL;
		if (*reader->next++ == '"')
			return arena__strdup(reader->arena, outbuf__str(&reader->string));
		if (!json_reader__unescape(reader))
			return NULL;
	}
}

static const char *json_reader__value(struct json_reader *reader)
{
	const char *start = reader->next += strspn(reader->next, BLANKS);

	if (*start == '"')
		return json_reader__string(reader);
	reader->next += strcspn(start, BLANKS ",[]{}\"");
	return reader->next > start ? arena__strndup(reader->arena, start, reader->next - start) : NULL;
}

static bool json_reader__object(struct json_reader *reader, json_record_vec *records)
{
	VEC(struct json_pair) pairs __cleanup(vec__exit) = {};

	if (!json_reader__accept(reader, '{'))
		return false;
	if (json_reader__accept(reader, '}'))
		return true;
	do {
		struct json_pair *pair = vec__add(&pairs);

		pair->key = json_reader__string(reader);
		pair->value =
			pair->key && json_reader__accept(reader, ':') ? json_reader__value(reader) : NULL;
		if (!pair->value)
			return false;
	} while (json_reader__accept(reader, ','));
	vec__push(records,
		  (struct json_record){ arena__memdup(reader->arena, pairs.at, pairs.nr * sizeof(*pairs.at)),
					pairs.nr });
	return json_reader__accept(reader, '}');
}

static bool json_reader__document(struct json_reader *reader, json_record_vec *records)
{
	if (!json_reader__accept(reader, '['))
		return json_reader__object(reader, records);
	if (json_reader__accept(reader, ']'))
		return true;
	do {
		if (!json_reader__object(reader, records))
			return false;
	} while (json_reader__accept(reader, ','));
	return json_reader__accept(reader, ']');
}

struct error *json_records__parse(json_record_vec *records, const char *text, struct arena *arena)
{
	struct json_reader reader = { text, arena };
	bool is_whole = json_reader__document(&reader, records) && !reader.next[strspn(reader.next, BLANKS)];
	size_t line = 1;

	outbuf__exit(&reader.string);
	if (is_whole)
		return NULL;
	for (const char *c = text; c < reader.next; c++)
		line += *c == '\n';
	return error__new("line %zu: this is no JSON array of flat objects", line);
}

const char *json_record__get(const struct json_record *record, const char *key)
{
	for (size_t i = 0; i < record->nr; i++) {
		if (text__equals(record->pairs[i].key, key))
			return record->pairs[i].value;
	}
	return NULL;
}
