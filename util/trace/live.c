// SPDX-License-Identifier: GPL-2.0
#include "util/trace/live.h"

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "util/data/host-write.h"
#include "util/data/tracepoint.h"
#include "util/record/relay.h"

/* A record is printed two rounds after it is read, when none can come that is older. */
#define ROUND_MS 25

/* After this many rounds without a record, a terminal is shown the call that is blocking. */
#define QUIET_ROUNDS 8

/* An output that takes nothing for this long has stalled. */
#define STALL_MS 1000

/* Past this, the rings are left to overflow. */
#define MAX_BACKLOG (64 * MB)

/* This far ahead, one thread of ours weighs as much with the scheduler as nine that are traced. */
#define NICE_LEAD 10

/* One thread drains the rings into the relay, whose own thread feeds the tracer. */
struct follower {
	struct record_sink sink;
	struct capture *capture;
	struct ring_samples *ring_samples;
	struct relay relay;

	/* The relay's thread has these. */
	struct tracer *tracer;
	bool is_interactive;
	u32 nr_quiet_rounds;
};

struct error *capture__load_formats(struct capture *capture, struct tracepoints **formats)
{
	struct features features __cleanup(features__exit) = {};
	struct cursor blob;

	TRY(features__describe_tracepoints(&features, capture->evlist));
	blob = features__body(&features, FEATURE_TRACING_DATA);
	if (!cursor__left(&blob))
		return NULL;
	TRY(tracing_data__parse(blob, formats));
	evlist__attach_formats(capture->evlist, *formats);
	return NULL;
}

static struct error *follower__consume(struct relay *relay, const struct record *rec)
{
	struct follower *follower = container_of(relay, struct follower, relay);
	struct tracer *tracer = follower->tracer;
	struct error *err = session__feed(tracer->session, rec);

	if (likely(!err && rec->type != RECORD_FINISHED_ROUND)) {
		follower->nr_quiet_rounds = 0;
		return NULL;
	}
	if (++follower->nr_quiet_rounds == QUIET_ROUNDS && follower->is_interactive)
		tracer__announce(tracer);
	outbuf__drain(tracer->lines.out);
	return err ?: tracer->lines.out->write_errno ? &error__finished : NULL;
}

static bool is_asked_to_stop(void)
{
	sigset_t pending;

	sigpending(&pending);
	return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
	       sigismember(&pending, SIGHUP);
}

/* Rounds are ours to end, since they cover the BPF rings too. */
static struct error *follower__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct follower *follower = container_of(sink, struct follower, sink);
	struct record rec;

	for (size_t at = 0; at < size; at += rec.size) {
		rec = record__at((const u8 *)records + at);
		if (rec.type != RECORD_FINISHED_ROUND)
			memcpy(relay__append(&follower->relay, rec.size), rec.data, rec.size);
	}

	/* A signal lifts the limit: the capture must get to see it, and then has only its rings left. */
	while (!follower->capture->has_ended && !relay__wait(&follower->relay, MAX_BACKLOG, ROUND_MS) &&
	       !is_asked_to_stop())
		;
	return NULL;
}

static void follower__end_round(struct follower *follower)
{
	const struct perf_event_header end = { .type = RECORD_FINISHED_ROUND, .size = sizeof(end) };

	memcpy(relay__append(&follower->relay, sizeof(end)), &end, sizeof(end));
	relay__wait(&follower->relay, SIZE_MAX, 0);
}

static struct error *follower__drain(struct follower *follower)
{
	struct capture *capture = follower->capture;
	struct ring_samples *ring_samples = follower->ring_samples;

	TRY(capture__start(capture, &follower->sink));
	while (!capture->has_ended) {
		struct pollfd filled = bpf_rings__pollfd(&ring_samples->rings);

		TRY(capture__step(capture, &filled, 1, ROUND_MS));
		TRY(ring_samples__drain(ring_samples, &follower->sink));
		if (!ring_samples->is_held_up)
			follower__end_round(follower);
		TRY(relay__failure(&follower->relay));
	}

	/* In this order, no call comes from a task whose birth went unseen. */
	TRY(ring_samples__finish(ring_samples, &follower->sink));
	TRY(capture__stop(capture));

	/* The second lets go of the last records. */
	follower__end_round(follower);
	follower__end_round(follower);
	return NULL;
}

/* A signal lets the trace be finished, unless nobody reads it: a blocked write cannot be called back. */
static struct error *follower__finish(struct follower *follower)
{
	struct pollfd output = { .fd = follower->tracer->lines.out->fd, .events = POLLOUT };
	struct received_signal received = {};

	while (!relay__wait(&follower->relay, 0, ROUND_MS)) {
		signals__next(&follower->capture->signals, &received);
		if (received.number && !poll(&output, 1, STALL_MS))
			signals__pass_on_death(received.number);
	}
	return relay__failure(&follower->relay);
}

struct error *tracer__follow(struct tracer *tracer, struct capture *capture,
			     struct ring_samples *ring_samples)
{
	struct follower follower = {
		.sink.deliver = follower__deliver,
		.capture = capture,
		.ring_samples = ring_samples,
		.relay.consume = follower__consume,
		.tracer = tracer,
		.is_interactive = isatty(tracer->lines.out->fd),
	};
	struct error *err;

	/*
	 * With an equal share among many busy threads, the printer falls behind until events are lost. The
	 * command is already forked, and keeps its own priority. Without the right to do this, we go on as we
	 * are.
	 */
	setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) - NICE_LEAD);
	TRY(session__begin(tracer->session, &tracer->tool));
	TRY(relay__start(&follower.relay));
	err = follower__drain(&follower);
	err = error__first(err, follower__finish(&follower));
	relay__exit(&follower.relay);
	err = err ?: session__end(tracer->session);
	session__stop(tracer->session);
	return err == &error__finished ? NULL : err;
}
