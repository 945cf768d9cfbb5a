// SPDX-License-Identifier: GPL-2.0
/* perf config: list, get and set the keys of the configuration files. */
#include "builtin.h"
#include "lib/escape.h"
#include "lib/ini.h"
#include "lib/text.h"
#include "util/ui/config/files.h"
#include "util/ui/config/keys.h"

struct config_args {
	bool list, user, system;
};

#define OPTION_STRUCT struct config_args
static const struct option options[] = {
	OPT_BOOL('l', "list", list, "list all the settings (the default)"),
	OPT_BOOL(0, "user", user, "use only ~/.perfconfig"),
	OPT_BOOL(0, "system", system, "use only /etc/perfconfig"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf config",
	.usage = "[--user | --system] [<key>[=<value>]]...\n[--user | --system] --list",
	.options = options,
	.operands = OPERANDS_MIXED,
};

/* Fails for a bad value, and warns of a key that no command uses. */
static struct error *check_setting(const struct setting *setting, struct log *log)
{
	struct config alone __cleanup(config__exit) = {};

	config__set(&alone, setting->key, setting->value, setting->origin);
	TRY(commands__try_config(&alone));
	if (!alone.settings.at[0].is_used)
		log__error(log, LOG_LEVEL_WARNING, setting__explain_unused(setting));
	return NULL;
}

static void show_setting(struct invocation *run, const struct setting *setting)
{
	struct error *err;

	if (setting->value) {
		outbuf__escaped(run->out, setting->key);
		outbuf__putc(run->out, '=');
		outbuf__escaped(run->out, setting->value);
		outbuf__putc(run->out, '\n');
	}
	err = check_setting(setting, run->log);
	if (err)
		run->exit_status = EXIT_STATUS_FAILED;
	log__error(run->log, LOG_LEVEL_ERROR, err);
}

/* Sorts the operands into changes and questions, which have no value. */
static struct error *parse_operands(struct invocation *run, struct config *changes, struct config *questions)
{
	for (const char *word; (word = args__shift(&run->args));) {
		const char *equals = strchrnul(word, '=');
		char *key __free = xstrndup(word, equals - word);

		TRY(ini__check_key(key));
		config__set(*equals ? changes : questions, key, *equals ? equals + 1 : NULL, NULL);
	}
	return NULL;
}

static struct error *change(const struct config *changes, enum config_scope scope, struct log *log)
{
	vec__for_each(setting, &changes->settings)
		TRY(check_setting(setting, log));
	return changes->settings.nr ? config__save(changes, scope) : NULL;
}

struct error *cmd_config(struct invocation *run)
{
	struct config changes __cleanup(config__exit) = {};
	struct config questions __cleanup(config__exit) = {};
	struct config config __cleanup(config__exit) = {};
	struct config_args args = {};
	enum config_scope scope;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	if (args.user && args.system)
		return error__usage("--user and --system cannot be used together");
	if (args.list && run->args.argc)
		return error__usage("--list takes no keys");
	scope = args.user ? CONFIG_SCOPE_USER : args.system ? CONFIG_SCOPE_SYSTEM : CONFIG_SCOPE_USUAL;

	TRY(parse_operands(run, &changes, &questions));
	TRY(change(&changes, scope, run->log));
	if (changes.settings.nr && !questions.settings.nr)
		return NULL;

	config__load(&config, scope, run->log);
	if (config.nr_skipped)
		run->exit_status = EXIT_STATUS_FAILED;
	vec__for_each(asked, questions.settings.nr ? &questions.settings : &config.settings)
		show_setting(run, config__find(&config, asked->key) ?: asked);
	return NULL;
}
