/* SPDX-License-Identifier: GPL-2.0 */
/* The modifiers (cycles:u) and terms (cycles/period=9/) that may follow an event's name. */
#pragma once

#include "util/event/pmu.h"

/* Its values add up and may name a PMU, so it is applied with the event's lookup. */
#define CPU_TERM "cpu"

/* Whether the text is one or more modifier letters. */
bool modifiers__are_known(const char *letters);

/* Modifiers add up, so a group's may follow a member's own. */
struct error *evsel__apply_modifier(struct evsel *evsel, char letter) __must_check;

/* `value` is NULL for a term that was given none. The fields of the PMU, which may be NULL, are terms too. */
struct error *evsel__apply_term(struct evsel *evsel, const struct pmu *pmu, const char *name,
				const char *value) __must_check;
