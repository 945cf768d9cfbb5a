/* SPDX-License-Identifier: GPL-2.0 */
/* The words that are offered to a shell in place of a half-typed one. builtin-complete.c has the format. */
#pragma once

#include "lib/options.h"

/* Set `word` and `rest`, and leave the others zero. */
struct completion {
	const char *word;
	const char *rest; /* the part of it that an offer replaces */
	struct outbuf request, offers;
};

void completion__exit(struct completion *completion);
void completion__print(struct completion *completion, struct outbuf *out);

/* Keeps the word up to the last of these separators as it is. */
void completion__pass(struct completion *completion, const char *separators);

/* Asks the shell for what it knows best. */
void completion__delegate(struct completion *completion, const char *what, int position);

/* These drop what does not fit the word. */
void completion__offer(struct completion *completion, const char *name, const char *description);
void completion__offer_words(struct completion *completion, const char *words);
void completion__offer_option(struct completion *completion, const struct option *row);
void completion__offer_features(struct completion *completion);

/* The values of an option of the named command or subcommand. */
void completion__offer_value(struct completion *completion, const char *command, const struct option *row);
