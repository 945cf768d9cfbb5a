/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The browser: the screen of report and top, which shows a profile's tables, whose entries open into call
 * trees.
 *
 * It shows one table at a time (shown-table.h). A *zoom* narrows that to one thread, object or search
 * (zoom.h). The *outline* is the rows that can be scrolled through: the entries, and the branches that the
 * user has opened (outline.h). A row is known by a *key*, a hash of the names that lead to it, so the cursor
 * and the open branches survive when top rebuilds the table. draw.c paints the rows, and actions.c handles
 * the keyboard.
 *
 * The command that opens the browser is its *host*, and may add keys and a part of the title.
 */
#pragma once

#include "util/ui/browser/outline.h"
#include "util/ui/screen/list.h"
#include "util/ui/screen/popup.h"
#include "util/ui/table-events.h"

struct annotate_config;
struct browser;

/* What a command adds to the browser. */
struct browser_host {
	const struct reader *reader;	      /* for the header; NULL if the profile is live */
	const struct session_config *session; /* to read that recording again */
	const struct annotate_config *annotate;

	/* These may be NULL. */
	void (*print_state)(struct browser_host *host, struct outbuf *out); /* for the title */
	bool (*handle_key)(struct browser_host *host, struct browser *browser, int key);
	const struct key_help *help;
};

struct browser {
	struct view view;
	struct browser_host *host;
	struct profile *profile;
	event_span_vec tables;
	size_t table;
	enum tristate group;

	struct shown_table_config config;
	bool children; /* as chosen: a hierarchy does without */
	enum call_order order;
	bool hides_headings, is_verbose, is_annotating;

	struct shown_table shown;
	struct outline outline;
	struct list list;
	u64 generation; /* counts the changes to the table */

	/* The cursor's row and those that it is under, by key. With none, the cursor stays on the first row.
	 */
	u64_vec cursor_path;
};

/* Builds the first table. The arguments must outlive the browser, which may change the profile's order. */
void browser__init(struct browser *browser, struct screen *screen, struct browser_host *host,
		   struct profile *profile, const struct table_config *table, enum tristate group);
void browser__exit(struct browser *browser);

/* Shows another profile of the same events from now on. */
void browser__adopt(struct browser *browser, struct profile *profile);

/* Returns when the user quits. */
void browser__run(struct browser *browser);

/* Call when the profile has changed, or was made anew at the same address. A ticker may. */
void browser__rebuild(struct browser *browser);
