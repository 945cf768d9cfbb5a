// SPDX-License-Identifier: GPL-2.0
/* What happens to a sample in its turn: group reads are expanded, filters applied, and frames interned. */
#include "util/session/filter.h"
#include "util/session/state.h"

bool session__drops(const struct session *session, const struct sample *sample)
{
	const struct session_state *state = session->state;

	return (state->times.nr && !time_ranges__contain(&state->times, sample->time)) ||
	       (cpu_map__nr(&state->cpus) && !cpu_map__has(&state->cpus, sample->cpu));
}

/* How far a counter has moved since it was last read. An inherited one counts for each thread apart. */
static u64 session__count_since(struct session *session, const struct sample *sample,
				struct counter_value counter)
{
	u64 key = sample->evsel->attr.inherit ? hash__pair(counter.id, (u32)sample->tid) : counter.id;
	u64 *last = intmap__find(&session->state->counts, key), moved;

	if (!last)
		intmap__set(&session->state->counts, key, last = xnew(u64));
	moved = counter.value - (counter.value >= *last ? *last : 0);
	*last = counter.value;
	return moved;
}

void session__forget_counts(struct session *session)
{
	intmap__for_each(entry, &session->state->counts)
		free(entry->value);
	intmap__exit(&session->state->counts);
}

static bool sample__reads_counters(const struct sample *sample)
{
	return sample->read.nr && (sample->read.format & PERF_FORMAT_ID);
}

/* One sample for each counter that has moved. With `shared` NULL the counters are only noted. */
static struct error *session__expand_read(struct session *session, struct tool *tool,
					  const struct sample *sample, const struct resolved_sample *shared)
{
	struct sample member = *sample;

	for (u32 i = 0; i < sample->read.nr; i++) {
		struct counter_value counter = sample_read__value(&sample->read, i);
		const struct event_id *id = evlist__find_id(session->evlist, counter.id);
		struct resolved_sample resolved;

		if (!id) {
			session->stats.nr_unknown_ids++;
			continue;
		}
		member.evsel = id->evsel;
		member.id = counter.id;
		member.period = session__count_since(session, sample, counter);
		if (member.period && shared) {
			resolved = *shared;
			resolved.sample = &member;
			TRY(tool->sample(tool, &resolved));
		}
	}
	return NULL;
}

/* A sample without a name may be in any symbol, and a broken stack may have lost any object. */
static void session__count_for_diagnosis(struct session *session, const struct filter *filter,
					 const struct resolved_sample *resolved)
{
	struct session_state *state = session->state;

	if (filter &&
	    filter__hides_thread(filter, resolved->comm, resolved->sample->pid, resolved->sample->tid))
		return;
	if (!filter || !filter__hides_object(filter, frames__frame(&session->frames, resolved->leaf)))
		diagnosis__count_leaf(&state->diagnosis, resolved->leaf);
	if (resolved->stack != EMPTY_STACK)
		diagnosis__count_stack(&state->diagnosis, &session->frames, &state->frame_ids,
				       resolved->sample, resolved->stack_end);
}

struct error *session__resolve_sample(struct session *session, struct tool *tool, const struct record *rec,
				      const struct sample *sample, const struct sample_context *context)
{
	struct resolved_sample resolved = {
		.record = rec,
		.sample = sample,
		.thread = context->thread,
		.comm = context->comm,
		.traced = session->state->traces.traced,
	};
	bool is_dropped = session__drops(session, sample);

	if (!is_dropped) {
		if (!tool->ignores_leaf)
			resolved.leaf = session__intern_leaf(session, sample, context->maps);
		if (tool->wants_stacks)
			TRY(session__intern_stack(session, context, &resolved));
		if (tool->wants_symbols)
			session__count_for_diagnosis(session, tool->filter, &resolved);
	}
	if (unlikely(sample__reads_counters(sample)))
		return session__expand_read(session, tool, sample, is_dropped ? NULL : &resolved);
	return is_dropped ? NULL : tool->sample(tool, &resolved);
}

/* Tools add periods up, so the sum for an event must fit. No real count comes near that. */
static bool session__admits_period(struct session *session, const struct record *rec,
				   const struct sample *sample)
{
	u64 *sum = &session__event_stats(session, sample->evsel)->period;

	if (likely(sample->period <= INT64_MAX - *sum)) {
		*sum += sample->period;
		return true;
	}
	session__skip_damaged(session,
			      record__error(rec, "its period, %" PRIu64 ", cannot be true", sample->period));
	return false;
}

struct error *session__deliver_sample(struct session *session, struct tool *tool, const struct record *rec,
				      const struct sample *sample)
{
	struct thread *thread = machine__thread(session->machine, sample->pid, sample->tid);
	struct sample_context context = { .thread = thread, .maps = thread->maps };

	session__event_stats(session, sample->evsel)->nr_samples++;
	if (!tool->sample || !session__admits_period(session, rec, sample))
		return NULL;

	if (unlikely(thread->has_exited) && !tool->keeps_exited_names)
		machine__name_after_tid(session->machine, thread);
	context.comm = thread->comm;

	/* The first sample in the new program shows that its exec is over. */
	if (unlikely(thread->maps->before_exec) && sample->cpumode == PERF_RECORD_MISC_USER)
		maps__put(take(thread->maps->before_exec));

	machine__catch_up(session->machine, thread, sample);
	if (tool->wants_stacks && unlikely(sample__awaits_callchain(sample)))
		return session__defer_sample(session, tool, rec, sample, &context);
	return session__resolve_sample(session, tool, rec, sample, &context);
}
