// SPDX-License-Identifier: GPL-2.0
#include "util/record/handoff.h"

#include <poll.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "lib/clock.h"
#include "lib/process.h"
#include "lib/text.h"

#define MAX_WAITING 1000
#define RECHECK_MS 1000

static void file_handoff__drop(struct file_handoff *handoff, size_t index, struct error *failure)
{
	struct finished_file *file = &handoff->queue.at[index];

	handoff->nr_failures += !!failure;
	log__error(handoff->log, LOG_LEVEL_ERROR,
		   error__prefix(failure, "--switch-output-command: %s", file->path));
	free(file->path);
	memmove(file, file + 1, (--handoff->queue.nr - index) * sizeof(*file));
}

void file_handoff__add(struct file_handoff *handoff, const char *path, time_t from)
{
	if (!handoff->command)
		return;
	if (handoff->queue.nr == MAX_WAITING)
		file_handoff__drop(handoff, 1,
				   error__new("it is passed over, since %d files wait", MAX_WAITING));
	vec__push(&handoff->queue, (struct finished_file){ xstrdup(path), from, max(time(NULL), from + 1) });
}

static struct error *file_handoff__start(struct file_handoff *handoff, const struct finished_file *file)
{
	char *from __free = xasprintf("PERF_FROM=%lld", (long long)file->from);
	char *until __free = xasprintf("PERF_UNTIL=%lld", (long long)file->until);
	const char *const argv[] = { "env", from,	until, "/bin/sh", "-c", handoff->command,
				     "sh",  file->path, NULL };

	if (access(file->path, F_OK))
		return error__hint(error__new("it was removed before its turn"),
				   "The command is slower than the files come.");
	return process__start(&(struct process_config){ .argv = argv, .mask = &handoff->signals->old_mask },
			      &handoff->pid);
}

void file_handoff__work(struct file_handoff *handoff)
{
	int status = 0;

	if (handoff->pid && !waitpid(handoff->pid, &status, WNOHANG))
		return;
	if (handoff->pid)
		file_handoff__drop(handoff, 0, process__failure(status));
	handoff->pid = 0;
	while (handoff->queue.nr && !handoff->pid) {
		struct error *failure = file_handoff__start(handoff, &handoff->queue.at[0]);

		if (failure)
			file_handoff__drop(handoff, 0, failure);
	}
}

struct error *file_handoff__finish(struct file_handoff *handoff)
{
	u64 grace_end = clock__now() + RECHECK_MS * NSEC_PER_MSEC;
	struct received_signal received;

	/* The signal that has ended the recording can come twice, as from timeout(1). */
	for (file_handoff__work(handoff); handoff->pid; file_handoff__work(handoff)) {
		poll(&(struct pollfd){ .fd = handoff->signals->fd, .events = POLLIN }, 1, RECHECK_MS);
		if (signals__next(handoff->signals, &received) && clock__now() > grace_end) {
			kill(-handoff->pid, SIGTERM);
			break;
		}
	}
	while (handoff->queue.nr)
		file_handoff__drop(handoff, 0, error__new("perf was interrupted"));
	vec__exit(&handoff->queue);
	if (!handoff->nr_failures)
		return NULL;
	return error__new("the command failed for %" PRIu64 " file%s", handoff->nr_failures,
			  text__plural(handoff->nr_failures));
}
