/* SPDX-License-Identifier: GPL-2.0 */
/* Settings from configuration files. In a key, letter case does not count, and - is the same as _. */
#pragma once

#include "lib/log.h"
#include "lib/vec.h"

struct setting {
	char *key;   /* "section.name" */
	char *value; /* NULL asks only whether the key is used */
	char *place; /* "file:line", or NULL */
	bool is_used;
};

/* A zeroed one is empty. It has one setting for each key: the last. */
struct config {
	VEC(struct setting) settings;
	struct log
		*log; /* is told of bad lines and values, which are then skipped; if NULL, they are errors */
	u32 nr_skipped;
};

void config__exit(struct config *config);

bool config_key__equals(const char *a, const char *b);

/* Copies its arguments. */
void config__set(struct config *config, const char *key, const char *value, const char *place);

struct setting *config__find(const struct config *config, const char *key);

/* Puts the setting's place and key before the message. Passes NULL through. */
struct error *setting__blame(const struct setting *setting, struct error *err) __must_check;

/* Names a fault that does not stop the command, even under -q, and frees it. Does nothing for NULL. */
void config__tell_skipped(struct log *log, struct error *fault);

/* With a log, does that and returns NULL. Otherwise it returns `fault`. */
struct error *config__skip(struct config *config, struct error *fault) __must_check;
