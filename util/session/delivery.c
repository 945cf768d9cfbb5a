// SPDX-License-Identifier: GPL-2.0
/* The way of a record through a session: counted, queued, and in its turn applied and delivered. */
#include "util/session/state.h"

#define RECORDS_PER_PROGRESS 256

/* What some recorders put for a record that has no time. */
#define NO_TIME UINT64_MAX

static void session__count_lost(struct session *session, const struct record *rec, const struct sample *id)
{
	struct lost_record lost;
	struct error *err = lost_record__parse(&lost, rec);

	if (err)
		session__skip_damaged(session, err);
	else if (rec->type == PERF_RECORD_LOST)
		session->stats.nr_lost += lost.nr;
	else if (!(rec->misc & MISC_LOST_TO_FILTER))
		session__event_stats(session, id->evsel)->nr_lost += lost.nr;
}

static struct error *session__deliver_other(struct session *session, struct tool *tool,
					    const struct record *rec, const struct sample *id)
{
	struct error *damage = machine__apply(session->machine, rec, id ? id->time : 0);

	if (damage) {
		session__skip_damaged(session, damage);
		return NULL;
	}
	if (rec->type == PERF_RECORD_LOST || rec->type == PERF_RECORD_LOST_SAMPLES)
		session__count_lost(session, rec, id);
	if (rec->type == KERNEL_RECORD_CALLCHAIN_DEFERRED)
		TRY(session__complete_deferred(session, tool, rec, id->tid));
	return tool->record ? tool->record(tool, rec, id) : NULL;
}

static struct error *session__deliver(struct session *session, struct tool *tool, const struct record *rec)
{
	struct evsel *evsel = evlist__event_of(session->evlist, rec);
	struct error *damage;
	struct sample sample;

	if (unlikely(!evsel)) {
		session->stats.nr_unknown_ids++;
		return NULL;
	}
	damage = sample__parse(&sample, rec, evsel);
	if (unlikely(damage)) {
		session__skip_damaged(session, damage);
		return NULL;
	}
	if (unlikely(session->state->traces.decoder))
		TRY(auxtrace__advance(session->state->traces.decoder, rec, &sample));
	if (rec->type == PERF_RECORD_SAMPLE)
		return session__deliver_sample(session, tool, rec, &sample);
	return session__deliver_other(session, tool, rec, &sample);
}

static struct error *session__release(struct session *session, struct tool *tool, u64 limit)
{
	struct order *order = &session->state->order;
	struct record rec;

	order__begin_release(order, limit);
	while (order__pop(order, &rec))
		TRY(session__deliver(session, tool, &rec));
	session->stats.nr_late = order->nr_late;
	return NULL;
}

/* Where only samples have times, ordering them would move them behind later forks and mappings. */
static u64 session__ordering_time(const struct session *session, const struct record *rec)
{
	const struct evsel *evsel = evlist__event_of(session->evlist, rec);
	u64 time = evsel && evsel->attr.sample_id_all ? record__time(rec, evsel) : 0;

	return time == NO_TIME ? 0 : time;
}

static bool session__count(struct session *session, const struct record *rec)
{
	bool is_known = rec->type == PERF_RECORD_SAMPLE || record_type__name(rec->type);

	session->stats.nr_records++;
	if (likely(is_known))
		session->stats.nr_by_type[rec->type]++;
	else
		session->stats.nr_unknown_types++;
	return is_known;
}

struct error *session__feed(struct session *session, struct tool *tool, const struct record *rec)
{
	struct session_state *state = session->state;
	u64 time;

	session->frames.prefetch = tool->resolves_all  ? PREFETCH_LOOKUP :
				   tool->wants_symbols ? PREFETCH_OBJECT :
							 PREFETCH_NOTHING;
	session->frames.prefetch_detail = tool->detail;
	if (tool->raw)
		TRY(tool->raw(tool, rec));
	if (!session__count(session, rec))
		return NULL;

	if (unlikely(state->traces.decoder)) {
		state->traces.tool = tool;
		auxtrace__queue(state->traces.decoder, rec);
	}
	if (!record__is_from_kernel(rec)) {
		session__note_trace_setup(session, tool, rec);
		if (rec->type == USER_RECORD_FINISHED_ROUND)
			TRY(session__release(session, tool, order__end_round(&state->order)));
		return session__deliver_other(session, tool, rec, NULL);
	}

	time = session__ordering_time(session, rec);
	if (!time)
		return session__deliver(session, tool, rec);
	order__push(&state->order, rec, time);
	while (unlikely(state->order.bytes_held > state->max_bytes_held))
		TRY(session__release(session, tool, order__middle_time(&state->order)));
	return NULL;
}

struct error *session__flush(struct session *session, struct tool *tool)
{
	struct session_traces *traces = &session->state->traces;

	traces->tool = tool;
	TRY(session__release(session, tool, UINT64_MAX));
	if (traces->decoder)
		TRY(auxtrace__flush(traces->decoder));
	return session__flush_deferred(session, tool);
}

struct error *session__run(struct session *session, struct tool *tool)
{
	const struct reader *reader = session->reader;

	for (const struct record *rec; (rec = reader__next(session->reader));) {
		if (unlikely(session->stats.nr_records % RECORDS_PER_PROGRESS == 0) && reader->size)
			log__progress(session->log, "reading", reader__progress(reader), reader->size);
		TRY(session__feed(session, tool, rec));
	}
	TRY(session__flush(session, tool));
	if (tool->resolves_all)
		log__progress(session->log, "looking up symbols", 0, 0);
	return NULL;
}
