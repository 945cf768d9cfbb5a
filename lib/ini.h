/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The text of a configuration file:
 *
 *	[section]		# or [section "subsection"]
 *		name = value	; a name alone means true
 *
 * A value may have parts in double quotes and backslash escapes, and a backslash continues its line.
 */
#pragma once

#include "lib/config.h"

/* Adds the settings of `text` to `config`. `path` names the file in their origins and in messages. */
struct error *ini__parse(const char *text, const char *path, struct config *config) __must_check;

/* Fails unless it has the form "section.name". */
struct error *ini__check_key(const char *key) __must_check;

/* Replaces `*text` with one in which a well-formed key has the value, and nothing else has changed. */
struct error *ini__set(char **text, const char *path, const char *key, const char *value) __must_check;
