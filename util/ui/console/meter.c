// SPDX-License-Identifier: GPL-2.0
#include "util/ui/console/meter.h"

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

void meter__init(struct meter *meter)
{
	*meter = (struct meter){ .lock = PTHREAD_MUTEX_INITIALIZER, .stopping = PTHREAD_COND_INITIALIZER };
}

bool meter__is_welcome(void)
{
	struct stat st;

	/* What reads a pipe, be it less or grep, has the terminal too. */
	return file__is_capable_terminal(STDERR_FILENO) && !fstat(STDOUT_FILENO, &st) &&
	       !S_ISFIFO(st.st_mode) && !S_ISSOCK(st.st_mode);
}

static void meter__draw_if_due(struct meter *meter)
{
	struct outbuf line __outbuf = {};
	u64 now = clock__now();

	if (meter->is_stopped || now < meter->due)
		return;
	meter->due = now + REDRAW_INTERVAL;
	if (file__is_others_terminal(STDERR_FILENO))
		return;

	outbuf__printf(&line, ERASE_LINE "perf: %s", meter->what);
	if (meter->total)
		outbuf__printf(&line, " %.0f%%",
			       100.0 * (double)min(meter->done, meter->total) / (double)meter->total);
	outbuf__printf(&line, " (%.1f s)", (double)(now - meter->start) / NSEC_PER_SEC);
	is_drawn = true;
	if (!is_dying)
		file__write_all(STDERR_FILENO, line.data, line.len);
}

static void erase_line(void)
{
	if (atomic_exchange(&is_drawn, false))
		file__write_all(STDERR_FILENO, ERASE_LINE, strlen(ERASE_LINE));
}

void meter__rescue(void)
{
	is_dying = true;
	erase_line();
}

/* It has a thread, since the longest steps are single calls that report nothing as they go. */
static void meter__paint(void *context)
{
	struct meter *meter = context;

	pthread_mutex_lock(&meter->lock);
	while (!meter->is_stopped) {
		struct timespec until = { (time_t)(meter->due / NSEC_PER_SEC),
					  (long)(meter->due % NSEC_PER_SEC) };

		pthread_cond_clockwait(&meter->stopping, &meter->lock, CLOCK_MONOTONIC, &until);
		meter__draw_if_due(meter);
	}
	pthread_mutex_unlock(&meter->lock);
}

void meter__update(struct meter *meter, const char *what, u64 done, u64 total)
{
	pthread_mutex_lock(&meter->lock);
	meter->what = what;
	meter->done = done;
	meter->total = total;
	if (!meter->start && !meter->is_stopped) {
		meter->start = clock__now();
		meter->due = meter->start + FIRST_DELAY;
		job__start(&meter->painter, meter__paint, meter);
	}
	/* On one CPU, the painter gets no thread. */
	meter__draw_if_due(meter);
	pthread_mutex_unlock(&meter->lock);
}

void meter__stop(struct meter *meter)
{
	pthread_mutex_lock(&meter->lock);
	erase_line();
	meter->is_stopped = true;
	pthread_cond_signal(&meter->stopping);
	pthread_mutex_unlock(&meter->lock);
	job__wait(&meter->painter);
}

void meter__interject(struct meter *meter, int fd, const char *text, size_t len)
{
	pthread_mutex_lock(&meter->lock);
	erase_line();
	file__write_all(fd, text, len);
	pthread_mutex_unlock(&meter->lock);
}
