// SPDX-License-Identifier: GPL-2.0
#include "util/hist/short-name.h"

#include "lib/outbuf.h"
#include "lib/text.h"

/* How much of the text is an operator's name or an arrow, whose brackets have no partners. */
static size_t operator_length(const char *text)
{
	static const char *const signs[] = { "<=>", "<<", ">>", "->", "()", "<", ">", " " };
	size_t len = strlen("operator");

	if (!text__starts_with(text, "operator"))
		return text__starts_with(text, "->") ? 2 : 0;
	array__for_each(sign, signs) {
		if (text__starts_with(text + len, *sign))
			return len + strlen(*sign);
	}
	return len;
}

/* What follows the bracket's partner, or NULL. */
static const char *skip_brackets(const char *text)
{
	for (int depth = 0; *(text += strcspn(text, "<>()o-")); text += operator_length(text) ?: 1) {
		depth += (*text == '<' || *text == '(') - (*text == '>' || *text == ')');
		if (!depth)
			return text + 1;
	}
	return NULL;
}

static size_t noise_length(const char *text)
{
	static const char *const noises[] = { "(anonymous namespace)::", " const", " volatile", " &&", " &" };

	array__for_each(noise, noises) {
		size_t len = strlen(*noise);

		if (text__starts_with(text, *noise) && (**noise == '(' || strchr(" :*&", text[len])))
			return len;
	}
	return 0;
}

char *short_name__of(const char *name)
{
	struct outbuf kept __outbuf = {};
	const char *next = name;
	int nr_open = 0; /* of the brackets that are a part of the name, as in <Type as Trait>::method */

	if (!strstr(name, "::") && !strchr(name, '<'))
		return xstrdup(name);

	while (next && *next && !text__starts_with(next, " [clone ")) {
		bool starts_part = next == name || next[-1] == ':';
		size_t len = operator_length(next) ?: 1;

		if (noise_length(next)) {
			next += noise_length(next);
		} else if (*next == '(' || (*next == '<' && !starts_part)) {
			next = skip_brackets(next);
		} else if (*next == ' ' && !nr_open) {
			/*
			 * What came before was the return type, unless this only sets `operator<` off from
			 * `<T>`.
			 */
			kept.len = *++next == '<' ? kept.len : 0;
		} else {
			nr_open += (*next == '<' || *next == '{') - (*next == '>' || *next == '}');
			outbuf__write(&kept, next, len);
			next += len;
		}
	}
	return next && kept.len ? outbuf__detach(&kept) : xstrdup(name);
}
