// SPDX-License-Identifier: GPL-2.0
#include "util/ui/screen/progress.h"

#include "lib/clock.h"

#define REDRAW_INTERVAL (50 * NSEC_PER_MSEC)
#define MAX_BAR_WIDTH 60

struct progress {
	struct view view;
	const struct session *session;
	bool is_read;
};

static double progress__fraction(const struct progress *progress)
{
	const struct reader *reader = progress->session->reader;

	return reader->size ? min((double)reader__progress(reader) / (double)reader->size, 1.0) : 0;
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
	pen__printf(&pen, STYLE_NORMAL, "%" PRIu64 " samples%s",
		    session->stats.nr_by_type[PERF_RECORD_SAMPLE],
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

struct error *session__run_on_screen(struct session *session, struct tool *tool, struct screen *screen)
{
	struct progress progress = { .view = { screen, draw_progress }, .session = session };
	u64 next_redraw = 0;

	for (const struct record *rec; (rec = reader__next(session->reader));) {
		u64 now = clock__nsec(CLOCK_MONOTONIC_COARSE);
		int key;

		TRY(session__feed(session, tool, rec));
		if (now < next_redraw)
			continue;
		next_redraw = now + REDRAW_INTERVAL;
		key = view__poll_key(&progress.view);
		if (key == 'q' || key == KEY_CLOSE)
			return &error__finished;
		if (key == KEY_ESCAPE) {
			progress__log_stop(&progress);
			break;
		}
	}
	progress.is_read = true;
	view__paint(&progress.view);
	return session__flush(session, tool);
}
