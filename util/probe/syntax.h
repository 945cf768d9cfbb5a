/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the user writes:
 *
 *	definition = [[GROUP:]EVENT=] point [ARGUMENT...]
 *	point	   = NAME [@FILE] [+OFFSET | %return | :LINE | ;PATTERN]  |  %[sdt_PROVIDER:]MARKER
 *	range	   = NAME [@FILE] [:LINE [+COUNT | -LINE]]
 *
 * NAME is a function or, before a line or a pattern, a source file: only the target can tell. A backslash or
 * double quotes take the meaning from a special character, and "::" has none.
 */
#pragma once

#include "lib/error.h"
#include "lib/vec.h"

struct probe_point {
	enum { POINT_ENTRY, POINT_OFFSET, POINT_RETURN, POINT_LINE, POINT_PATTERN, POINT_MARKER } kind;
	char *text;    /* as it was written */
	char *name;    /* a glob; for a marker, "sdt_PROVIDER:MARKER" */
	char *file;    /* or NULL */
	char *pattern; /* a glob, without spaces */
	u64 number;    /* the offset or the line */
	u64 last_line; /* of a range; UINT32_MAX where it is open */
};

struct probe_definition {
	char *group, *event; /* or NULL */
	struct probe_point point;
	string_vec arguments;
};

/* Both fill a zeroed struct, which is to be exited even if they fail. */
struct error *probe_definition__parse(struct probe_definition *definition, const char *text) __must_check;
struct error *probe_point__parse_range(struct probe_point *range, const char *text) __must_check;

void probe_definition__exit(struct probe_definition *definition);
void probe_point__exit(struct probe_point *point);

/* A filter is made of globs, "!", "&", "|" and parentheses. */
struct error *name_filter__check(const char *filter) __must_check;
bool name_filter__matches(const char *filter, const char *name);

/* Takes the white space out, in place, and returns the text. */
char *text__without_spaces(char *text);
