// SPDX-License-Identifier: GPL-2.0
#include "util/top/capture-thread.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "util/record/priority.h"

#define DRAIN_INTERVAL_MSEC 100
#define MAX_BACKLOG (256 * MB)

/* ---- Through the rewriter ---- */

static struct error *capture_thread__end_round(struct capture_thread *self)
{
	const struct perf_event_header marker = { .type = RECORD_FINISHED_ROUND, .size = sizeof(marker) };

	return self->backlog.sink.deliver(&self->backlog.sink, &marker, sizeof(marker));
}

/* Rounds end even while the rewriter has nothing, since they keep top's time and release its last records. */
static struct error *capture_thread__rewrite(struct record_sink *sink, const struct record_span *span)
{
	struct capture_thread *self = container_of(sink, struct capture_thread, raw_sink);

	TRY(record_sink__deliver_span(rewriter__sink(self->rewriter), *span));
	return backlog__has_more_than(&self->raw, span) ? NULL : capture_thread__end_round(self);
}

static struct error *capture_thread__flush(struct capture_thread *self)
{
	if (!self->rewriter)
		return NULL;
	TRY(backlog__shrink_to(&self->raw, 0));
	return rewriter__cut_waits(self->rewriter, false);
}

/* ---- The thread ---- */

static struct error *capture_thread__follow(struct capture_thread *self)
{
	struct pollfd stop = { .fd = self->stop_fd, .events = POLLIN };

	TRY(priority__raise(self->capture->config->realtime_priority));
	while (!self->capture->has_ended && !stop.revents) {
		int limit_ms = proc_sampler__timeout_ms(&self->waits.sampler, DRAIN_INTERVAL_MSEC);

		TRY(capture__step(self->capture, &stop, 1, rewriter__timeout_ms(self->rewriter, limit_ms)));
		TRY(live_waits__step(&self->waits, self->rewriter));
		if (self->capture->config->sampling.overwrite)
			TRY(capture__dump(self->capture));
	}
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
	self->failure = error__first(self->failure, capture_thread__flush(self));
	backlog__post(&self->backlog);
	if (!self->failure && target_is_gone(self->capture)) {
		self->target_is_gone = true;
		capture_thread__await_signal(self);
	}
	self->is_over = true;
}

struct error *capture_thread__init(struct capture_thread *self, struct capture *capture,
				   const struct build_id_cache *cache)
{
	struct backlog_config backlog = capture__backlog_config(capture);
	const struct rewriter_config rewriter = { .evlist = capture->evlist,
						  .backlog = &self->raw,
						  .next = &self->backlog.sink,
						  .log = capture->log,
						  .cache = cache };

	self->capture = capture;
	backlog.drop_limit = MAX_BACKLOG;
	TRY(live_waits__init(&self->waits, capture, &self->raw));
	if (rewriter__is_needed(capture->evlist)) {
		backlog__init(&self->raw, &backlog);
		TRY(rewriter__new(&rewriter, &self->rewriter));
	}
	backlog.evlist = capture_thread__evlist(self);
	backlog__init(&self->backlog, &backlog);
	self->raw_sink.deliver_span = capture_thread__rewrite;
	return self->rewriter ? backlog__start(&self->raw, &self->raw_sink) : NULL;
}

struct evlist *capture_thread__evlist(const struct capture_thread *self)
{
	return self->rewriter ? (struct evlist *)rewriter__evlist(self->rewriter) : self->capture->evlist;
}

struct error *capture_thread__start(struct capture_thread *self)
{
	struct backlog *first = self->rewriter ? &self->raw : &self->backlog;
	struct error *err;

	TRY(live_waits__start_capture(&self->waits, &first->sink));
	backlog__post(first);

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
	backlog__stop(&self->raw);
	rewriter__delete(self->rewriter);
	live_waits__exit(&self->waits);
	backlog__exit(&self->raw);
	backlog__exit(&self->backlog);
	error__delete(self->failure);
}
