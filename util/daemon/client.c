// SPDX-License-Identifier: GPL-2.0
#include "util/daemon/client.h"

#include <errno.h>
#include <sys/socket.h>

#include "lib/file.h"
#include "lib/outbuf.h"

#define MAX_ANSWER_SIZE (64 * MB)

static struct daemon_session cursor__session(struct cursor *in)
{
	struct daemon_session session = { .pid = (pid_t)cursor__u32(in) };

	session.start_time = cursor__u64(in);
	session.name = xstrdup(cursor__cstr(in));
	session.run = xstrdup(cursor__cstr(in));
	return session;
}

struct error *daemon_answer__parse(struct daemon_answer *answer, struct cursor in)
{
	struct daemon_session own __cleanup(daemon_session__exit) = cursor__session(&in);

	answer->pid = own.pid;
	answer->start_time = own.start_time;
	while (cursor__left(&in) && !in.overrun)
		vec__push(&answer->sessions, cursor__session(&in));
	return in.overrun ? error__new("the daemon's answer is cut short") : NULL;
}

struct error *daemon__ask(const char *base, enum daemon_request request, const char *session,
			  struct daemon_answer *answer)
{
	char *text __free = xasprintf("%c%s", request, session ?: "");
	struct outbuf bytes __outbuf = {};
	int server __close = -1;
	struct error *err = daemon_base__open_socket(base, false, &server);

	if (err && (err->errnum == ENOENT || err->errnum == ECONNREFUSED)) {
		error__delete(err);
		return error__hint(error__new("no perf daemon runs on the base %s", base),
				   "'perf daemon start' starts one.");
	}
	TRY(err);
	send(server, text, strlen(text), MSG_NOSIGNAL);
	shutdown(server, SHUT_WR);
	TRY(file__read_rest(server, "the daemon's answer", MAX_ANSWER_SIZE, &bytes));
	TRY(daemon_answer__parse(answer, cursor__over(outbuf__str(&bytes), bytes.len)));
	return session && !answer->sessions.nr ? error__new("there is no session '%s'", session) : NULL;
}

void daemon_answer__exit(struct daemon_answer *answer)
{
	vec__for_each(session, &answer->sessions)
		daemon_session__exit(session);
	vec__exit(&answer->sessions);
}
