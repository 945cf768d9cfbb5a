// SPDX-License-Identifier: GPL-2.0
#include "util/ui/console/meter.h"

#include "lib/clock.h"
#include "lib/file.h"
#include "lib/outbuf.h"

#define FIRST_DELAY (500 * NSEC_PER_MSEC)
#define REDRAW_INTERVAL (100 * NSEC_PER_MSEC)
#define ERASE_LINE "\r\033[K"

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

static void meter__draw(struct meter *meter, u64 elapsed)
{
	struct outbuf line __outbuf = {};

	if (file__is_others_terminal(STDERR_FILENO))
		return;
	outbuf__printf(&line, ERASE_LINE "perf: %s", meter->what);
	if (meter->total)
		outbuf__printf(&line, " %.0f%%",
			       100.0 * (double)min(meter->done, meter->total) / (double)meter->total);
	outbuf__printf(&line, " (%.1f s)", (double)elapsed / NSEC_PER_SEC);
	file__write_all(STDERR_FILENO, line.data, line.len);
	meter->is_drawn = true;
}

static void meter__erase(struct meter *meter)
{
	if (meter->is_drawn)
		file__write_all(STDERR_FILENO, ERASE_LINE, strlen(ERASE_LINE));
	meter->is_drawn = false;
}

/* It has a thread, since the longest steps are single calls that report nothing as they go. */
static void meter__paint(void *context)
{
	struct meter *meter = context;
	u64 start = clock__now(), due = start + FIRST_DELAY;

	pthread_mutex_lock(&meter->lock);
	while (!meter->is_stopped) {
		struct timespec until = { (time_t)(due / NSEC_PER_SEC), (long)(due % NSEC_PER_SEC) };

		if (pthread_cond_clockwait(&meter->stopping, &meter->lock, CLOCK_MONOTONIC, &until) &&
		    !meter->is_stopped) {
			meter__draw(meter, clock__now() - start);
			due = clock__now() + REDRAW_INTERVAL;
		}
	}
	pthread_mutex_unlock(&meter->lock);
}

void meter__update(struct meter *meter, const char *what, u64 done, u64 total)
{
	pthread_mutex_lock(&meter->lock);
	meter->what = what;
	meter->done = done;
	meter->total = total;
	if (!meter->is_started && !meter->is_stopped)
		job__start(&meter->painter, meter__paint, meter);
	meter->is_started = true;
	pthread_mutex_unlock(&meter->lock);
}

void meter__stop(struct meter *meter)
{
	pthread_mutex_lock(&meter->lock);
	meter__erase(meter);
	meter->is_stopped = true;
	pthread_cond_signal(&meter->stopping);
	pthread_mutex_unlock(&meter->lock);
	job__wait(&meter->painter);
}

void meter__interject(struct meter *meter, int fd, const char *text, size_t len)
{
	pthread_mutex_lock(&meter->lock);
	meter__erase(meter);
	file__write_all(fd, text, len);
	pthread_mutex_unlock(&meter->lock);
}
