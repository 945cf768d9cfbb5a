// SPDX-License-Identifier: GPL-2.0
#include "util/trace/live.h"

#include <poll.h>
#include <unistd.h>

#include "util/data/host-write.h"
#include "util/data/tracepoint.h"
#include "util/event/task-status.h"
#include "util/record/priority.h"

/* A record is printed two rounds after it is read, when none can come that is older. */
#define ROUND_MS 25

/* After this many rounds without a record, a terminal is shown the call that is blocking. */
#define QUIET_ROUNDS 8

/* An output that takes nothing for this long has stalled. */
#define STALL_MS 1000

/* Past this, the rings are left to overflow. */
#define MAX_BACKLOG (64 * MB)

/* The main thread runs the capture into the backlog, whose own thread feeds the tracer. */
struct live_trace {
	struct capture *capture;
	const struct live_steps *steps;
	struct backlog backlog;

	/* The backlog's thread has these. */
	struct record_sink printer;
	struct tracer *tracer;
	bool is_interactive;
	u32 nr_quiet_rounds;
};

const struct live_steps capture_steps = { capture__start, capture__step, capture__stop };

void selection__ignore_ancestors(struct selection *selection)
{
	for (pid_t pid = getppid(); pid > 1; pid = (pid_t)task__status_number(pid, "PPid"))
		vec__push(&selection->ignored_pids, pid);
}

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

static struct error *live_trace__feed(struct live_trace *live, const struct record *rec)
{
	struct tracer *tracer = live->tracer;
	struct error *err = session__feed(tracer->session, rec);

	if (likely(!err && rec->type != RECORD_FINISHED_ROUND)) {
		live->nr_quiet_rounds = 0;
		return NULL;
	}
	if (++live->nr_quiet_rounds == QUIET_ROUNDS && live->is_interactive)
		tracer__announce(tracer);
	if (!err)
		tracer__forget_unused(tracer);
	outbuf__drain(tracer->lines.out);
	return err ?: tracer->lines.out->write_errno ? &error__finished : NULL;
}

static struct error *live_trace__print(struct record_sink *sink, const struct record_span *span)
{
	struct record rec;

	for (struct record_span rest = *span; record_span__next(&rest, &rec);)
		TRY(live_trace__feed(container_of(sink, struct live_trace, printer), &rec));
	return NULL;
}

static bool is_asked_to_stop(void)
{
	sigset_t pending;

	sigpending(&pending);
	return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
	       sigismember(&pending, SIGHUP);
}

static struct error *live_trace__capture(struct live_trace *live)
{
	struct capture *capture = live->capture;

	TRY(live->steps->start(capture, &live->backlog.sink));
	while (!capture->has_ended) {
		/* A signal lifts the limit: the capture must get to see it, and then has only its rings left.
		 */
		while (!backlog__wait(&live->backlog, MAX_BACKLOG, ROUND_MS) && !is_asked_to_stop())
			;
		TRY(backlog__failure(&live->backlog));
		TRY(live->steps->step(capture, NULL, 0, ROUND_MS));
	}
	TRY(live->steps->stop(capture));

	/* The second lets go of the last records. */
	TRY(capture__end_round(capture));
	return capture__end_round(capture);
}

/* A signal lets the trace be finished, unless nobody reads it: a blocked write cannot be called back. */
static struct error *live_trace__finish(struct live_trace *live)
{
	struct pollfd output = { .fd = live->tracer->lines.out->fd, .events = POLLOUT };
	struct received_signal received = {};

	while (!backlog__wait(&live->backlog, 0, ROUND_MS)) {
		signals__next(&live->capture->signals, &received);
		if (received.number && !poll(&output, 1, STALL_MS))
			signals__pass_on_death(received.number);
	}
	return backlog__failure(&live->backlog);
}

struct error *tracer__follow(struct tracer *tracer, struct capture *capture, const struct live_steps *steps)
{
	struct live_trace live = {
		.capture = capture,
		.steps = steps,
		.printer.deliver_span = live_trace__print,
		.tracer = tracer,
		.is_interactive = isatty(tracer->lines.out->fd),
	};
	struct backlog_config backlog = capture__backlog_config(capture);
	struct error *err;

	priority__take_lead(); /* the command is already forked, and keeps its own */
	TRY(session__begin(tracer->session, &tracer->tool));
	backlog__init(&live.backlog, &backlog);
	err = backlog__start(&live.backlog, &live.printer) ?: live_trace__capture(&live);
	err = error__first(err, live_trace__finish(&live));
	backlog__exit(&live.backlog);
	err = err ?: session__end(tracer->session);
	session__stop(tracer->session);
	return err == &error__finished ? NULL : err;
}
