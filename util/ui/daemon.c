// SPDX-License-Identifier: GPL-2.0
#include "util/ui/daemon.h"

#include "lib/clock.h"
#include "lib/escape.h"

struct listing_style {
	bool is_verbose;
	const char *separator;
	struct outbuf *out;
};

static void print_detail(const struct listing_style *style, const char *label, const char *folder,
			 const char *file)
{
	if (style->separator)
		outbuf__printf(style->out, "%s%s%s", style->separator, folder, file);
	else if (style->is_verbose)
		outbuf__printf(style->out, "\n  %-8s %s%s", label, folder, file);
}

static void print_uptime(const struct listing_style *style, u64 start_time)
{
	char *minutes __free = xasprintf("%" PRIu64, (clock__now() - start_time) / NSEC_PER_SEC / 60);

	print_detail(style, "up:", minutes, style->separator ? "" : " minutes");
	outbuf__putc(style->out, '\n');
}

static void print_session(const struct listing_style *style, const struct daemon_session *session,
			  const char *base)
{
	char *folder __free = daemon_session__folder(session, base), *run __free = escape__dup(session->run);
	const char *separator = style->separator;
	int pid = session->pid ?: -1;

	if (separator)
		outbuf__printf(style->out, "%d%s%s%s%s", pid, separator, session->name, separator, run);
	else
		outbuf__printf(style->out, "[%d:%s] perf record %s", pid, session->name, run);
	print_detail(style, "base:", folder, "");
	print_detail(style, "output:", folder, "/" SESSION_OUTPUT);
	print_detail(style, "control:", folder, "/" SESSION_CONTROL);
	print_detail(style, "ack:", folder, "/" SESSION_ACK);
	print_uptime(style, session->pid ? session->start_time : clock__now());
}

void daemon_answer__print(const struct daemon_answer *answer, const char *base, bool is_verbose,
			  const char *separator, struct outbuf *out)
{
	const struct listing_style style = { is_verbose, separator, out };

	if (separator)
		outbuf__printf(out, "%d%sdaemon%s%s", answer->pid, separator, separator, base);
	else
		outbuf__printf(out, "[%d:daemon] base: %s", answer->pid, base);
	print_detail(&style, "output:", base, "/" DAEMON_OUTPUT);
	print_detail(&style, "lock:", base, "/" DAEMON_LOCK);
	print_uptime(&style, answer->start_time);
	vec__for_each(session, &answer->sessions)
		print_session(&style, session, base);
}
