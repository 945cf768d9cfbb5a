// SPDX-License-Identifier: GPL-2.0
#include "util/ui/console/console.h"

#include <errno.h>
#include <signal.h>

#include "lib/escape.h"
#include "lib/file.h"
#include "util/ui/console/pager.h"

#define PREFIX "perf: "

/* A message can quote names from a file, so it is escaped. Only a hint may have several lines. */
static void put_hint(struct outbuf *text, const char *hint)
{
	while (*hint) {
		size_t len = strcspn(hint, "\n");

		outbuf__repeat(text, ' ', strlen(PREFIX));
		outbuf__escaped_bytes(text, hint, len);
		outbuf__putc(text, '\n');
		hint += len + (hint[len] == '\n');
	}
}

static int console__message_fd(const struct console *console, enum log_level level)
{
	if (level >= LOG_LEVEL_DEBUG && console->debug_fd >= 0)
		return console->debug_fd;
	/* Debug messages describe work in progress, so only a running pager holds them back. */
	return level >= LOG_LEVEL_DEBUG && !pager__is_running() ? STDERR_FILENO : pager__message_fd();
}

static void console__emit(struct log *log, enum log_level level, const char *message, const char *hint)
{
	struct console *console = container_of(log, struct console, log);
	struct outbuf text __outbuf = {};

	/* Where both streams go to one file, a message must follow the output that came before it. */
	if (pthread_equal(pthread_self(), console->owner))
		outbuf__drain(&console->out);

	outbuf__puts(&text, PREFIX);
	outbuf__escaped(&text, message);
	outbuf__putc(&text, '\n');
	put_hint(&text, hint ?: "");
	progress_line__write_message(&console->progress, console__message_fd(console, level), text.data,
				     text.len);
}

static void console__progress(struct log *log, const char *what, u64 done, u64 total)
{
	progress_line__update(&container_of(log, struct console, log)->progress, what, done, total);
}

static void console__before_write(struct outbuf *out)
{
	struct console *console = container_of(out, struct console, out);

	if (console->is_terminal) {
		progress_line__stop(&console->progress);
		pager__start();
	}
}

void console__init(struct console *console)
{
	*console = (struct console){ .log = { .emit = console__emit },
				     .owner = pthread_self(),
				     .debug_fd = -1,
				     .is_terminal = isatty(STDOUT_FILENO) };
	outbuf__init_fd(&console->out, STDOUT_FILENO);
	console->out.before_write = console__before_write;
	console__set_color_mode(console, COLOR_MODE_AUTO);
	progress_line__init(&console->progress);
}

void console__exit(struct console *console)
{
	outbuf__exit(&console->out);
	closep(&console->debug_fd);
}

void console__set_color_mode(struct console *console, enum color_mode mode)
{
	console->color_mode = mode;
	console->out.has_colors = color_mode__applies(mode, STDOUT_FILENO);
}

void console__emergency_cleanup(void)
{
	progress_line__emergency_cleanup();
	pager__emergency_cleanup();
}

static void on_fatal_signal(int number)
{
	if (pager__takes_signal(number))
		return;
	console__emergency_cleanup();
	signal(number, SIG_DFL);
	raise(number);
}

static void catch_fatal_signals(void)
{
	static const int numbers[] = { SIGINT, SIGQUIT, SIGTERM, SIGHUP };

	array__for_each(number, numbers) {
		struct sigaction old;

		if (!sigaction(*number, NULL, &old) && old.sa_handler == SIG_DFL)
			sigaction(*number, &(struct sigaction){ .sa_handler = on_fatal_signal }, NULL);
	}
}

void console__allow_progress(struct console *console)
{
	if (progress_line__is_visible()) {
		console->log.progress = console__progress;
		catch_fatal_signals();
	}
}

void console__page(struct console *console)
{
	if (console->pager && pager__prepare(console->pager))
		catch_fatal_signals();
}

int console__conclude(struct console *console, struct error *err, int status)
{
	err = error__first(err, outbuf__flush(&console->out));
	progress_line__stop(&console->progress);

	/*
	 * The reader has closed the pipe, as head does. That is no failure: unless SIGPIPE is ignored, it
	 * ends perf without a message too.
	 */
	if (err && err->errnum == EPIPE && file__has_no_reader(STDOUT_FILENO)) {
		error__delete(take(err));
		if (!pager__is_running())
			status = 128 + SIGPIPE;
	}
	err = error__first(err, pager__finish());
	if (err)
		status = err->exit_status;
	log__error(&console->log, LOG_LEVEL_ERROR, err);
	return status;
}
