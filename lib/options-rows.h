/* SPDX-License-Identifier: GPL-2.0 */
/* A command's options as one flat list. For the option parser, and for completion. */
#pragma once

#include "lib/options.h"

typedef VEC(struct option) option_rows;

/* Adds a table and those that it includes. A name that an earlier row has is dropped. */
void option_rows__add_table(option_rows *rows, const struct option *table, size_t offset);

const struct option *option_rows__find_short(const option_rows *rows, char name);
const struct option *option_rows__find_long(const option_rows *rows, const char *name);

struct option_match {
	const struct option *row;
	bool negated;
};

/*
 * Finds the option that a long name stands for. The name may be shortened, or negated with "no-". If it is
 * ambiguous, `other` gets a second match.
 */
void option_rows__match(const option_rows *rows, const char *typed, struct option_match *found,
			struct option_match *other);

/* `topics` ends with NULL. If there are any, it prints only the options that they ask for. */
void option_rows__print_usage(const option_rows *rows, const struct command_syntax *syntax,
			      char *const *topics, struct outbuf *out);

/* The long names on one line, for shell completion. */
void option_rows__print_names(const option_rows *rows, struct outbuf *out);

/* One line for each option that is refused: its letter, its long name, or both. */
void option_rows__print_lacking(const option_rows *rows, struct outbuf *out);

/* What syntax_copy__parse() reads. */
void option_rows__print_syntax(const option_rows *rows, const struct command_syntax *syntax,
			       struct outbuf *out);

/* The words that a usage spells out, such as "record" in "[<options>] record <command>". */
void usage__subcommands(const char *usage, string_vec *names);
void usage__print_subcommands(const char *usage, struct outbuf *out);

/* A command's options, as parsed from its answer to --list-syntax. They can be matched, but not applied. */
struct syntax_copy {
	char *text; /* holds the strings */
	struct command_syntax syntax;
	option_rows rows;
};

/* Fills a zeroed copy. An empty text stands for a command that takes nothing. */
void syntax_copy__parse(struct syntax_copy *copy, const char *text);
void syntax_copy__exit(struct syntax_copy *copy);
