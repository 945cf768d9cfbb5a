/* SPDX-License-Identifier: GPL-2.0 */
/* The modifiers (cycles:u) and terms (cycles/period=9/) that may follow an event's name. */
#pragma once

#include "util/event/evsel.h"

/* Whether the text is one or more modifier letters. */
bool modifiers__are_known(const char *letters);

/* Modifiers add up, so a group's may follow a member's own. */
struct error *evsel__apply_modifier(struct evsel *evsel, char letter) __must_check;

/* `value` is NULL for a term that was given none. */
struct error *evsel__apply_term(struct evsel *evsel, const char *name, const char *value) __must_check;
