/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writes JSON as it goes, and places the commas. `key` names a member of an object; it is NULL for an
 * item of an array and for the outermost value.
 *
 *	struct json json = { .out = out };
 *	json__begin_object(&json, NULL);
 *	json__string(&json, "comm", comm);
 *	json__end_object(&json);
 *
 * The text is valid UTF-8 and holds no '<', so it can stand inside a page's <script>.
 */
#pragma once

#include "lib/outbuf.h"

struct json {
	struct outbuf *out;
	bool needs_comma;
};

void json__begin_object(struct json *json, const char *key);
void json__end_object(struct json *json);
void json__begin_array(struct json *json, const char *key);
void json__end_array(struct json *json);

/* Takes any bytes, and gives the string that outbuf__escaped() prints for them. NULL gives null. */
void json__string(struct json *json, const char *key, const char *text);

void json__unsigned(struct json *json, const char *key, u64 value);
void json__signed(struct json *json, const char *key, s64 value);
void json__bool(struct json *json, const char *key, bool value);

/* Starts a value whose text the caller then puts into json->out. */
void json__begin_value(struct json *json, const char *key);

/* The string alone, with its quotes. */
void outbuf__json_string(struct outbuf *out, const char *text);
