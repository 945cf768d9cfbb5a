/* SPDX-License-Identifier: GPL-2.0 */
/* Settings from configuration files. In a key, letter case does not count, and - is the same as _. */
#pragma once

#include "lib/error.h"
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
};

void config__exit(struct config *config);

bool config_key__equals(const char *a, const char *b);

/* Copies its arguments. */
void config__set(struct config *config, const char *key, const char *value, const char *place);

struct setting *config__find(const struct config *config, const char *key);

/* Puts the setting's place and key before the message. Passes NULL through. */
struct error *setting__blame(const struct setting *setting, struct error *err) __must_check;
