// SPDX-License-Identifier: GPL-2.0
#include "lib/json.h"

#include "lib/alloc.h"
#include "lib/escape.h"

void outbuf__json_string(struct outbuf *out, const char *text)
{
	char *escaped __free = escape__is_needed(text) ? escape__dup(text) : NULL;

	outbuf__putc(out, '"');
	for (const char *rest = escaped ?: text; *rest;) {
		size_t plain = strcspn(rest, "\"\\<");

		outbuf__write(out, rest, plain);
		rest += plain;
		if (*rest == '<') {
			outbuf__puts(out, "\\u003c");
			rest++;
		} else if (*rest) {
			outbuf__putc(out, '\\');
			outbuf__putc(out, *rest++);
		}
	}
	outbuf__putc(out, '"');
}

void json__begin_value(struct json *json, const char *key)
{
	if (json->needs_comma)
		outbuf__putc(json->out, ',');
	json->needs_comma = true;
	if (key) {
		outbuf__json_string(json->out, key);
		outbuf__putc(json->out, ':');
	}
}

static void json__open(struct json *json, const char *key, char bracket)
{
	json__begin_value(json, key);
	outbuf__putc(json->out, bracket);
	json->needs_comma = false;
}

static void json__close(struct json *json, char bracket)
{
	outbuf__putc(json->out, bracket);
	json->needs_comma = true;
}

void json__begin_object(struct json *json, const char *key)
{
	json__open(json, key, '{');
}

void json__end_object(struct json *json)
{
	json__close(json, '}');
}

void json__begin_array(struct json *json, const char *key)
{
	json__open(json, key, '[');
}

void json__end_array(struct json *json)
{
	json__close(json, ']');
}

void json__string(struct json *json, const char *key, const char *text)
{
	json__begin_value(json, key);
	if (text)
		outbuf__json_string(json->out, text);
	else
		outbuf__puts(json->out, "null");
}

void json__unsigned(struct json *json, const char *key, u64 value)
{
	json__begin_value(json, key);
	outbuf__unsigned(json->out, value, 0);
}

void json__signed(struct json *json, const char *key, s64 value)
{
	json__begin_value(json, key);
	outbuf__signed(json->out, value, 0);
}

void json__bool(struct json *json, const char *key, bool value)
{
	json__begin_value(json, key);
	outbuf__puts(json->out, value ? "true" : "false");
}
