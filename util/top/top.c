// SPDX-License-Identifier: GPL-2.0
#include "util/top/top.h"

#include "lib/clock.h"
#include "util/hist/decay.h"
#include "util/session/compact.h"

#define FIRST_REFRESH (500 * NSEC_PER_MSEC)

/* Fewer say too little about what is wrong with names and stacks. */
#define MIN_SAMPLES_TO_DIAGNOSE 200

/* Tables with fewer items than this are not worth compacting. */
#define MIN_SIZE_TO_COMPACT 4096

static bool is_in_kernel(u8 cpumode)
{
	return cpumode == PERF_RECORD_MISC_KERNEL || cpumode == PERF_RECORD_MISC_GUEST_KERNEL;
}

static struct error *top__take_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct top *top = container_of(tool, struct top, tool);

	if (!(is_in_kernel(resolved->sample->cpumode) ? top->config->hide_kernel : top->config->hide_user))
		return top->profile.tool.sample(&top->profile.tool, resolved);

	/* A hidden sample still switches the others on and off. */
	toggle__drops(&top->profile.toggle, resolved->sample->evsel);
	return NULL;
}

static struct error *top__feed(struct record_sink *sink, const struct record_span *span)
{
	struct top *top = container_of(sink, struct top, sink);
	struct record rec;

	for (struct record_span rest = *span; record_span__next(&rest, &rec);) {
		if (rec.type == PERF_RECORD_SAMPLE) {
			if (!top->takes_samples)
				continue;
			top->now.nr_samples++;
			top->now.nr_in_kernel += is_in_kernel(record__cpumode(&rec));
		}
		TRY(session__feed(top->session, &rec));
	}
	return NULL;
}

struct error *top__start(struct top *top, struct top_config *config, struct log *log)
{
	top->config = config;
	top->sink.deliver_span = top__feed;
	config->capture.is_shown_live = true;
	TRY(capture__open(&top->capture, &config->capture, log));
	TRY(capture_thread__init(&top->capture_thread, &top->capture, config->session.symbols.cache));
	TRY(session__new_live(&config->session, capture_thread__evlist(&top->capture_thread), log,
			      &top->session));
	TRY(profile__init(&top->profile, &config->hist, top->session->evlist, &top->session->frames,
			  top->session->machine));
	if (layout__find(&top->profile.layout, "socket"))
		return error__hint(error__usage("top cannot sort by socket"),
				   "Sort by cpu, or choose CPUs with -C.");
	top->tool = top->profile.tool;
	top->tool.sample = top__take_sample;
	top->tool.keeps_exited_names = true;
	TRY(session__begin(top->session, &top->tool));

	TRY(capture_thread__start(&top->capture_thread));
	top->now.time = top->last_refresh.time = top->capture.start_time;
	top->next_refresh = top->now.time + min(FIRST_REFRESH, config->delay);
	return NULL;
}

static struct error *top__catch_up(struct top *top, bool with_samples)
{
	struct capture_thread *thread = &top->capture_thread;
	bool is_over = thread->is_over, target_is_gone = thread->target_is_gone;

	top->is_over |= is_over;
	top->takes_samples = with_samples;
	TRY(backlog__consume(&thread->backlog, &top->sink));
	top->now.time = max(top->now.time, thread->backlog.consumed_until);
	if (target_is_gone && !top->target_is_gone) {
		top->target_is_gone = true;
		TRY(session__flush(top->session));
	}
	TRY(session__sync(top->session));
	return is_over ? take(thread->failure) : NULL;
}

static size_t top__size(const struct top *top)
{
	const struct frames *frames = &top->session->frames;

	return frames->frames.nr + frames__nr_stacks(frames) + top->profile.contexts.nr;
}

/* Compacting waits for the tables to grow by half, so that its cost is in proportion to the growth. */
static void top__compact_if_grown(struct top *top)
{
	bool forgets = !top->keeps_objects && machine__is_due_to_forget(top->session->machine);

	/* What is known of branches goes by frames and objects, which must then stay as they are. */
	if (top->profile.counts_branches || top->profile.keeps_branch_stats)
		return;
	if (!forgets && top__size(top) < max(top->size_when_compacted / 2 * 3, (size_t)MIN_SIZE_TO_COMPACT))
		return;
	profile__compact(&top->profile, top->session, forgets);
	top->size_when_compacted = top__size(top);
}

static void top__measure_rate(struct top *top)
{
	u64 nr_samples = top->now.nr_samples - top->last_refresh.nr_samples;

	if (top->now.time == top->last_refresh.time)
		return;
	top->rate = (double)nr_samples * NSEC_PER_SEC / (double)(top->now.time - top->last_refresh.time);
	top->kernel_percent = percent_of(top->now.nr_in_kernel - top->last_refresh.nr_in_kernel, nr_samples);
	top->last_refresh = top->now;
}

static void top__refresh(struct top *top)
{
	top__measure_rate(top);
	top->next_refresh = clock__now() + top->config->delay;
	top->nr_refreshes++;
	top->is_stale = true;

	if (!top->has_diagnosed && top->now.nr_samples >= MIN_SAMPLES_TO_DIAGNOSE) {
		top->has_diagnosed = true;
		session__tell_diagnosis(top->session);
	}
	top__compact_if_grown(top);
}

static void top__fade(struct top *top)
{
	profile__decay(&top->profile, top->config->zero ? DECAY_EVERYTHING : DECAY_USUAL, top->nr_refreshes);
	top->is_stale = false;

	/* However long the showing took, the keys get their turn before the next. */
	top->next_refresh = max(top->next_refresh, clock__now() + TOP_POLL_MSEC * NSEC_PER_MSEC);
}

bool top__advance(struct top *top)
{
	bool was_gone = top->target_is_gone;

	if (top->is_stale && !was_gone && !top->is_frozen)
		top__fade(top);

	top->error = error__first(top->error, top__catch_up(top, !top->is_frozen));
	top->is_over |= !!top->error;
	if (was_gone || top->is_over)
		return false;
	if (top->is_frozen)
		top->last_refresh = top->now;
	if (!top->target_is_gone && (top->is_frozen || clock__now() < top->next_refresh))
		return false;
	top__refresh(top);
	return true;
}

bool top__handle_key(struct top *top, int key)
{
	if (key == 'f')
		top->is_frozen ^= true;
	else if (key == 'z')
		top->config->zero ^= true;
	else if (key == 'K')
		top->config->hide_kernel ^= true;
	else if (key == 'U')
		top->config->hide_user ^= true;
	else
		return false;
	return true;
}

u64 top__nr_dropped(const struct top *top)
{
	return top->capture_thread.backlog.nr_dropped + top->capture_thread.raw.nr_dropped;
}

u64 top__nr_lost(const struct top *top)
{
	return session__nr_lost(top->session) + top__nr_dropped(top);
}

void evsel__print_rate(const struct evsel *evsel, struct outbuf *out)
{
	outbuf__printf(out, evsel->attr.freq ? "%" PRIu64 " Hz" : "every %" PRIu64,
		       (u64)evsel->attr.sample_period);
}

struct error *top__conclude(struct top *top)
{
	struct error *err = take(top->error);
	u64 nr_dropped;

	capture_thread__stop(&top->capture_thread);
	nr_dropped = top__nr_dropped(top);
	err = error__first(err, top__catch_up(top, false));
	err = error__first(err, session__end(top->session));
	if (nr_dropped)
		log__error(
			top->session->log, LOG_LEVEL_WARNING,
			error__hint(
				error__new(
					"%" PRIu64
					" samples were dropped: they came faster than they could be added up",
					nr_dropped),
				"Sample at a lower rate (-F), or with smaller stack dumps."));
	if (top->has_diagnosed)
		session__forget_diagnosis(top->session);
	return error__first(err, session__conclude(top->session));
}

void top__exit(struct top *top)
{
	capture_thread__stop(&top->capture_thread);
	session__stop(top->session);
	profile__exit(&top->profile);
	session__put(top->session);
	capture_thread__exit(&top->capture_thread);
	capture__exit(&top->capture);
	error__delete(top->error);
}
