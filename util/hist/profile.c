// SPDX-License-Identifier: GPL-2.0
#include "util/hist/profile.h"

#include "lib/prefetch.h"

#define HIDDEN_CONTEXT UINT32_MAX

u32 profile__intern_context(struct profile *profile, struct thread *thread)
{
	u32 context = tuples__id(&profile->contexts, profile->values);

	if (context == profile->threads.nr)
		vec__push(&profile->threads, thread__get(thread));
	return context;
}

static bool profile__hides(const struct profile *profile, const struct resolved_sample *resolved)
{
	const struct hist_config *config = profile->config;
	const struct task_view *task = resolved->task;

	return filter__hides_thread(&config->filter, task->comm, task->pid, task->tid) ||
	       (config->has_socket &&
		(u32)column_state__socket(&profile->state, resolved->sample) != config->socket) ||
	       (cpu_map__nr(&config->parallelism) &&
		!cpu_map__has(&config->parallelism, (int)parallelism__level(&profile->state.parallelism)));
}

static __noinline u32 profile__find_context(struct profile *profile, const struct resolved_sample *resolved)
{
	if (profile__hides(profile, resolved))
		return HIDDEN_CONTEXT;
	vec__for_each(key, &profile->layout.sample_keys)
		profile->values[(*key)->slot] = (*key)->of_sample(&profile->state, *key, resolved);
	return profile__intern_context(profile, resolved->task->thread);
}

static u32 profile__context(struct profile *profile, const struct resolved_sample *resolved)
{
	s32 pid = resolved->task->pid, tid = resolved->task->tid;
	struct cached_thread *cached = &profile->cached_threads[(u32)tid % NR_CACHED_THREADS];

	if (!profile->contexts_go_by_thread)
		return profile__find_context(profile, resolved);
	if (unlikely(cached->comm != resolved->task->comm || cached->pid != pid || cached->tid != tid))
		*cached = (struct cached_thread){ resolved->task->comm, pid, tid,
						  profile__find_context(profile, resolved) };
	return cached->context;
}

bool profile__context_of(struct profile *profile, const struct resolved_sample *resolved, u32 *context)
{
	*context = profile__find_context(profile, resolved);
	return *context != HIDDEN_CONTEXT;
}

static u32 profile_row__hash(const struct profile_row *row)
{
	return hash__pair(row->context, (u64)row->leaf << 32 | row->stack);
}

static bool profile_row__has_keys_of(const struct profile_row *row, const struct profile_row *other)
{
	return row->leaf == other->leaf && row->stack == other->stack && row->context == other->context;
}

void event_rows__reindex(struct event_rows *event)
{
	hashidx__exit(&event->index);
	vec__for_each(row, &event->rows)
		hashidx__add(&event->index, profile_row__hash(row), row - event->rows.at);
}

/* Returns the id of the row. */
static inline u32 event_rows__add(struct event_rows *event, const struct queued_sample *sample)
{
	hashidx__for_each_match(id, &event->index, sample->hash) {
		if (profile_row__has_keys_of(&event->rows.at[id], &sample->row)) {
			counts__add(&event->rows.at[id].counts, sample->row.counts);
			return id;
		}
	}
	hashidx__add(&event->index, sample->hash, event->rows.nr);
	vec__push(&event->rows, sample->row);
	return event->rows.nr - 1;
}

/* Adds the sample to one row of sums. */
static void profile__add_measures(struct profile *profile, const struct resolved_sample *resolved, u64 period,
				  u64_vec *sums, size_t row)
{
	const measure_vec *measures = &profile->layout.measures;

	for (size_t slot = 0; slot < measures->nr; slot++) {
		const struct measure *measure = measures->at[slot];
		u64 *sum = vec__slot(sums, row * measures->nr + slot);

		if (measure->of_sample)
			*sum += measure->of_sample(&profile->state, resolved, period);
		else if (measure->part_of(resolved->sample->data_src) == measure->part)
			*sum += period;
	}
}

void profile__flush(struct profile *profile)
{
	struct queued_sample *end = profile->queue + profile->nr_queued;

	for (const struct queued_sample *queued = profile->queue; queued < end; queued++) {
		const struct event_rows *event = &profile->events.at[queued->event];

		hashidx__for_each_match(id, &event->index, queued->hash) {
			prefetch(&event->rows.at[id], 0, 1);
			break;
		}
	}
	for (const struct queued_sample *queued = profile->queue; queued < end; queued++)
		event_rows__add(&profile->events.at[queued->event], queued);
	profile->nr_queued = 0;
}

void profile__add(struct profile *profile, const struct resolved_sample *resolved, u32 event_index,
		  u64 period)
{
	struct event_rows *event = vec__slot(&profile->events, event_index);
	struct queued_sample *queued = &profile->queue[profile->nr_queued];
	u32 context = profile__context(profile, resolved);

	if (unlikely(context == HIDDEN_CONTEXT)) {
		counts__add(&event->hidden, (struct counts){ period, 1 });
		profile__add_measures(profile, resolved, period, &event->hidden_measures, 0);
		return;
	}

	if (unlikely(profile->config->nr_picks))
		picks__offer(&profile->picks,
			     (struct pick){ event_index, context, resolved->leaf, resolved->sample->cpu,
					    resolved->sample->tid, resolved->sample->time },
			     profile->config->nr_picks);

	queued->row = (struct profile_row){ context,
					    resolved->leaf,
					    profile->tool.wants_stacks ? resolved->stack : EMPTY_STACK,
					    { period, 1 } };
	queued->event = event_index;
	queued->hash = profile_row__hash(&queued->row);

	/* Measures need the sample itself, which does not outlast this call. */
	if (unlikely(profile->layout.measures.nr)) {
		profile__add_measures(profile, resolved, period, &event->measures,
				      event_rows__add(event, queued));
		return;
	}
	prefetch(event->index.slots, (queued->hash & event->index.mask) * sizeof(*event->index.slots), 1);
	if (++profile->nr_queued == NR_QUEUED_SAMPLES)
		profile__flush(profile);
}

/* What every sample goes through first. Returns false if it counts nowhere. */
static bool admit_sample(struct profile *profile, const struct sample *sample)
{
	if (unlikely(profile->follows_switches))
		parallelism__count_sample(&profile->state.parallelism, sample);
	if (unlikely(profile->config->only_access) &&
	    data_src__decode(sample->data_src).kind != profile->config->only_access)
		return false;
	return !toggle__drops(&profile->toggle, sample->evsel);
}

static void drop_ignored_callees(struct profile *profile, struct resolved_sample *resolved)
{
	u32 kept = stack_pattern__pick(&profile->cuts, &profile->state.hist_frames, resolved->stack);

	if (kept != EMPTY_STACK && kept != resolved->stack) {
		resolved->stack = kept;
		resolved->leaf = frames__innermost(profile->frames, kept);
	}
}

/* Where the two samples are in different functions, the callers of one say nothing of the other. */
static void borrow_stack(struct profile *profile, struct resolved_sample *resolved)
{
	u32 *last = vec__slot(&profile->last_stacks, resolved->task->serial);
	struct frames *frames = profile->frames;

	if (evsel__has_callers(resolved->sample->evsel))
		*last = resolved->stack;
	else if (*last != EMPTY_STACK &&
		 frames__symbol(frames, frames__frame(frames, frames__innermost(frames, *last))->location) ==
			 frames__symbol(frames, frames__frame(frames, resolved->leaf)->location))
		resolved->stack = frames__intern_node(frames, frames__callers(frames, *last), resolved->leaf);
}

static struct error *take_record(struct tool *tool, const struct record *rec, const struct sample *id)
{
	struct profile *profile = container_of(tool, struct profile, tool);

	if (profile->follows_switches)
		parallelism__follow(&profile->state.parallelism, rec, id);
	if (unlikely(rec->type == PERF_RECORD_NAMESPACES))
		column_state__note_namespaces(&profile->state, rec);
	return profile->listener ? profile->listener->record(profile->listener, rec, id) : NULL;
}

static void note_branches(struct profile *profile, const struct resolved_sample *resolved, u32 event)
{
	const struct hist_config *config = profile->config;

	if (!evsel__has_lbr_stack(resolved->sample->evsel) && !profile__hides(profile, resolved))
		branch_stats__add(&profile->state.branch_stats, resolved, event, &config->filter);
}

/* A store has no latency, and so counts once. */
static u64 weigh_access(const struct sample *sample, u64 period)
{
	if (sample->evsel->attr.type == PERF_TYPE_SOFTWARE ||
	    !(sample->evsel->attr.sample_type & PERF_SAMPLE_WEIGHT_TYPE))
		return period;
	return sample__weight(sample, 1) ?: 1;
}

static struct error *take_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct profile *profile = container_of(tool, struct profile, tool);
	struct resolved_sample merged = *resolved;
	u64 period;
	u32 event;

	if (!admit_sample(profile, resolved->sample))
		return NULL;
	if (unlikely(profile->config->borrows_stacks))
		borrow_stack(profile, &merged);
	event = merge__apply(&profile->merge, profile->frames, &merged, &period);
	if (unlikely(event == MERGE_NOWHERE))
		return NULL;
	if (unlikely(profile->keeps_branch_stats))
		note_branches(profile, resolved, event);
	if (unlikely(profile->config->branch_history))
		merged.stack = resolved_sample__history(resolved, &profile->history);
	if (unlikely(profile->config->of_memory))
		period = weigh_access(resolved->sample, period);
	if (unlikely(profile->cuts.is_set))
		drop_ignored_callees(profile, &merged);
	profile__add(profile, &merged, event, period);
	return NULL;
}

static struct error *take_branches(struct tool *tool, const struct resolved_sample *resolved)
{
	struct profile *profile = container_of(tool, struct profile, tool);
	const struct sample *sample = resolved->sample;
	struct resolved_sample source = *resolved;
	u64 period;
	u32 event;

	if (!admit_sample(profile, sample))
		return NULL;
	event = merge__apply(&profile->merge, profile->frames, &source, &period);
	if (event == MERGE_NOWHERE)
		return NULL;
	if (profile->keeps_branch_stats)
		note_branches(profile, resolved, event);
	for (u32 i = 0; i < sample->branches.nr; i++) {
		struct perf_branch_entry entry = sample_branches__entry(&sample->branches, i);

		source.leaf = resolved_sample__frame_at(resolved, entry.from);
		profile->state.branch =
			(struct branch){ entry, resolved_sample__frame_at(resolved, entry.to) };
		profile__add(profile, &source, event, 1);
	}
	vec__slot(&profile->events, event)->nr_with_branches += sample->branches.nr > 0;
	return NULL;
}

bool profile__has_samples(struct profile *profile, u32 first_event, u32 nr_events)
{
	for (u32 i = 0; i < nr_events; i++) {
		const struct event_rows *event = profile__rows(profile, first_event + i);

		if (event->rows.nr || event->hidden.nr_samples)
			return true;
	}
	return false;
}

static void profile__init_hist_frames(struct profile *profile)
{
	struct hist_frames_setup setup = {
		.config = profile->config,
		.frames = profile->frames,
		.merge = &profile->merge,
		.history = profile->config->branch_history ? &profile->state.branch_stats : NULL,
		.naming = profile->naming,
		.has_symbol_key = layout__find(&profile->layout, "symbol"),
		.keys_go_by_function = true,
	};

	vec__for_each(key, &profile->layout.frame_keys) {
		setup.keys[setup.nr_keys++] = (*key)->of_frame;
		setup.keys_go_by_function &= (*key)->goes_by_function;
		setup.keys_need_mapping |= (*key)->needs_mapping;
	}
	hist_frames__init(&profile->state.hist_frames, &setup);
}

struct error *profile__init(struct profile *profile, const struct hist_config *config,
			    const struct evlist *evlist, struct frames *frames, struct machine *machine)
{
	*profile = (struct profile){
		.config = config,
		.evlist = evlist,
		.frames = frames,
		.machine = machine,
		.state = { .config = config, .machine = machine, .targets.keys.width = 2 },
	};
	TRY(profile__choose_defaults(profile));
	profile->contexts.width = profile->layout.sample_keys.nr;
	profile->values = xcalloc(profile->contexts.width + 1, sizeof(u64));
	profile->contexts_go_by_thread = !config->has_socket && !cpu_map__nr(&config->parallelism);
	vec__for_each(key, &profile->layout.sample_keys)
		profile->contexts_go_by_thread &= (*key)->goes_by_thread;
	profile__init_hist_frames(profile);
	profile->tool = (struct tool){
		.sample = profile->counts_branches ? take_branches : take_sample,
		.wants_stacks = profile->children || profile->has_call_trees || profile->parents.is_set ||
				profile->cuts.is_set || config->own_code.is_set,
		.hidden = &config->filter,
		.may_lag = true,
		.wants_symbols = true,
		.resolves_all = true,
		.detail = naming__detail(profile->naming),
	};
	return NULL;
}

struct error *profile__open(struct profile *profile, const struct hist_config *config,
			    struct session *session)
{
	session__add_decoded_events(session);
	TRY(profile__init(profile, config, session->evlist, &session->frames, session->machine));
	profile->tool.record = take_record;
	profile->log = session->log;
	merge__read_from(&profile->merge, session);
	if (config->own_code.is_set && !evlist__has_stacks(session->evlist))
		log__error(
			session->log, LOG_LEVEL_WARNING,
			error__hint(
				error__new(
					"without stacks, the time in libraries cannot go to the code that called them"),
				"Record with --call-graph auto."));
	TRY(merge__follow_wakeups(&profile->merge, profile->config, session, &profile->tool));
	config__tell_skipped(session->log, take(profile->layout.unfit_setting));

	if (config->has_socket && !(evlist__sample_fields(session->evlist) & PERF_SAMPLE_CPU))
		return error__hint(error__new("cannot filter by socket: the samples do not have it"),
				   "Record with --sample-cpu.");
	if (!config->has_socket && !layout__find(&profile->layout, "socket"))
		return NULL;
	if (error__discard(features__cpu_topology(&session->reader->features, &profile->state.cpus)))
		return error__new("the recording does not tell the sockets of its CPUs");
	return NULL;
}

void profile__finish(struct profile *profile)
{
	if (!parallelism__matters(&profile->state.parallelism))
		layout__withdraw_latency(&profile->layout);
	running_time__warn(&profile->merge.running, profile->log);
}

void profile__exit(struct profile *profile)
{
	vec__for_each(event, &profile->events) {
		vec__exit(&event->rows);
		vec__exit(&event->measures);
		hashidx__exit(&event->index);
		vec__exit(&event->hidden_measures);
	}
	vec__exit(&profile->events);
	tuples__exit(&profile->contexts);
	vec__for_each(thread, &profile->threads)
		thread__put(*thread);
	vec__exit(&profile->threads);
	picks__exit(&profile->picks);
	vec__exit(&profile->last_stacks);
	free(profile->values);
	vec__exit(&profile->history);
	column_state__exit(&profile->state);
	layout__exit(&profile->layout);
	merge__exit(&profile->merge);
	stack_pattern__exit(&profile->parents);
	stack_pattern__exit(&profile->cuts);
	stack_pattern__exit(&profile->stack_search);
}

const char *profile__parent(struct profile *profile, u32 stack)
{
	struct hist_frames *table = &profile->state.hist_frames;
	u32 picked = stack_pattern__pick(&profile->parents, table, stack);

	if (picked == EMPTY_STACK)
		return NULL;
	return strpool__intern(&table->names,
			       hist_frames__own(table, frames__innermost(profile->frames, picked))->name);
}
