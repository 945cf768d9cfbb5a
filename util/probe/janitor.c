// SPDX-License-Identifier: GPL-2.0
#include "util/probe/janitor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "lib/cursor.h"
#include "lib/file.h"
#include "lib/outbuf.h"
#include "util/event/system.h"

/* A killed perf's events are closed some time after its connection, and keep their probes busy until then. */
#define RETRY_USEC 20000
#define MAX_RETRIES 500

int tracefs_file__write(const char *path, const char *text, bool replaces)
{
	int fd __close = open(path, O_WRONLY | O_CLOEXEC | (replaces ? O_TRUNC : O_APPEND));

	return fd < 0 ? errno : file__write_all(fd, text, strlen(text));
}

static void undo(const char *step)
{
	const char *path = step + 1, *text = strchr(path, 0) + 1;

	for (int i = 0; i < MAX_RETRIES; i++) {
		int errnum = *step != UNDO_RMDIR ? tracefs_file__write(path, text, *step == UNDO_REPLACE) :
			     rmdir(path)	 ? errno :
						   0;

		if (errnum != EBUSY)
			break;
		usleep(RETRY_USEC);
	}
}

/*
 * It leaves perf's process group, name and descriptors, so that nothing meant for perf reaches or waits for
 * it.
 */
static __noreturn void janitor__serve(int fd)
{
	VEC(const char *) steps = {};
	struct outbuf plan = {};
	u32_vec fds = {};
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, "tracefs-janitor");
	directory__list_numbers(&fds, "", "/proc/self/fd");
	vec__for_each(other, &fds) {
		if ((int)*other != fd)
			close((int)*other);
	}

	error__discard(file__read_rest(fd, "the plan", SIZE_MAX, &plan));
	for (struct cursor in = cursor__over(plan.data, plan.len); cursor__left(&in);) {
		const char *step = cursor__cstr(&in);

		cursor__cstr(&in);
		if (!in.overrun)
			vec__push(&steps, step);
	}
	while (steps.nr)
		undo(steps.at[--steps.nr]);
	_exit(0);
}

/* It is no child of ours, so that those who wait for any child do not find it. */
static struct error *janitor__start(struct janitor *janitor)
{
	int ends[2], status = 1;
	pid_t middle;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error__from_errno(errno, "cannot make a socket");
	middle = fork();
	if (!middle) {
		pid_t pid = fork();

		if (!pid)
			janitor__serve(ends[1]);
		_exit(pid < 0);
	}
	close(ends[1]);
	*janitor = (struct janitor){ .is_running = true, .fd = ends[0] };
	if (middle < 0 || (waitpid(middle, &status, 0) == middle && status))
		return error__new("cannot start the process that cleans up tracefs");
	return NULL;
}

struct error *janitor__plan(struct janitor *janitor, enum undo_step step, const char *path, const char *text)
{
	struct outbuf message __outbuf = {};

	if (!janitor->is_running)
		TRY(janitor__start(janitor));
	outbuf__printf(&message, "%c%s%c%s%c", step, path, 0, text, 0);
	if (send(janitor->fd, message.data, message.len, MSG_NOSIGNAL) != (ssize_t)message.len)
		return error__from_errno(errno, "the process that cleans up tracefs has gone");
	return NULL;
}

void janitor__exit(struct janitor *janitor)
{
	char nothing;

	if (!janitor->is_running)
		return;
	shutdown(janitor->fd, SHUT_WR);
	while (read(janitor->fd, &nothing, 1) < 0 && errno == EINTR)
		;
	close(janitor->fd);
	janitor->is_running = false;
}
