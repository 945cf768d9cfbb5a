/* SPDX-License-Identifier: GPL-2.0 */
/* A command's options as one flat list. Private to the option parser. */
#pragma once

#include "lib/options.h"

typedef VEC(struct option) option_rows;

/* Adds a table and those that it includes. A name that an earlier row has is dropped. */
void option_rows__add_table(option_rows *rows, const struct option *table, size_t offset);

const struct option *option_rows__find_short(const option_rows *rows, char name);
const struct option *option_rows__find_long(const option_rows *rows, const char *name);

void option_rows__print_usage(const option_rows *rows, const struct command_syntax *syntax,
			      struct outbuf *out);

/* The long names on one line, for shell completion. */
void option_rows__print_names(const option_rows *rows, struct outbuf *out);

/* One line for each option that is refused: its letter, its long name, or both. */
void option_rows__print_lacking(const option_rows *rows, struct outbuf *out);
