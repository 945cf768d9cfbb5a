// SPDX-License-Identifier: GPL-2.0
#include "util/hist/event-choice.h"

#include <ctype.h>

#include "lib/text.h"

enum closeness { NO_MATCH, SOME_WORDS, LESS_MODIFIERS, WHOLE_NAME };

static enum closeness closeness_of(const char *whole, const char *part)
{
	size_t len = strlen(part);

	if (text__equals(whole, part))
		return WHOLE_NAME;
	if (text__starts_with(whole, part) && strchr(":/", whole[len]))
		return LESS_MODIFIERS;
	for (const char *at = whole; len && (at = strstr(at, part)); at++) {
		if ((at == whole || !isalnum((u8)at[-1])) && !isalnum((u8)at[len]))
			return SOME_WORDS;
	}
	return NO_MATCH;
}

struct error *evlist__choose(const struct evlist *evlist, const struct merge *merge, const char *name,
			     const struct evsel **chosen)
{
	struct outbuf names __outbuf = {};
	enum closeness best = NO_MATCH;
	bool is_tied = false;

	evlist__for_each(evsel, evlist) {
		const struct evsel *owner = evlist__at(evlist, merge__target(merge, evsel));
		enum closeness closeness = closeness_of(evsel->name, name);

		if (closeness > best) {
			best = closeness;
			*chosen = owner;
			is_tied = false;
		} else if (closeness == best && best != NO_MATCH && best != WHOLE_NAME) {
			is_tied |= owner != *chosen;
		}
		outbuf__printf(&names, "%s%s", names.len ? ", " : "", evsel->name);
	}
	if (best != NO_MATCH && !is_tied)
		return NULL;
	return error__hint(error__new("'%s' names %s event", name, is_tied ? "more than one" : "no"),
			   "The recording has: %s.", outbuf__str(&names));
}

bool evlist__singles_out(const struct evlist *evlist, const char *name)
{
	const struct evsel *chosen;

	return name && !error__discard(evlist__choose(evlist, &(struct merge){}, name, &chosen));
}
