// SPDX-License-Identifier: GPL-2.0
#include "util/ui/console.h"

#include "lib/escape.h"
#include "lib/file.h"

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

static void console__emit(struct log *log, enum log_level level __maybe_unused, const char *message,
			  const char *hint)
{
	struct console *console = container_of(log, struct console, log);
	struct outbuf text __outbuf = {};

	/* Where both go to one place, a message follows the output that came before it. */
	if (pthread_equal(pthread_self(), console->owner))
		outbuf__drain(&console->out);

	outbuf__puts(&text, PREFIX);
	outbuf__escaped(&text, message);
	outbuf__putc(&text, '\n');
	put_hint(&text, hint ?: "");
	file__write_all(STDERR_FILENO, text.data, text.len);
}

void console__init(struct console *console)
{
	*console = (struct console){ .log = { .emit = console__emit }, .owner = pthread_self() };
	outbuf__init_fd(&console->out, STDOUT_FILENO);
	console->out.has_colors = color_mode__applies(COLOR_MODE_AUTO, STDOUT_FILENO);
}

void console__exit(struct console *console)
{
	outbuf__exit(&console->out);
}
