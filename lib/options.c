// SPDX-License-Identifier: GPL-2.0
/* Matching a command line against a table of options. */
#include "lib/options.h"

#include "lib/options-rows.h"
#include "lib/suggest.h"
#include "lib/text.h"

/* What the field of a plain value held before the command line set it, which --no- brings back. */
struct earlier_value {
	const struct option *row;
	u64 bytes;
};

struct parser {
	const struct command_syntax *syntax;
	option_rows rows;
	char **next; /* the words still unread */
	void *target;
	struct outbuf *out;
	VEC(struct earlier_value) earlier_values;
};

static void parser__exit(struct parser *parser)
{
	vec__exit(&parser->rows);
	vec__exit(&parser->earlier_values);
}

static struct error *parser__show_usage(const struct parser *parser)
{
	option_rows__print_usage(&parser->rows, parser->syntax, parser->next, parser->out);
	return &error__finished;
}

/*
 * Handles the options that every command has, such as -h, unless the command defines one of that name.
 * Returns NULL for any other word.
 */
static struct error *parser__answer_query(const struct parser *parser, const char *typed)
{
	if (option_rows__find_long(&parser->rows, typed))
		return NULL;
	if (text__equals(typed, "help") || text__equals(typed, "help-all"))
		return parser__show_usage(parser);

	if (text__equals(typed, "list-opts"))
		option_rows__print_names(&parser->rows, parser->out);
	else if (text__equals(typed, "list-lacking"))
		option_rows__print_lacking(&parser->rows, parser->out);
	else if (text__equals(typed, "list-syntax"))
		option_rows__print_syntax(&parser->rows, parser->syntax, parser->out);
	else if (text__equals(typed, "list-cmds"))
		usage__print_subcommands(parser->syntax->usage, parser->out);
	else
		return NULL;
	return &error__finished;
}

static struct error *parser__point_to_help(const struct parser *parser, struct error *err)
{
	return err->hint ? err : error__hint(err, "'%s -h' lists the options.", parser->syntax->name);
}

/* The option as messages name it. */
static char *option_match__name(const struct option_match *match)
{
	const char *name = match->row->long_name;

	if (!name)
		return xasprintf("-%c", match->row->short_name);
	if (!match->negated && match->row->short_name)
		return xasprintf("-%c/--%s", match->row->short_name, name);
	if (match->negated && text__starts_with(name, "no-"))
		return xasprintf("--%s", name + 3);
	return xasprintf("--%s%s", match->negated ? "no-" : "", name);
}

static struct error *parser__store(struct parser *parser, const struct option_match *match, const char *arg)
{
	const struct option *row = match->row;
	void *field = (char *)parser->target + row->offset;

	if (row->plain_size && match->negated) {
		vec__for_each(earlier, &parser->earlier_values) {
			if (earlier->row == row) {
				memcpy(field, &earlier->bytes, row->plain_size);
				break;
			}
		}
		return NULL;
	}
	if (row->plain_size) {
		struct earlier_value *earlier = vec__add(&parser->earlier_values);

		earlier->row = row;
		memcpy(&earlier->bytes, field, row->plain_size);
	}
	return row->parse(field, arg, match->negated);
}

/* `arg` is what was attached to the option, or NULL. */
static struct error *parser__apply(struct parser *parser, const struct option_match *match, const char *arg)
{
	const struct option *row = match->row;
	enum option_arg wants = match->negated ? OPTION_ARG_NONE : row->arg;
	char *name __free = option_match__name(match);
	const char *next = *parser->next;
	struct error *err;

	if (row->lacking)
		return error__hint(error__usage("%s is not supported", name),
				   "Upstream's '%s' has this option; see 'perf help differences'.",
				   parser->syntax->name);
	if (arg && wants == OPTION_ARG_NONE)
		return error__usage("%s takes no value", name);

	if (!arg && next && (wants == OPTION_ARG_REQUIRED || (wants == OPTION_ARG_OPTIONAL && *next != '-')))
		arg = *parser->next++;
	if (!arg && wants == OPTION_ARG_REQUIRED)
		return error__usage("%s needs a value: <%s>", name, row->arg_name);

	err = error__prefix(parser__store(parser, match, arg), "%s", name);
	if (err && err != &error__finished)
		err->exit_status = EXIT_STATUS_USAGE;
	return err;
}

static struct error *parser__short_options(struct parser *parser, const char *word)
{
	for (const char *letter = word + 1; *letter; letter++) {
		struct option_match match = { .row = option_rows__find_short(&parser->rows, *letter) };

		if (!match.row && *letter == 'h')
			return parser__show_usage(parser);
		if (!match.row)
			return parser__point_to_help(parser, error__usage("unknown option '-%c'", *letter));
		if (match.row->arg != OPTION_ARG_NONE)
			return parser__apply(parser, &match, letter[1] ? letter + 1 : NULL);
		TRY(parser__apply(parser, &match, NULL));
	}
	return NULL;
}

/* Letters that are no valid short options may be a long option that was typed with one dash. */
static struct error *parser__suspect_one_dash(const struct parser *parser, const char *word,
					      struct error *err)
{
	char *name __free = xstrndup(word + 1, strcspn(word + 1, "="));

	return err && option_rows__find_long(&parser->rows, name) ?
		       error__hint(err, "Did you mean '-%s', with two dashes?", word) :
		       err;
}

static struct error *parser__unknown_option(const struct parser *parser, const char *typed)
{
	struct suggestion suggestion = { .typed = typed };

	vec__for_each(row, &parser->rows) {
		if (row->long_name && !row->lacking)
			suggestion__consider(&suggestion, row->long_name);
	}
	return parser__point_to_help(
		parser, suggestion__hint(&suggestion, "--", error__usage("unknown option '--%s'", typed)));
}

static struct error *parser__find_long(const struct parser *parser, const char *typed,
				       struct option_match *found)
{
	struct option_match other;

	option_rows__match(&parser->rows, typed, found, &other);
	if (other.row) {
		char *first __free = option_match__name(found);
		char *second __free = option_match__name(&other);

		return error__usage("'--%s' could be %s or %s", typed, first, second);
	}
	return found->row ? NULL : parser__unknown_option(parser, typed);
}

static struct error *parser__long_option(struct parser *parser, const char *word)
{
	const char *equals = strchrnul(word, '=');
	char *typed __free = xstrndup(word + 2, equals - word - 2);
	struct option_match match;

	TRY(parser__answer_query(parser, typed));
	TRY(parser__find_long(parser, typed, &match));
	return parser__apply(parser, &match, *equals ? equals + 1 : NULL);
}

struct error *options__parse(const struct command_syntax *syntax, struct args *args, void *target,
			     struct outbuf *out)
{
	struct parser parser __cleanup(parser__exit) = {
		.syntax = syntax,
		.next = args->argv,
		.target = target,
		.out = out,
	};
	bool options_ended = false;

	option_rows__add_table(&parser.rows, syntax->options, 0);
	args->argc = 0;
	while (*parser.next) {
		char *word = *parser.next++;

		if (options_ended || word[0] != '-' || !word[1]) {
			if (syntax->operands == OPERANDS_NONE)
				return parser__point_to_help(&parser,
							     error__usage("unexpected argument '%s'", word));
			args->argv[args->argc++] = word;
			options_ended |= syntax->operands == OPERANDS_COMMAND;
		} else if (word[1] != '-') {
			TRY(parser__suspect_one_dash(&parser, word, parser__short_options(&parser, word)));
		} else if (word[2]) {
			TRY(parser__long_option(&parser, word));
		} else {
			options_ended = true;
		}
	}
	args->argv[args->argc] = NULL;
	return NULL;
}
