// SPDX-License-Identifier: GPL-2.0
#include "util/top/drainer.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "lib/clock.h"
#include "util/data/sample.h"
#include "util/record/priority.h"

#define DRAIN_INTERVAL_MSEC 100
#define CHUNK_SIZE (256 * KB)
#define MAX_BACKLOG (256 * MB)

void drained__exit(struct drained *backlog)
{
	vec__for_each(batch, &backlog->batches)
		chunk__put(batch->chunk);
	vec__exit(&backlog->batches);
	error__delete(backlog->error);
}

/* The part of a record that a stack dump has room for and does not use. Often that is nearly all of it. */
struct slack {
	size_t dump_start, start, size;
};

static struct slack find_slack(const struct evlist *evlist, const struct record *rec)
{
	struct evsel *evsel = rec->type == PERF_RECORD_SAMPLE ? evlist__event_of(evlist, rec) : NULL;
	struct sample sample;
	size_t dump_start, kept;

	if (!evsel || !evsel__has_user_stack(evsel) || error__discard(sample__parse(&sample, rec, evsel)))
		return (struct slack){};

	/* One spare word still tells that the dump was not cut short. */
	kept = ALIGN_UP((size_t)sample.user_stack.size, sizeof(u64)) + sizeof(u64);
	if (kept >= sample.user_stack_room)
		return (struct slack){};
	dump_start = sample.user_stack.data - rec->data;
	return (struct slack){ dump_start, dump_start + kept, sample.user_stack_room - kept };
}

static void copy_without_slack(u8 *copy, const struct record *rec, struct slack slack)
{
	struct perf_event_header header = { rec->type, rec->misc, rec->size - slack.size };
	u64 room = slack.start - slack.dump_start;

	memcpy(copy, rec->data, slack.start);
	memcpy(copy + slack.start, rec->data + slack.start + slack.size, header.size - slack.start);
	memcpy(copy, &header, sizeof(header));
	if (slack.size)
		memcpy(copy + slack.dump_start - sizeof(room), &room, sizeof(room));
}

static void drainer__append(struct drainer *drainer, const struct record *rec)
{
	struct drained *backlog = &drainer->backlog;
	struct slack slack = find_slack(drainer->capture->evlist, rec);
	size_t size = rec->size - slack.size;

	if (rec->type == PERF_RECORD_SAMPLE && backlog->nr_bytes > MAX_BACKLOG) {
		backlog->nr_dropped++;
		return;
	}
	if (!drainer->chunk || drainer->used + size > CHUNK_SIZE) {
		chunk__put(drainer->chunk);
		drainer->chunk = chunk__new(CHUNK_SIZE);
		drainer->used = 0;
	}
	if (!backlog->batches.nr || vec__last(&backlog->batches).chunk != drainer->chunk)
		vec__push(&backlog->batches, (struct batch){ chunk__get(drainer->chunk), drainer->used });

	copy_without_slack(drainer->chunk->data + drainer->used, rec, slack);
	drainer->used += size;
	backlog->nr_bytes += size;
	vec__last(&backlog->batches).end = drainer->used;
}

static struct error *drainer__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct drainer *drainer = container_of(sink, struct drainer, sink);
	struct record rec;

	pthread_mutex_lock(&drainer->lock);
	for (size_t at = 0; at < size; at += rec.size) {
		rec = record__at((const u8 *)records + at);
		drainer__append(drainer, &rec);
		if (rec.type == RECORD_FINISHED_ROUND) {
			drainer->nr_rounds++;
			drainer->backlog.time = clock__now();
		}
	}
	pthread_mutex_unlock(&drainer->lock);
	return NULL;
}

/* The rings end no round while they are empty, and a quiet target's last samples would wait for one. */
static struct error *drainer__end_round(struct drainer *drainer)
{
	const struct perf_event_header marker = { .type = RECORD_FINISHED_ROUND, .size = sizeof(marker) };

	return drainer__deliver(&drainer->sink, &marker, sizeof(marker));
}

static struct error *drainer__follow(struct drainer *drainer)
{
	struct pollfd stop = { .fd = drainer->stop_fd, .events = POLLIN };

	while (!drainer->capture->has_ended && !stop.revents) {
		u64 nr_rounds = drainer->nr_rounds;

		TRY(capture__step(drainer->capture, &stop, 1, DRAIN_INTERVAL_MSEC));
		if (drainer->nr_rounds == nr_rounds)
			TRY(drainer__end_round(drainer));
	}
	return capture__stop(drainer->capture);
}

static bool target_is_gone(const struct capture *capture)
{
	const struct target *target = &capture->config->target;

	return target__has_tasks(target) &&
	       (target__has_exited(target, &capture->scope) || rings__have_ended(&capture->rings));
}

/* The capture has the signals, and the user may still be looking at the profile. */
static void drainer__await_signal(struct drainer *drainer)
{
	struct signals *signals = &drainer->capture->signals;
	struct pollfd fds[] = { { .fd = drainer->stop_fd, .events = POLLIN },
				{ .fd = signals->fd, .events = POLLIN } };
	struct received_signal received;

	while (!fds[0].revents && !signals__next(signals, &received))
		poll(fds, ARRAY_SIZE(fds), -1);
}

static void drainer__run(void *context)
{
	struct drainer *drainer = context;
	struct error *err = priority__raise(drainer->realtime_priority) ?: drainer__follow(drainer);

	if (!err && target_is_gone(drainer->capture)) {
		pthread_mutex_lock(&drainer->lock);
		drainer->backlog.target_is_gone = true;
		pthread_mutex_unlock(&drainer->lock);
		drainer__await_signal(drainer);
	}
	pthread_mutex_lock(&drainer->lock);
	drainer->backlog.is_over = true;
	drainer->backlog.error = err;
	pthread_mutex_unlock(&drainer->lock);
}

struct error *drainer__start(struct drainer *drainer, struct capture *capture, int realtime_priority)
{
	struct error *err;

	*drainer = (struct drainer){ .sink.deliver = drainer__deliver,
				     .capture = capture,
				     .realtime_priority = realtime_priority,
				     .lock = PTHREAD_MUTEX_INITIALIZER };
	TRY(capture__start(capture, &drainer->sink));

	drainer->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (drainer->stop_fd < 0)
		return error__from_errno(errno, "cannot make an eventfd");
	err = job__spawn(&drainer->job, drainer__run, drainer, NULL);
	if (err)
		close(drainer->stop_fd);
	return err;
}

void drainer__stop(struct drainer *drainer)
{
	if (!drainer->job.has_thread)
		return;
	eventfd_write(drainer->stop_fd, 1);
	job__wait(&drainer->job);
	close(drainer->stop_fd);
}

void drainer__exit(struct drainer *drainer)
{
	drainer__stop(drainer);
	drained__exit(&drainer->backlog);
	chunk__put(drainer->chunk);
}

struct drained drainer__take(struct drainer *drainer)
{
	struct drained taken = {};

	pthread_mutex_lock(&drainer->lock);
	swap(taken, drainer->backlog);
	pthread_mutex_unlock(&drainer->lock);
	return taken;
}
