/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads one shape of JSON: an array of flat objects, or one such object. Numbers and the like come as their
 * text.
 */
#pragma once

#include "lib/arena.h"
#include "lib/error.h"
#include "lib/vec.h"

struct json_pair {
	const char *key, *value;
};

struct json_record {
	const struct json_pair *pairs;
	size_t nr;
};

typedef VEC(struct json_record) json_record_vec;

/* Appends the objects, whose strings live in the arena. An error names the line. */
struct error *json_records__parse(json_record_vec *records, const char *text, struct arena *arena)
	__must_check;

/* NULL if it lacks the key. */
const char *json_record__get(const struct json_record *record, const char *key);
