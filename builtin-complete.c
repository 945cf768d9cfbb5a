// SPDX-License-Identifier: GPL-2.0
/*
 * perf --complete WORD...: what may stand in place of the last word, for the scripts in completion/.
 *
 * The first line says what the shell is to add: "nothing"; "files", "directories" or "users" with the length
 * of the part of the word that comes before them; or "command" with the index of the word that starts a
 * workload. Each further line is a whole word, a tab, and a description.
 */
#include "builtin.h"
#include "lib/options-rows.h"
#include "lib/text.h"
#include "util/ui/completion.h"
#include "util/ui/config/keys.h"

/* A subcommand may be cut to this many letters. */
#define MIN_PREFIX 3

/* How far the words before the cursor have led. */
struct position {
	const struct command *command; /* NULL among the global options */
	char *subcommand;	       /* or NULL */
	struct syntax_copy copy;
	string_vec subcommands;
	const struct option *awaiting; /* the option whose value comes next */
	bool options_ended;
};

static void position__exit(struct position *position)
{
	free(position->subcommand);
	syntax_copy__exit(&position->copy);
	string_vec__exit(&position->subcommands);
}

static void position__take_syntax(struct position *position, struct outbuf *answer)
{
	syntax_copy__exit(&position->copy);
	syntax_copy__parse(&position->copy, outbuf__str(answer));
	string_vec__exit(&position->subcommands);
	if (!position->subcommand)
		usage__subcommands(position->copy.syntax.usage, &position->subcommands);
}

static void position__descend(struct position *position)
{
	struct outbuf answer __outbuf = {};

	if (position->command)
		error__delete(command__ask(position->command, position->subcommand, "--list-syntax", NULL,
					   &answer));
	position__take_syntax(position, &answer);
}

static bool position__is_in(const struct position *position, const char *command)
{
	return position->command && text__equals(position->command->name, command);
}

static bool position__takes(const struct position *position, const char *operand)
{
	return strstr(position->copy.syntax.usage, operand);
}

/* The last option that a word names, or NULL. `value` gets what is attached to it, or NULL. */
static const struct option *position__find_option(const struct position *position, const char *word,
						  const char **value)
{
	const option_rows *rows = &position->copy.rows;
	const char *equals = strchrnul(word, '=');
	struct option_match found = {}, rival;
	char *typed __free = NULL;

	if (word[1] != '-') {
		while (*++word && (found.row = option_rows__find_short(rows, *word)) &&
		       found.row->arg == OPTION_ARG_NONE)
			continue;
		*value = *word && word[1] ? word + 1 : NULL;
		return found.row;
	}
	*value = *equals ? equals + 1 : NULL;
	typed = xstrndup(word + 2, equals - word - 2);
	option_rows__match(rows, typed, &found, &rival);
	return rival.row ? NULL : found.row;
}

/* Returns false if the word starts a workload. */
static bool position__pass_operand(struct position *position, const char *word)
{
	if (!position->command && position__takes(position, "<command>")) {
		if (error__discard(command__find(word, &position->command)))
			position->command = NULL;
		position__descend(position);
		return true;
	}
	vec__for_each(name, &position->subcommands) {
		if (!position->options_ended && strlen(word) >= MIN_PREFIX &&
		    text__starts_with(*name, word)) {
			position->subcommand = xstrdup(*name);
			position__descend(position);
			return true;
		}
	}
	return position->copy.syntax.operands != OPERANDS_COMMAND;
}

/* Whether the word is the value of the option before it. */
static bool position__awaits(const struct position *position, const char *word)
{
	return position->awaiting && (position->awaiting->arg == OPTION_ARG_REQUIRED || *word != '-');
}

static bool position__pass(struct position *position, const char *word)
{
	bool is_value = position__awaits(position, word);
	const struct option *row;
	const char *value;

	position->awaiting = NULL;
	if (is_value)
		return true;
	if (position->options_ended || *word != '-' || !word[1])
		return position__pass_operand(position, word);

	position->options_ended = text__equals(word, "--");
	row = position->options_ended ? NULL : position__find_option(position, word, &value);
	if (row && !value && (row->arg == OPTION_ARG_REQUIRED || row->arg == OPTION_ARG_OPTIONAL))
		position->awaiting = row;
	return true;
}

static void offer_commands(struct completion *completion)
{
	for (const struct command *command = commands; command->name; command++) {
		if (command->run)
			completion__offer(completion, command->name, command->summary);
	}
}

static void offer_events(struct completion *completion)
{
	struct outbuf names __outbuf = {};
	const struct command *list;

	if (!error__discard(command__find("list", &list)))
		error__delete(command__ask(list, NULL, "--raw-dump", NULL, &names));
	completion__offer_words(completion, outbuf__str(&names));
}

static void offer_keys(struct completion *completion)
{
	struct config keys __cleanup(config__exit) = {};

	config__add_known_keys(&keys);
	error__delete(commands__try_config(&keys));
	vec__for_each(setting, &keys.settings) {
		if (setting->is_used)
			completion__offer(completion, setting->key, "");
	}
}

static void offer_value(const struct position *position, const struct option *row,
			struct completion *completion)
{
	const char *command = position->subcommand ?: position->command ? position->command->name : "";

	if (text__equals(row->long_name, "event") || text__equals(row->long_name, "expr")) {
		completion__pass(completion, ",{!");
		offer_events(completion);
	}
	completion__offer_value(completion, command, row);
}

static void offer_operand(const struct position *position, int index, struct completion *completion)
{
	if (!position->options_ended) {
		vec__for_each(name, &position->subcommands)
			completion__offer(completion, *name, "");
	}
	if (position__is_in(position, "help"))
		completion__offer(completion, "differences", "Compare this perf with upstream's");
	if (position__takes(position, "<command>") &&
	    (!position->command || position__is_in(position, "help")))
		offer_commands(completion);
	else if (position__takes(position, "<command>"))
		completion__delegate(completion, "command", index);
	else if (position__takes(position, "<recording>"))
		completion__delegate(completion, "files", 0);
	else if (position__takes(position, "<key>"))
		offer_keys(completion);
	else if (position__takes(position, "<feature>") && position->subcommand)
		completion__offer_features(completion);
	else if (position__is_in(position, "list"))
		offer_events(completion);
}

static void offer(const struct position *position, int index, struct completion *completion)
{
	const char *word = completion->word, *value;
	const struct option *row;

	if (position__awaits(position, word)) {
		offer_value(position, position->awaiting, completion);
	} else if (*word != '-' || position->options_ended) {
		offer_operand(position, index, completion);
	} else if ((row = position__find_option(position, word, &value)) && value) {
		completion->rest = value;
		offer_value(position, row, completion);
	} else {
		vec__for_each(candidate, &position->copy.rows)
			completion__offer_option(completion, candidate);
	}
}

void commands__complete(const struct command_syntax *main_syntax, const struct args *words,
			struct outbuf *out)
{
	const char *word = words->argc ? words->argv[words->argc - 1] : "",
		   *query[] = { "--list-syntax", NULL };
	struct completion completion __cleanup(completion__exit) = { .word = word, .rest = word };
	struct position position __cleanup(position__exit) = {};
	struct outbuf answer __outbuf = {};
	int index = 0;

	error__delete(options__parse(main_syntax, &(struct args){ 1, (char **)query }, NULL, &answer));
	position__take_syntax(&position, &answer);

	while (index < words->argc - 1 && position__pass(&position, words->argv[index]))
		index++;
	if (index < words->argc - 1)
		completion__delegate(&completion, "command", index);
	else
		offer(&position, index, &completion);
	completion__print(&completion, out);
}
