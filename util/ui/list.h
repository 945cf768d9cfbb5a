/* SPDX-License-Identifier: GPL-2.0 */
/* The output of perf list. */
#pragma once

#include "util/event/catalog.h"

struct list_style {
	bool is_json, is_raw;
	bool has_descriptions, has_encodings;
};

/* Entries in the catalog's order. */
typedef VEC(const struct catalog_entry *) entry_selection;

/* As it is usually written. The caller frees it. */
char *catalog_entry__name(const struct catalog_entry *entry) __must_check;

void list__print(const entry_selection *entries, const struct list_style *style, struct outbuf *out);

/* The forms in which events without a name are written: raw, by each PMU's fields, and breakpoints. */
void list__print_forms(const struct pmus *pmus, struct outbuf *out);
