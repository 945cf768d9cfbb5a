// SPDX-License-Identifier: GPL-2.0
/* The sequence stage. A record is counted, waits for its turn in time, and is applied and passed on. */
#include "util/data/marks.h"
#include "util/session/state.h"

/* What some recorders put for a record that has no time. */
#define NO_TIME UINT64_MAX

/* ---- Passing on ---- */

/* A decoder's samples lie in its own memory, and it follows the machine as that changes. */
static bool session__lets_tool_lag(const struct session *session)
{
	return session->state->tool->may_lag && !session->state->traces.decoder;
}

static inline struct error *session__pass(struct session *session, const struct batch_item *item)
{
	struct session_state *state = session->state;

	if (!session__lets_tool_lag(session))
		return session__deliver_directly(session, item);
	if (unlikely(!state->open_batch))
		TRY(session__open_batch(session));
	batch__add(state->open_batch, item);
	return unlikely(batch__is_full(state->open_batch)) ? session__submit(session) : NULL;
}

/* ---- Samples ---- */

bool session__drops(const struct session *session, const struct sample *sample)
{
	const struct session_state *state = session->state;

	return (state->times.nr && !time_ranges__contain(&state->times, sample->time)) ||
	       (cpu_map__nr(&state->cpus) && !cpu_map__has(&state->cpus, sample->cpu));
}

/* How far a counter has moved since it was last read. An inherited one counts for each thread apart. */
static u64 session__count_since(struct session *session, const struct evsel *sampled, s32 tid,
				struct counter_value counter)
{
	u64 key = sampled->attr.inherit ? hash__pair(counter.id, (u32)tid) : counter.id;
	u64 *last = intmap__findnew(&session->state->counts, key, sizeof(*last)), moved;

	moved = counter.value - (counter.value >= *last ? *last : 0);
	*last = counter.value;
	return moved;
}

void session__forget_counts(struct session *session)
{
	intmap__delete_items(&session->state->counts, NULL);
}

static bool sample__reads_counters(const struct sample *sample)
{
	return sample->has_rare_fields && sample->read.nr && (sample->read.format & PERF_FORMAT_ID);
}

/* One sample for each counter that has moved. The counters of a dropped sample are only noted. */
static struct error *session__pass_members(struct session *session, const struct batch_item *item,
					   bool is_dropped)
{
	struct batch_item member = *item;
	const struct sample *sample = &item->sample;

	member.is_member = true;
	for (u32 i = 0; i < sample->read.nr; i++) {
		struct counter_value counter = sample_read__value(&sample->read, i);
		const struct event_id *id = evlist__find_id(session->evlist, counter.id);

		if (!id) {
			session->stats.nr_unknown_ids++;
			continue;
		}
		member.sample.evsel = id->evsel;
		member.sample.id = counter.id;
		member.sample.period = session__count_since(session, member.sampled, sample->tid, counter);
		if (member.sample.period && !is_dropped) {
			TRY(session__pass(session, &member));
			member.is_further_member = true;
		}
	}
	return NULL;
}

/* A wait has the time at which it ended. Each range of --time gets the part of it that lies within. */
static struct error *session__pass_wait(struct session *session, const struct batch_item *item)
{
	u64 end = item->sample.time, start = end - min(item->sample.period, end);
	struct batch_item part = *item;

	part.is_member = true;
	vec__for_each(range, &session->state->times) {
		u64 first = max(start, range->first);

		part.sample.time = min(end, range->last);
		part.sample.period = part.sample.time - first;
		if (part.sample.time > first && !session__drops(session, &part.sample))
			TRY(session__pass(session, &part));
	}
	return NULL;
}

struct error *session__pass_sample(struct session *session, struct batch_item *item)
{
	bool is_dropped = session__drops(session, &item->sample) && !session->state->tool->keeps_dropped;

	if (unlikely(session->state->times.nr) && evsel__is_off_cpu(item->sample.evsel))
		return session__pass_wait(session, item);
	if (unlikely(sample__reads_counters(&item->sample)) && !session->state->tool->ignores_reads)
		return session__pass_members(session, item, is_dropped);
	return is_dropped ? NULL : session__pass(session, item);
}

/* Tools add periods up, so the sum for an event must fit. No real count comes near that. */
static bool session__admits_period(struct session *session, const struct batch_item *item, u64 *sum)
{
	u64 period = item->sample.period;

	if (likely(period <= INT64_MAX - *sum)) {
		*sum += period;
		return true;
	}
	session__skip_damaged(session,
			      record__error(&item->rec, "its period, %" PRIu64 ", cannot be true", period));
	return false;
}

struct error *session__sequence_sample(struct session *session, struct batch_item *item)
{
	const struct sample *sample = &item->sample;
	const struct tool *tool = session->state->tool;
	struct thread *thread = machine__thread(session->machine, sample->pid, sample->tid);
	struct event_stats *stats = session__event_stats(session, sample->evsel);

	stats->nr_samples++;
	if ((!tool->sample && !tool->format) || !session__admits_period(session, item, &stats->period))
		return NULL;

	if (unlikely(thread->has_exited) && !tool->keeps_exited_names)
		machine__name_after_tid(session->machine, thread);

	/* The first sample in the new program shows that its exec is over. */
	if (unlikely(thread->maps->before_exec) && sample->cpumode == PERF_RECORD_MISC_USER)
		maps__end_exec(thread->maps);
	machine__catch_up(session->machine, thread, sample);

	task_view__init(&session->state->view, thread, session->machine->kernel_maps);
	item->task = &session->state->view;
	if (tool->wants_stacks && unlikely(sample__awaits_callchain(sample)))
		return session__defer_sample(session, item);
	return session__pass_sample(session, item);
}

/* ---- The other records ---- */

static void session__count_events_loss(struct session *session, const struct record *rec,
				       const struct evsel *evsel, u64 nr)
{
	session__event_stats(session, evsel)->nr_lost += nr;
	if ((rec->misc & MISC_LOST_SIDE_BAND) || evsel__is_dummy(evsel))
		session->stats.nr_lost_side_band += nr;
}

static void session__count_lost(struct session *session, const struct record *rec, const struct sample *id)
{
	struct lost_record lost;
	struct error *err = lost_record__parse(&lost, rec);

	if (err)
		session__skip_damaged(session, err);
	else if (rec->type == PERF_RECORD_LOST)
		session->stats.nr_lost += lost.nr;
	else if (!(rec->misc & MISC_LOST_TO_FILTER))
		session__count_events_loss(session, rec, id->evsel, lost.nr);
}

static struct error *session__sequence_other(struct session *session, const struct batch_item *item)
{
	const struct record *rec = &item->rec;
	struct error *damage;

	if (machine__changes_as_a_whole(session->machine, rec))
		TRY(session__drain(session));
	damage = machine__apply(session->machine, rec, item->sample.time);
	if (damage) {
		session__skip_damaged(session, damage);
		return NULL;
	}
	if (rec->type == PERF_RECORD_LOST || rec->type == PERF_RECORD_LOST_SAMPLES)
		session__count_lost(session, rec, &item->sample);
	if (rec->type == KERNEL_RECORD_CALLCHAIN_DEFERRED)
		TRY(session__complete_deferred(session, rec, item->sample.tid));
	return session->state->tool->record ? session__pass(session, item) : NULL;
}

/* ---- Time order ---- */

/* For a record from the kernel, whose turn has come. */
static inline struct error *session__take_turn(struct session *session, struct batch_item *item,
					       struct evsel *evsel)
{
	struct error *damage;

	if (unlikely(!evsel)) {
		session->stats.nr_unknown_ids++;
		return NULL;
	}
	item->task = NULL;
	item->sampled = evsel;
	damage = sample__parse_over(&item->sample, &item->rec, evsel);
	if (unlikely(damage)) {
		session__skip_damaged(session, damage);
		return NULL;
	}
	if (unlikely(session->state->traces.decoder))
		TRY(auxtrace__advance(session->state->traces.decoder, &item->rec, &item->sample));
	if (item->rec.type == PERF_RECORD_SAMPLE)
		return session__sequence_sample(session, item);
	return session__sequence_other(session, item);
}

/* A batch's samples are parsed again anyway. If nothing here needs their fields, once is enough. */
static bool session__can_pass_unparsed(const struct session *session)
{
	const struct session_state *state = session->state;

	return state->tool->ignores_tasks && session__lets_tool_lag(session) && !state->times.nr &&
	       !cpu_map__nr(&state->cpus);
}

/* Counts a sample without parsing it, unless there is something unusual about it. */
static inline bool session__count_unparsed(struct session *session, const struct record *rec,
					   const struct evsel *evsel)
{
	struct event_stats *stats;
	u64 period;

	if (!record__is_plain_raw_sample(rec, evsel, &period))
		return false;
	stats = session__event_stats(session, evsel);
	if (unlikely(period > INT64_MAX - stats->period))
		return false;
	stats->nr_samples++;
	stats->period += period;
	return true;
}

static struct error *session__release_unparsed(struct session *session, struct batch_item *item)
{
	struct task_view idle __cleanup(task_view__exit);
	u32 event;

	task_view__init(&idle, machine__thread(session->machine, 0, 0), session->machine->kernel_maps);
	idle = task_view__keep(&idle);
	while (order__pop(&session->state->order, &item->rec, &event)) {
		item->sampled = evlist__at(session->evlist, event);
		item->task = &idle;
		TRY(session__count_unparsed(session, &item->rec, item->sampled) ?
			    session__pass(session, item) :
			    session__take_turn(session, item, item->sampled));
	}
	return NULL;
}

static struct error *session__release(struct session *session, u64 limit)
{
	struct order *order = &session->state->order;
	struct batch_item item = {};
	u32 event;

	order__begin_release(order, limit);
	if (session__can_pass_unparsed(session)) {
		TRY(session__release_unparsed(session, &item));
	} else {
		while (order__pop(order, &item.rec, &event))
			TRY(session__take_turn(session, &item, evlist__at(session->evlist, event)));
	}
	session->stats.nr_late = order->nr_late;
	return NULL;
}

struct error *session__release_all(struct session *session)
{
	TRY(session__release(session, UINT64_MAX));
	if (session->state->traces.decoder)
		TRY(auxtrace__flush(session->state->traces.decoder));
	return session__flush_deferred(session);
}

/* For a record without a time, which does not wait. */
static struct error *session__take_at_once(struct session *session, const struct record *rec)
{
	bool needs_copy = !rec->chunk && session__lets_tool_lag(session);
	struct batch_item item = { .rec = needs_copy ? record__copy(rec) : *rec };
	struct chunk *copy __maybe_unused __cleanup(chunk__putp) = needs_copy ? item.rec.chunk : NULL;

	if (record__is_from_kernel(rec))
		return session__take_turn(session, &item, evlist__event_of(session->evlist, rec));

	/* perf's own records describe the recording, and a tool may change its ways when it sees one. */
	if (!record__only_frames_others(rec))
		TRY(session__drain(session));
	session__note_trace_setup(session, session->state->tool, rec);
	if (rec->type == USER_RECORD_FINISHED_ROUND)
		TRY(session__release(session, order__end_round(&session->state->order)));
	TRY(session__sequence_other(session, &item));
	return record__only_frames_others(rec) ? NULL : session__drain(session);
}

/* Where only samples have times, ordering them would move them behind later forks and mappings. */
static u64 record__ordering_time(const struct record *rec, const struct evsel *evsel)
{
	u64 time = evsel->attr.sample_id_all ? record__time(rec, evsel) : 0;

	return time == NO_TIME ? 0 : time;
}

static bool session__count(struct session *session, const struct record *rec)
{
	bool is_known = rec->type == PERF_RECORD_SAMPLE || record_type__name(rec->type);

	session->stats.nr_records++;
	if (likely(is_known))
		session->stats.nr_by_type[rec->type]++;
	else if (!session->state->tool->keeps_unknown)
		session->stats.nr_unknown_types++;
	return is_known;
}

struct error *session__sequence(struct session *session, const struct record *rec)
{
	struct session_state *state = session->state;
	const struct evsel *evsel;
	u64 time;

	if (state->tool->raw)
		TRY(state->tool->raw(state->tool, rec));
	if (!session__count(session, rec))
		return NULL;
	if (unlikely(state->traces.decoder))
		auxtrace__queue(state->traces.decoder, rec);

	evsel = record__is_from_kernel(rec) ? evlist__event_of(session->evlist, rec) : NULL;
	time = evsel && !session->config->keeps_file_order ? record__ordering_time(rec, evsel) : 0;
	if (unlikely(!time))
		return session__take_at_once(session, rec);
	order__push(&state->order, rec, time, evsel->index);
	while (unlikely(state->order.bytes_held > state->max_bytes_held))
		TRY(session__release(session, order__time_at_share(&state->order, 2)));
	return NULL;
}
