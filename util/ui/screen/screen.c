// SPDX-License-Identifier: GPL-2.0
#include "util/ui/screen/screen.h"

#include "lib/escape.h"
#include "lib/text.h"
#include "util/ui/screen/terminal.h"

/* A program that runs for days must not collect messages without end. */
#define MAX_NOTES 1000

static void screen__emit(struct log *log, enum log_level level, const char *message, const char *hint)
{
	struct screen *screen = container_of(log, struct screen, log);

	pthread_mutex_lock(&screen->lock);
	if (!screen->is_started)
		screen->console->emit(screen->console, level, message, hint);
	else if (screen->notes.nr < MAX_NOTES)
		vec__push(&screen->notes,
			  (struct screen_note){ level, xstrdup(message), hint ? xstrdup(hint) : NULL });
	else
		replace_string(&vec__last(&screen->notes).message, xstrdup("further messages were left out"));
	pthread_mutex_unlock(&screen->lock);
}

void screen__init(struct screen *screen, struct log *console, const struct palette *palette)
{
	*screen = (struct screen){
		.canvas.palette = palette,
		.log = { .emit = screen__emit, .verbosity = console->verbosity },
		.console = console,
		.lock = PTHREAD_MUTEX_INITIALIZER,
	};
}

void screen__exit(struct screen *screen)
{
	screen__stop(screen);
	free(screen->flash);
}

static bool screen__is_available(void)
{
	struct canvas canvas;

	return !error__discard(canvas__probe(&canvas));
}

struct error *screen__choose(bool wants_text, bool wants_screen, bool *uses_screen)
{
	if (wants_text && wants_screen)
		return error__usage("--stdio and --tui cannot be used together");
	*uses_screen = wants_screen || (!wants_text && screen__is_available());
	return NULL;
}

struct error *screen__start(struct screen *screen)
{
	TRY(error__hint(error__prefix(canvas__probe(&screen->canvas), "cannot open the browser"),
			"--stdio prints text instead."));
	pthread_mutex_lock(&screen->lock);
	screen->is_started = true;
	pthread_mutex_unlock(&screen->lock);
	canvas__open(&screen->canvas);
	return NULL;
}

void screen__stop(struct screen *screen)
{
	if (!screen->is_started)
		return;
	canvas__close();

	pthread_mutex_lock(&screen->lock);
	screen->is_started = false;
	vec__for_each(note, &screen->notes) {
		screen->console->emit(screen->console, note->level, note->message, note->hint);
		free(note->message);
		free(note->hint);
	}
	vec__exit(&screen->notes);
	screen->nr_read_notes = 0;
	pthread_mutex_unlock(&screen->lock);
}

void screen__read_notes(struct screen *screen, struct outbuf *out)
{
	pthread_mutex_lock(&screen->lock);
	vec__for_each(note, &screen->notes) {
		outbuf__puts(out, note == screen->notes.at ? "" : "\n");
		outbuf__escaped(out, note->message);
		outbuf__printf(out, "\n%s%s", note->hint ?: "", note->hint ? "\n" : "");
	}
	screen->nr_read_notes = screen->notes.nr;
	pthread_mutex_unlock(&screen->lock);
}

void view__paint(struct view *view)
{
	canvas__clear();
	view->draw(view);
	canvas__show();
}

static int view__read_key(struct view *view, int timeout_msec)
{
	struct screen *screen = view->screen;
	int input = screen->is_closing ? TERMINAL_GONE : terminal__read(timeout_msec);

	if (input == TERMINAL_INTERRUPTED || input == TERMINAL_GONE) {
		screen->is_closing = true;
		return KEY_CLOSE;
	}
	if (input == TERMINAL_TIMEOUT)
		return KEY_NONE;
	if (input == TERMINAL_SUSPENDED) {
		canvas__suspend(&screen->canvas);
	} else if (input == TERMINAL_RESIZED || input == KEY_CONTROL('l')) {
		canvas__resize(&screen->canvas);
	} else {
		replace_string(&screen->flash, NULL);
		return key__complete(input);
	}
	view__paint(view);
	return KEY_NONE;
}

int view__poll_key(struct view *view)
{
	view__paint(view);
	return view__read_key(view, 0);
}

int view__next_key(struct view *view)
{
	struct ticker *ticker = view->screen->ticker;
	int key = KEY_NONE;

	view__paint(view);
	while (key == KEY_NONE) {
		if (ticker && ticker->tick(ticker))
			return KEY_REFRESH;
		key = view__read_key(view, ticker ? ticker->interval_msec : -1);
	}
	return key;
}

static void draw_bar(struct pen *pen, enum style style, const char *text)
{
	pen__text(pen, style, text);
	pen__fill(pen, style);
}

void screen__draw_title(const struct screen *screen, const char *format, ...)
{
	struct pen pen = screen__pen(screen, 0);
	char *text __free = FORMATTED(format);

	draw_bar(&pen, STYLE_BAR, text);
}

void screen__draw_status(struct screen *screen, const char *format, ...)
{
	struct pen pen = screen__pen(screen, screen->canvas.rows - 1);
	char *text __free = FORMATTED(format);
	size_t nr_unread;

	pthread_mutex_lock(&screen->lock);
	nr_unread = screen->notes.nr - screen->nr_read_notes;
	pthread_mutex_unlock(&screen->lock);

	if (screen->flash) {
		draw_bar(&pen, STYLE_SELECTED, screen->flash);
		return;
	}
	if (nr_unread) {
		pen__printf(&pen, STYLE_WARNING, " l: %zu message%s ", nr_unread, text__plural(nr_unread));
		pen__text(&pen, STYLE_BAR, " ");
	}
	draw_bar(&pen, STYLE_BAR, text);
}

void screen__flash(struct screen *screen, const char *format, ...)
{
	replace_string(&screen->flash, FORMATTED(format));
}
