// SPDX-License-Identifier: GPL-2.0
#include "util/ui/config/aliases.h"

#include <strings.h>
#include <wordexp.h>

#define SECTION "alias."

static struct error *alias__split(struct setting *alias, string_vec *words)
{
	wordexp_t found;

	alias->is_used = true;
	if (wordexp(alias->value ?: "help", &found, WRDE_NOCMD))
		return setting__prefix_error(alias, error__hint(error__new("this is no plain command line"),
								"Put quotes around any of {}()<>|&;"));
	for (size_t i = 0; i < found.we_wordc; i++)
		vec__push(words, xstrdup(found.we_wordv[i]));
	wordfree(&found);
	return words->nr ? NULL : setting__prefix_error(alias, error__new("this names no command"));
}

struct error *aliases__check(struct config *config)
{
	vec__for_each(setting, &config->settings) {
		string_vec words __cleanup(string_vec__exit) = {};

		if (!strncasecmp(setting->key, SECTION, strlen(SECTION)))
			TRY(alias__split(setting, &words));
	}
	return NULL;
}

void alias_words__exit(struct alias_words *words)
{
	string_vec__exit(&words->owned);
	free(words->argv);
}

struct error *alias__expand(struct config *config, struct args *args, struct alias_words *expanded)
{
	string_vec *words = &expanded->owned;
	char *key __free = xasprintf(SECTION "%s", args->argv[0]);
	struct setting *alias = config__find(config, key);

	if (!alias)
		return NULL;
	TRY(alias__split(alias, words));
	for (int i = 1; i < args->argc; i++)
		vec__push(words, xstrdup(args->argv[i]));
	vec__push(words, NULL);
	expanded->argv = xmemdup(words->at, words->nr * sizeof(char *));
	*args = (struct args){ (int)words->nr - 1, expanded->argv };
	return NULL;
}
