/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which the browser narrows a table down. They last across rebuilds. They hide entries, but that
 * of stacks hides samples, and so takes effect only when the table is built. */
#pragma once

#include "util/hist/hists.h"

enum zoom_kind { ZOOM_TASK, ZOOM_OBJECT, ZOOM_KERNEL, ZOOM_SEARCH, ZOOM_STACKS };

struct zoom {
	enum zoom_kind kind;
	char *text; /* what the user is shown; an object's name, or the text to look for */
	u64 task;   /* the value of the task's key */
};

/* In the order in which they were made; at most one of each kind. */
typedef VEC(struct zoom) zoom_vec;

/* The zoom that keeps the entry. False if the sort keys do not tell entries apart that way. */
bool zoom__of_entry(struct zoom *zoom, enum zoom_kind kind, const struct hists *hists,
		    const struct hist_entry *entry);

/* What its kind is called: "thread", "object". */
const char *zoom__noun(const struct zoom *zoom, const struct profile *profile);

/* Takes over the zoom's text. */
void zooms__add(zoom_vec *zooms, struct zoom zoom);
struct zoom *zooms__find(const zoom_vec *zooms, enum zoom_kind kind);
bool zooms__remove(zoom_vec *zooms, enum zoom_kind kind);
void zooms__exit(zoom_vec *zooms);

bool zooms__keep(const zoom_vec *zooms, const struct hists *hists, const struct hist_entry *entry,
		 struct outbuf *scratch);
