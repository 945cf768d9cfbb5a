// SPDX-License-Identifier: GPL-2.0
#include "util/top/capture-thread.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "util/record/priority.h"

#define DRAIN_INTERVAL_MSEC 100
#define MAX_BACKLOG (256 * MB)

static struct error *capture_thread__follow(struct capture_thread *self)
{
	struct pollfd stop = { .fd = self->stop_fd, .events = POLLIN };

	TRY(priority__raise(self->capture->config->realtime_priority));
	while (!self->capture->has_ended && !stop.revents)
		TRY(capture__step(self->capture, &stop, 1, DRAIN_INTERVAL_MSEC));
	return capture__stop(self->capture);
}

static bool target_is_gone(const struct capture *capture)
{
	const struct target *target = &capture->config->target;

	return target__has_tasks(target) &&
	       (target__has_exited(target, &capture->scope) || rings__have_ended(&capture->rings));
}

/* The capture has the signals, and the user may still be looking at the profile. */
static void capture_thread__await_signal(struct capture_thread *self)
{
	struct signals *signals = &self->capture->signals;
	struct pollfd fds[] = { { .fd = self->stop_fd, .events = POLLIN },
				{ .fd = signals->fd, .events = POLLIN } };
	struct received_signal received;

	while (!fds[0].revents && !signals__next(signals, &received))
		poll(fds, ARRAY_SIZE(fds), -1);
}

static void capture_thread__run(void *context)
{
	struct capture_thread *self = context;

	self->failure = capture_thread__follow(self);
	backlog__post(&self->backlog);
	if (!self->failure && target_is_gone(self->capture)) {
		self->target_is_gone = true;
		capture_thread__await_signal(self);
	}
	self->is_over = true;
}

struct error *capture_thread__start(struct capture_thread *self, struct capture *capture)
{
	struct backlog_config backlog = capture__backlog_config(capture);
	struct error *err;

	self->capture = capture;
	backlog.drop_limit = MAX_BACKLOG;
	backlog__init(&self->backlog, &backlog);
	TRY(capture__start(capture, &self->backlog.sink));
	backlog__post(&self->backlog);

	self->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (self->stop_fd < 0)
		return error__from_errno(errno, "cannot make an eventfd");
	err = job__spawn(&self->job, capture_thread__run, self, NULL);
	if (err)
		close(self->stop_fd);
	return err;
}

void capture_thread__stop(struct capture_thread *self)
{
	if (!self->job.has_thread)
		return;
	eventfd_write(self->stop_fd, 1);
	job__wait(&self->job);
	close(self->stop_fd);
}

void capture_thread__exit(struct capture_thread *self)
{
	capture_thread__stop(self);
	backlog__exit(&self->backlog);
	error__delete(self->failure);
}
