// SPDX-License-Identifier: GPL-2.0
/* The parsers behind OPT_BOOL(), OPT_STRING() and the other typed rows. */
#include <limits.h>

#include "lib/options.h"
#include "lib/suggest.h"
#include "lib/text.h"
#include "lib/unicode.h"

#define FILE_PREFIX "file://"
#define MAX_LIST_ITEMS 1000000

struct error *option__bool(void *field, const char *arg __maybe_unused, bool negated)
{
	*(bool *)field = !negated;
	return NULL;
}

struct error *option__tristate(void *field, const char *arg __maybe_unused, bool negated)
{
	*(enum tristate *)field = negated ? TRISTATE_OFF : TRISTATE_ON;
	return NULL;
}

struct error *option__count(void *field, const char *arg __maybe_unused, bool negated)
{
	int *count = field;

	*count = negated ? 0 : *count + 1;
	return NULL;
}

struct error *option__string(void *field, const char *arg, bool negated __maybe_unused)
{
	*(const char **)field = arg;
	return NULL;
}

struct error *option__int(void *field, const char *arg, bool negated __maybe_unused)
{
	s64 value;

	if (!text__to_s64(arg, &value))
		return error__new("'%s' is not a whole number", arg);
	if (value < INT_MIN || value > INT_MAX)
		return error__new("%s is out of range", arg);
	*(int *)field = (int)value;
	return NULL;
}

struct error *option__u64(void *field, const char *arg, bool negated __maybe_unused)
{
	return text__to_u64(arg, field) ? NULL : error__new("'%s' is not a whole number of 0 or more", arg);
}

struct error *option__u32(void *field, const char *arg, bool negated)
{
	u64 value;

	TRY(option__u64(&value, arg, negated));
	if (value > UINT32_MAX)
		return error__new("%s is out of range", arg);
	*(u32 *)field = value;
	return NULL;
}

struct error *option__size(void *field, const char *arg, bool negated __maybe_unused)
{
	return text__to_size(arg, field) ? NULL : error__new("'%s' is not a size, such as 512K or 2G", arg);
}

struct error *option__double(void *field, const char *arg, bool negated __maybe_unused)
{
	return text__to_double(arg, field) ? NULL : error__new("'%s' is not a number", arg);
}

static struct error *add_lines(string_vec *list, const char *path)
{
	char *text __free = NULL;

	TRY(unicode__read_file(path, &text));
	text__split(text, "\r\n", list);
	return NULL;
}

struct error *option__list(void *field, const char *arg, bool negated __maybe_unused)
{
	string_vec items __cleanup(string_vec__exit) = {};
	string_vec *list = field;
	size_t nr_before = list->nr;

	text__split(arg, ",", &items);
	vec__for_each(item, &items) {
		if (text__starts_with(*item, FILE_PREFIX))
			TRY(add_lines(list, *item + strlen(FILE_PREFIX)));
		else
			vec__push(list, take(*item));
		if (list->nr > MAX_LIST_ITEMS)
			return error__new("the list has more than %d items", MAX_LIST_ITEMS);
	}
	return list->nr > nr_before ? NULL : error__new("the list is empty");
}

struct error *option__choose(const char *arg, const char *const *names, const char *what, int *index)
{
	struct suggestion suggestion = { .typed = arg };
	struct outbuf choices __outbuf = {};
	struct error *err;

	for (int i = 0; names[i]; i++) {
		if (!strcasecmp(arg, names[i])) {
			*index = i;
			return NULL;
		}
		suggestion__consider(&suggestion, names[i]);
		outbuf__printf(&choices, "%s%s", i ? ", " : "", names[i]);
	}
	err = error__hint(error__new("unknown %s '%s'", what, arg), "Choose from: %s.",
			  outbuf__str(&choices));
	return suggestion__hint(&suggestion, "", err);
}

struct error *option__ignore(void *field __maybe_unused, const char *arg __maybe_unused,
			     bool negated __maybe_unused)
{
	return NULL;
}
