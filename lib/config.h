/* SPDX-License-Identifier: GPL-2.0 */
/* Settings from configuration files. In a key, letter case does not count, and - is the same as _. */
#pragma once

#include "lib/log.h"
#include "lib/vec.h"

struct setting {
	char *key;    /* "section.name" */
	char *value;  /* NULL in a setting that is only there to learn whether any command uses the key */
	char *origin; /* "file:line", or NULL */
	bool is_used;
};

/* A zeroed configuration is empty. Where a key is set several times, only the last setting is kept. */
struct config {
	VEC(struct setting) settings;
	struct log
		*log; /* is told of bad lines and values, which are then skipped; if NULL, they are errors */
	u32 nr_skipped;
};

void config__exit(struct config *config);

bool config_key__equals(const char *a, const char *b);

/* Copies its arguments. */
void config__set(struct config *config, const char *key, const char *value, const char *origin);

struct setting *config__find(const struct config *config, const char *key);

/* Puts the setting's origin and key before the message. Passes NULL through. */
struct error *setting__prefix_error(const struct setting *setting, struct error *err) __must_check;

/* Logs a bad setting that is not fatal, even under -q, and frees the error. Does nothing for NULL. */
void config__tell_skipped(struct log *log, struct error *fault);

/* If the configuration has a log, logs the fault and returns NULL. Otherwise it returns `fault`. */
struct error *config__skip(struct config *config, struct error *fault) __must_check;
