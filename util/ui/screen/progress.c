// SPDX-License-Identifier: GPL-2.0
#include "util/ui/screen/progress.h"

#include "lib/clock.h"

#define REDRAW_INTERVAL (50 * NSEC_PER_MSEC)
#define MAX_BAR_WIDTH 60

struct progress {
	struct view view;
	struct run_watcher watcher;
	const struct session *session;
	struct run_progress done;
	u64 next_redraw;
	bool is_read;
};

static double progress__fraction(const struct progress *progress)
{
	u64 size = progress->session->reader->size;

	return size ? min((double)progress->done.nr_bytes / (double)size, 1.0) : 0;
}

static void draw_progress(struct view *view)
{
	const struct progress *progress = container_of(view, struct progress, view);
	const struct session *session = progress->session;
	struct pen pen = screen__pen(view->screen, view->screen->canvas.rows / 2 - 1);
	int width = min(pen.width - 2, MAX_BAR_WIDTH), done = (int)(width * progress__fraction(progress));

	screen__draw_title(view->screen, "Reading %s", reader__name(session->reader));
	screen__draw_status(view->screen, "%s",
			    progress->is_read ? "" : "Esc: show what has been read · q: quit");

	pen.left = (pen.width - width) / 2;
	pen.width = width;
	if (session->reader->size)
		pen__printf(&pen, STYLE_HEADING, "%.0f%%  ", 100 * progress__fraction(progress));
	pen__printf(&pen, STYLE_NORMAL, "%" PRIu64 " samples%s", progress->done.nr_samples,
		    progress->is_read ? ", looking up their symbols" : "");
	if (!session->reader->size)
		return;
	pen.row++;
	pen.position = 0;
	pen__repeat(&pen, STYLE_WARM, "█", done);
	pen__repeat(&pen, STYLE_DIM, "░", width - done);
}

static void progress__log_stop(const struct progress *progress)
{
	const struct session *session = progress->session;
	char *part __free = session->reader->size ? xasprintf("%.0f%%", 100 * progress__fraction(progress)) :
						    xstrdup("part");

	log__warning(session->log, "reading was stopped: this shows only the first %s of %s", part,
		     reader__name(session->reader));
}

static struct error *progress__watch(struct run_watcher *watcher, struct run_progress done)
{
	struct progress *progress = container_of(watcher, struct progress, watcher);
	u64 now = clock__nsec(CLOCK_MONOTONIC_COARSE);
	int key;

	progress->done = done;
	if (now < progress->next_redraw)
		return NULL;
	progress->next_redraw = now + REDRAW_INTERVAL;
	key = view__poll_key(&progress->view);
	if (key == KEY_ESCAPE)
		watcher->has_enough = true;
	return key == 'q' || key == KEY_CLOSE ? &error__finished : NULL;
}

struct error *session__run_on_screen(struct session *session, struct tool *tool, struct screen *screen)
{
	struct progress progress = {
		.view = { screen, draw_progress },
		.watcher.watch = progress__watch,
		.session = session,
	};

	TRY(progress__watch(&progress.watcher, progress.done));
	TRY(session__run_watched(session, tool, &progress.watcher));
	progress.done = session__progress(session);
	if (progress.watcher.has_enough)
		progress__log_stop(&progress);
	progress.is_read = true;
	view__paint(&progress.view);
	return NULL;
}
