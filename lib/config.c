// SPDX-License-Identifier: GPL-2.0
#include "lib/config.h"

#include <ctype.h>

static void setting__exit(struct setting *setting)
{
	free(setting->key);
	free(setting->value);
	free(setting->origin);
}

void config__exit(struct config *config)
{
	vec__for_each(setting, &config->settings)
		setting__exit(setting);
	vec__exit(&config->settings);
}

static int fold(unsigned char c)
{
	return c == '_' ? '-' : tolower(c);
}

bool config_key__equals(const char *a, const char *b)
{
	while (*a && fold(*a) == fold(*b)) {
		a++;
		b++;
	}
	return !*a && !*b;
}

struct setting *config__find(const struct config *config, const char *key)
{
	vec__for_each(setting, &config->settings) {
		if (config_key__equals(setting->key, key))
			return setting;
	}
	return NULL;
}

void config__set(struct config *config, const char *key, const char *value, const char *origin)
{
	struct setting *setting = config__find(config, key) ?: vec__add(&config->settings);

	setting__exit(setting);
	*setting = (struct setting){ .key = xstrdup(key),
				     .value = value ? xstrdup(value) : NULL,
				     .origin = origin ? xstrdup(origin) : NULL };
}

struct error *setting__prefix_error(const struct setting *setting, struct error *err)
{
	if (err)
		err->exit_status = EXIT_STATUS_FAILED;
	err = error__prefix(err, "%s", setting->key);
	return setting->origin ? error__prefix(err, "%s", setting->origin) : err;
}

void config__tell_skipped(struct log *log, struct error *fault)
{
	if (fault)
		replace_string(&fault->message, xasprintf("%s (ignored)", fault->message));
	log__error(log, LOG_LEVEL_ERROR, fault);
}

struct error *config__skip(struct config *config, struct error *fault)
{
	if (!fault || !config->log)
		return fault;
	config__tell_skipped(config->log, fault);
	config->nr_skipped++;
	return NULL;
}
