// SPDX-License-Identifier: GPL-2.0
#include "util/top/live-waits.h"

#include "lib/clock.h"

#define CUT_INTERVAL (50 * NSEC_PER_MSEC)

static void live_waits__note(struct live_waits *waits, const u8 *records, size_t size)
{
	struct record rec;

	for (size_t at = 0; at < size; at += rec.size) {
		rec = record__at(records + at);
		if (rec.type != PERF_RECORD_SAMPLE)
			proc_sampler__note(&waits->sampler, waits->capture->evlist, &rec);
	}
}

static struct error *live_waits__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct live_waits *waits = container_of(sink, struct live_waits, sink);

	live_waits__note(waits, records, size);
	return waits->raw->sink.deliver(&waits->raw->sink, records, size);
}

static struct error *live_waits__deliver_span(struct record_sink *sink, const struct record_span *span)
{
	struct live_waits *waits = container_of(sink, struct live_waits, sink);

	live_waits__note(waits, span->chunk->data + span->begin, span->end - span->begin);
	return record_sink__deliver_span(&waits->raw->sink, *span);
}

struct error *live_waits__init(struct live_waits *waits, struct capture *capture, struct backlog *raw)
{
	struct evsel *off_cpu = evlist__off_cpu_event(capture->evlist);

	*waits = (struct live_waits){ .sink = { live_waits__deliver, live_waits__deliver_span },
				      .capture = capture,
				      .raw = raw };
	return off_cpu ? proc_sampler__init(&waits->sampler, off_cpu, capture->log) : NULL;
}

void live_waits__exit(struct live_waits *waits)
{
	proc_sampler__exit(&waits->sampler);
}

struct error *live_waits__start_capture(struct live_waits *waits, struct record_sink *sink)
{
	if (!waits->sampler.evsel)
		return capture__start(waits->capture, sink);
	TRY(capture__start(waits->capture, &waits->sink));
	return proc_sampler__sample_all(&waits->sampler, &waits->capture->scope.threads, &waits->sink);
}

struct error *live_waits__step(struct live_waits *waits, struct rewriter *rewriter)
{
	if (!waits->sampler.evsel)
		return NULL;
	TRY(proc_sampler__sample_blocked(&waits->sampler, &waits->sink));

	/* The rings must not go undrained, so a rewriter that is behind is left to catch up. */
	if (clock__now() < waits->next_cut || !backlog__wait(waits->raw, 0, CUT_INTERVAL / NSEC_PER_MSEC / 5))
		return NULL;
	waits->next_cut = clock__now() + CUT_INTERVAL;
	return rewriter__cut_waits(rewriter, true);
}
