// SPDX-License-Identifier: GPL-2.0
#include "util/ui/console/progress-line.h"

#include <stdatomic.h>

#include "lib/clock.h"
#include "lib/compat.h"
#include "lib/file.h"
#include "lib/outbuf.h"

#define FIRST_DELAY (500 * NSEC_PER_MSEC)
#define REDRAW_INTERVAL (100 * NSEC_PER_MSEC)
#define ERASE_LINE "\r\033[K"

/* There is one terminal, and signal handlers must know what is on it. */
static atomic_bool is_drawn, is_dying;

void progress_line__init(struct progress_line *progress)
{
	*progress = (struct progress_line){ .lock = PTHREAD_MUTEX_INITIALIZER,
					    .stopping = PTHREAD_COND_INITIALIZER };
}

bool progress_line__is_visible(void)
{
	struct stat st;

	/* What reads our output from a pipe, such as less or grep, writes to the same terminal. */
	return file__is_capable_terminal(STDERR_FILENO) && !fstat(STDOUT_FILENO, &st) &&
	       !S_ISFIFO(st.st_mode) && !S_ISSOCK(st.st_mode);
}

static void progress_line__draw_if_due(struct progress_line *progress)
{
	struct outbuf line __outbuf = {};
	u64 now = clock__now();

	if (progress->is_stopped || now < progress->due)
		return;
	progress->due = now + REDRAW_INTERVAL;
	if (file__is_others_terminal(STDERR_FILENO))
		return;

	outbuf__printf(&line, ERASE_LINE "perf: %s", progress->what);
	if (progress->total)
		outbuf__printf(&line, " %.0f%%",
			       100.0 * (double)min(progress->done, progress->total) /
				       (double)progress->total);
	outbuf__printf(&line, " (%.1f s)", (double)(now - progress->start) / NSEC_PER_SEC);
	is_drawn = true;
	if (!is_dying)
		file__write_all(STDERR_FILENO, line.data, line.len);
}

static void erase_line(void)
{
	if (atomic_exchange(&is_drawn, false))
		file__write_all(STDERR_FILENO, ERASE_LINE, strlen(ERASE_LINE));
}

void progress_line__emergency_cleanup(void)
{
	is_dying = true;
	erase_line();
}

/* A thread redraws the line, since the longest steps are single calls that report no progress. */
static void progress_line__redraw_loop(void *context)
{
	struct progress_line *progress = context;

	pthread_mutex_lock(&progress->lock);
	while (!progress->is_stopped) {
		struct timespec until = { (time_t)(progress->due / NSEC_PER_SEC),
					  (long)(progress->due % NSEC_PER_SEC) };

		pthread_cond_clockwait(&progress->stopping, &progress->lock, CLOCK_MONOTONIC, &until);
		progress_line__draw_if_due(progress);
	}
	pthread_mutex_unlock(&progress->lock);
}

void progress_line__update(struct progress_line *progress, const char *what, u64 done, u64 total)
{
	pthread_mutex_lock(&progress->lock);
	progress->what = what;
	progress->done = done;
	progress->total = total;
	if (!progress->start && !progress->is_stopped) {
		progress->start = clock__now();
		progress->due = progress->start + FIRST_DELAY;
		job__start(&progress->redrawing, progress_line__redraw_loop, progress);
	}
	/* On one CPU that job gets no thread, so the line is drawn from here too. */
	progress_line__draw_if_due(progress);
	pthread_mutex_unlock(&progress->lock);
}

void progress_line__stop(struct progress_line *progress)
{
	pthread_mutex_lock(&progress->lock);
	erase_line();
	progress->is_stopped = true;
	pthread_cond_signal(&progress->stopping);
	pthread_mutex_unlock(&progress->lock);
	job__wait(&progress->redrawing);
}

void progress_line__write_message(struct progress_line *progress, int fd, const char *text, size_t len)
{
	pthread_mutex_lock(&progress->lock);
	erase_line();
	file__write_all(fd, text, len);
	pthread_mutex_unlock(&progress->lock);
}
