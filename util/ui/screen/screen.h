/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The screen: what the browsers of report, annotate and top draw on.
 *
 * A screen takes over the terminal (terminal.h), and keeps a grid of characters, the canvas (canvas.h). Text
 * is drawn into a row of it with a pen (pen.h), which clips what does not fit. list.h adds rows that scroll,
 * and popup.h adds menus and messages.
 *
 * A view is one page of a browser. It has a function that draws all of it afresh, which is called before each
 * key is read:
 *
 *	struct screen screen __cleanup(screen__exit);
 *
 *	screen__init(&screen, run->log, run->palette);	// and give &screen.log to whatever logs
 *	TRY(screen__start(&screen));
 *	thing.view = (struct view){ &screen, draw_thing };
 *	while ((key = view__next_key(&thing.view)) != 'q' && key != KEY_CLOSE)
 *		...
 *
 * The first row is for the title and the last for the status. A view need not handle resizing or Ctrl-Z.
 */
#pragma once

#include <pthread.h>

#include "lib/log.h"
#include "lib/vec.h"
#include "util/ui/screen/keys.h"
#include "util/ui/screen/pen.h"

struct screen_note {
	enum log_level level;
	char *message, *hint;
};

/* Work that goes on while any view waits for a key. */
struct ticker {
	/* Returns true to give the view KEY_REFRESH. */
	bool (*tick)(struct ticker *ticker);
	int interval_msec;
};

struct screen {
	struct canvas canvas;
	bool is_started;
	bool is_closing;       /* set it to leave every view */
	struct ticker *ticker; /* or NULL */
	char *flash;

	/*
	 * While the screen is up, messages are kept and the status line counts them. They are printed when it
	 * ends.
	 */
	struct log log;
	struct log *console;
	pthread_mutex_t lock;
	VEC(struct screen_note) notes;
	size_t nr_read_notes;
};

struct view {
	struct screen *screen;
	void (*draw)(struct view *view);
};

/* Takes the console's verbosity as it is now. The palette is borrowed, and may be NULL. */
void screen__init(struct screen *screen, struct log *console, const struct palette *palette);
void screen__exit(struct screen *screen);

/* Decides between --stdio and --tui. With neither, the screen is used where it is available. */
struct error *screen__choose(bool wants_text, bool wants_screen, bool *uses_screen) __must_check;

struct error *screen__start(struct screen *screen) __must_check;
void screen__stop(struct screen *screen);

void view__paint(struct view *view);

/* Draws the view, and waits. */
int view__next_key(struct view *view);

/* Draws the view, and takes a key only if one is waiting; or else KEY_NONE. */
int view__poll_key(struct view *view);

/* For a whole row. */
static inline struct pen screen__pen(const struct screen *screen, int row)
{
	return (struct pen){ .canvas = &screen->canvas, .row = row, .width = screen->canvas.columns };
}

void screen__draw_title(const struct screen *screen, const char *format, ...) __printf(2, 3);

/* While there is a remark from screen__flash(), that is shown and not this text. */
void screen__draw_status(struct screen *screen, const char *format, ...) __printf(2, 3);

/* Shows a remark in the status line until the next key. */
void screen__flash(struct screen *screen, const char *format, ...) __printf(2, 3);

/* Writes the kept messages to `out`. They then count as read. */
void screen__read_notes(struct screen *screen, struct outbuf *out);
