// SPDX-License-Identifier: GPL-2.0
#include "util/trace/live.h"

#include <poll.h>
#include <unistd.h>

#include "lib/clock.h"
#include "util/data/host-write.h"
#include "util/data/tracepoint.h"
#include "util/trace/backlog.h"

/* A record is printed two rounds after it is read, when none can come that is older. */
#define ROUND_MS 25

/* After this many rounds without a record, a terminal is shown the call that is blocking. */
#define QUIET_ROUNDS 8

/* An output that takes nothing for this long has stalled. */
#define STALL_MS 1000

struct formatter {
	struct tracer *tracer;
	struct backlog backlog;
	bool is_interactive;
	u32 nr_quiet_rounds;
	struct error *err;
};

struct error *capture__load_formats(struct capture *capture, struct tep_handle **formats)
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

static struct error *formatter__feed(struct formatter *formatter, struct chunk *chunk)
{
	struct tracer *tracer = formatter->tracer;
	struct record rec;

	for (size_t at = 0; at < chunk->size; at += rec.size) {
		rec = record__at(chunk->data + at);
		rec.chunk = chunk;
		TRY(session__feed(tracer->session, &tracer->tool, &rec));
		formatter->nr_quiet_rounds =
			rec.type == RECORD_FINISHED_ROUND ? formatter->nr_quiet_rounds + 1 : 0;
	}
	if (formatter->is_interactive && formatter->nr_quiet_rounds == QUIET_ROUNDS)
		tracer__announce(tracer);
	return NULL;
}

static struct error *formatter__work(struct formatter *formatter)
{
	struct tracer *tracer = formatter->tracer;

	for (;;) {
		struct chunk *chunk __cleanup(chunk__putp) = backlog__take(&formatter->backlog, false);

		if (!chunk) {
			outbuf__drain(tracer->lines.out);
			if (tracer->lines.out->write_errno)
				return NULL;
			chunk = backlog__take(&formatter->backlog, true);
		}
		if (!chunk)
			return session__flush(tracer->session, &tracer->tool);
		TRY(formatter__feed(formatter, chunk));
	}
}

static void *formatter__run(void *context)
{
	struct formatter *formatter = context;

	formatter->err = formatter__work(formatter);
	backlog__close(&formatter->backlog);
	outbuf__drain(formatter->tracer->lines.out);
	return NULL;
}

static struct error *drain_into(struct backlog *backlog, struct capture *capture)
{
	const struct perf_event_header round = { .type = RECORD_FINISHED_ROUND, .size = sizeof(round) };

	TRY(capture__start(capture, &backlog->sink));
	while (!capture->has_ended && !backlog__is_closed(backlog)) {
		u64 nr_deliveries = backlog->nr_deliveries;

		TRY(capture__step(capture, NULL, 0, ROUND_MS));

		/* Empty rings end no round, but the records that are held back must still be let go. */
		if (backlog->nr_deliveries == nr_deliveries)
			TRY(backlog->sink.deliver(&backlog->sink, &round, sizeof(round)));
	}
	return capture__stop(capture);
}

/* A signal lets the trace be finished, unless nobody reads it: a blocked write cannot be called back. */
static void wait_for_formatter(pthread_t thread, int output_fd, struct signals *signals)
{
	struct received_signal received = {};

	for (;;) {
		u64 due = clock__nsec(CLOCK_REALTIME) + ROUND_MS * NSEC_PER_MSEC;

		if (!pthread_timedjoin_np(thread, NULL,
					  &(struct timespec){ due / NSEC_PER_SEC, due % NSEC_PER_SEC }))
			return;
		signals__next(signals, &received);
		if (received.number && !poll(&(struct pollfd){ output_fd, POLLOUT, 0 }, 1, STALL_MS))
			signals__pass_on_death(received.number);
	}
}

struct error *tracer__follow(struct tracer *tracer, struct capture *capture)
{
	struct formatter formatter = { .tracer = tracer, .is_interactive = isatty(tracer->lines.out->fd) };
	struct error *err;
	pthread_t thread;
	int errnum;

	backlog__init(&formatter.backlog);
	errnum = pthread_create(&thread, NULL, formatter__run, &formatter);
	if (errnum)
		return error__from_errno(errnum, "cannot start a thread");
	err = drain_into(&formatter.backlog, capture);
	backlog__close(&formatter.backlog);
	wait_for_formatter(thread, tracer->lines.out->fd, &capture->signals);
	backlog__exit(&formatter.backlog);
	return error__first(err, formatter.err == &error__finished ? NULL : formatter.err);
}
