/* SPDX-License-Identifier: GPL-2.0 */
/* The keys that a configuration may have, and what to say of one that nothing uses. */
#pragma once

#include "lib/config.h"
#include "lib/log.h"

/* Adds each of upstream's keys without a value, to learn which of them are used. */
void config__add_known_keys(struct config *config);

/* Why an unused setting has no effect, with the key that was probably meant. */
struct error *setting__explain_unused(const struct setting *setting) __must_check;

/* After a command has run: warns of what it did not use in its own section, and of mistyped keys. */
void config__warn_of_unused(const struct config *config, const char *section, struct log *log);
