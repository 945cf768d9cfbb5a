// SPDX-License-Identifier: GPL-2.0
/* Finding a command and asking it about itself, and what a running command asks of its invocation. */
#include "builtin.h"

#include "lib/suggest.h"
#include "lib/text.h"
#include "util/ui/config/aliases.h"
#include "util/ui/config/preferences.h"
#include "util/ui/console/console.h"

#define MIN_SUBCOMMAND_PREFIX 3

struct error *command__find(const char *name, const struct command **found)
{
	struct suggestion suggestion = { .typed = name };
	struct error *err;

	for (const struct command *command = commands; command->name; command++) {
		if (text__equals(command->name, name)) {
			*found = command;
			if (command->run)
				return NULL;
			return error__hint(
				error__new("'perf %s' is not supported", name),
				"Upstream perf has this command; 'perf help differences' says what to use instead.");
		}
		if (command->run)
			suggestion__consider(&suggestion, command->name);
	}
	err = error__hint(error__new("'%s' is not a perf command", name), "'perf help' lists the commands.");
	return suggestion__hint(&suggestion, "", err);
}

static void drop_message(struct log *log __maybe_unused, enum log_level level __maybe_unused,
			 const char *message __maybe_unused, const char *hint __maybe_unused)
{
}

struct error *command__ask(const struct command *command, const char *subcommand, const char *option,
			   struct config *config, struct outbuf *answer)
{
	const char *words[] = { subcommand, option, NULL };
	struct log silence = { .emit = drop_message };
	struct invocation run = {
		.args = { 2, (char **)words }, .out = answer, .log = &silence, .config = config
	};
	struct error *err;

	if (!subcommand)
		args__shift(&run.args);
	err = command->run(&run);
	return err == &error__finished ? NULL : err;
}

struct error *commands__try_config(struct config *config)
{
	struct outbuf answers __outbuf = {};
	struct error *err = aliases__check(config);

	for (const struct command *command = commands; command->name; command++) {
		if (!command->run || command->ignores_config)
			continue;
		err = error__first(err, preferences__read(&(struct preferences){}, config, command->name));
		err = error__first(err, command__ask(command, NULL, "--list-opts", config, &answers));
	}
	return err;
}

struct error *invocation__configure(struct invocation *run, const struct command_syntax *syntax, void *target)
{
	return run->config ? options__configure(syntax->options, run->config, target) : NULL;
}

struct error *invocation__take_subcommand(struct invocation *run, const struct command_syntax *syntax,
					  const char *const *names, int *index)
{
	struct suggestion suggestion = { .typed = args__shift(&run->args) };

	if (!suggestion.typed)
		return error__hint(error__usage("'%s' needs a subcommand", syntax->name), "Usage: %s %s",
				   syntax->name, syntax->usage);
	for (*index = 0; names[*index]; ++*index) {
		if (subcommand__is_named(names[*index], suggestion.typed))
			return NULL;
		suggestion__consider(&suggestion, names[*index]);
	}
	return suggestion__hint(
		&suggestion, "",
		error__usage("'%s' is no subcommand of '%s'", suggestion.typed, syntax->name));
}

void invocation__prepend(struct invocation *run, word_vec *words)
{
	for (int i = 0; i <= run->args.argc; i++)
		vec__push(words, run->args.argv[i]);
	run->args = (struct args){ (int)words->nr - 1, (char **)words->at };
}

struct error *invocation__run_script(struct invocation *run, const char *input, bool force, bool dumps)
{
	word_vec words __cleanup(vec__exit) = {};

	if (input) {
		vec__push(&words, "-i");
		vec__push(&words, input);
	}
	if (force)
		vec__push(&words, "-f");
	if (dumps)
		vec__push(&words, "-D");
	invocation__prepend(run, &words);
	return cmd_script(run);
}

void invocation__page(struct invocation *run)
{
	if (run->console)
		console__page(run->console);
}

bool invocation__has_colors(const struct invocation *run, int fd)
{
	return run->console && color_mode__applies(run->console->color_mode, fd);
}

bool subcommand__is_named(const char *name, const char *word)
{
	return word && strlen(word) >= MIN_SUBCOMMAND_PREFIX && text__starts_with(name, word);
}
