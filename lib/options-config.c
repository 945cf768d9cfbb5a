// SPDX-License-Identifier: GPL-2.0
/* Applying the configuration to a table of options. */
#include "lib/config.h"
#include "lib/options-rows.h"
#include "lib/text.h"

static struct error *option__parse_setting(const struct option *row, const char *value, void *field)
{
	bool is_on;

	if (row->arg != OPTION_ARG_NONE)
		return row->parse(field, value, false);
	if (!text__to_bool(value, &is_on))
		return error__new("'%s' is neither true nor false", value);
	return row->parse(field, NULL, !is_on);
}

/* After a bad value, the field is restored. The value is dropped, so that it is reported only once. */
static struct error *setting__apply(struct setting *setting, const struct option *row, void *field)
{
	void *earlier __free = xmemdup(field, row->plain_size);
	struct error *err = option__parse_setting(row, setting->value, field);

	if (err) {
		memcpy(field, earlier, row->plain_size);
		replace_string(&setting->value, NULL);
	}
	return setting__prefix_error(setting, err);
}

struct error *options__configure(const struct option *table, struct config *config, void *target)
{
	option_rows rows __cleanup(vec__exit) = {};

	if (!config->settings.nr)
		return NULL;
	option_rows__add_table(&rows, table, 0);
	vec__for_each(row, &rows) {
		struct setting *setting = row->key ? config__find(config, row->key) : NULL;
		const struct option *option = row->alias ? option_rows__find_long(&rows, row->alias) : row;

		if (!setting || !option || option->lacking)
			continue;
		setting->is_used = true;
		if (setting->value)
			TRY(config__skip(config,
					 setting__apply(setting, option, (char *)target + option->offset)));
	}
	return NULL;
}
