// SPDX-License-Identifier: GPL-2.0
#include "util/hist/profile.h"

#include "util/hist/settle.h"

static u32 intern_context(struct profile *profile, struct thread *thread)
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
	       (config->has_socket && (u32)profile__socket(profile, resolved->sample) != config->socket) ||
	       (cpu_map__nr(&config->parallelism) &&
		!cpu_map__has(&config->parallelism, (int)parallelism__level(&profile->parallelism)));
}

static struct tally_row *row_for(struct profile *profile, struct tally *tally,
				 const struct resolved_sample *resolved)
{
	struct tally_row added = {
		.leaf = resolved->leaf,
		.stack = profile->tool.wants_stacks ? resolved->stack : EMPTY_STACK,
	};
	u32 hash;

	vec__for_each(key, &profile->layout.sample_keys)
		profile->values[(*key)->slot] = (*key)->of_sample(profile, *key, resolved);
	hash = tuples__hash(&profile->contexts, (u64)added.leaf << 32 | added.stack, profile->values);
	hashidx__for_each_match(id, &tally->index, hash) {
		struct tally_row *row = &tally->rows.at[id];

		if (row->leaf == added.leaf && row->stack == added.stack &&
		    tuples__matches(&profile->contexts, row->context, profile->values))
			return row;
	}

	added.context = intern_context(profile, resolved->task->thread);
	hashidx__add(&tally->index, hash, tally->rows.nr);
	vec__push(&tally->rows, added);
	return &vec__last(&tally->rows);
}

void profile__add(struct profile *profile, const struct resolved_sample *resolved, u32 event, u64 period)
{
	struct tally *tally = profile__tally(profile, event);
	struct tally_row *row = profile__hides(profile, resolved) ? NULL : row_for(profile, tally, resolved);

	counts__add(row ? &row->counts : &tally->hidden, (struct counts){ period, 1 });
	if (unlikely(profile->has_latency))
		*(row ? vec__slot(&tally->latencies, row - tally->rows.at) : &tally->hidden_latency) +=
			parallelism__latency(&profile->parallelism, period);
}

/* What every sample goes through first. Returns false if it counts nowhere. */
static bool admit_sample(struct profile *profile, const struct sample *sample)
{
	if (unlikely(profile->has_latency))
		parallelism__count_sample(&profile->parallelism, sample);
	return !toggle__drops(&profile->toggle, sample->evsel);
}

static void drop_ignored_callees(struct profile *profile, struct resolved_sample *resolved)
{
	u32 kept = stack_pattern__pick(&profile->cuts, profile, resolved->stack);

	if (kept != EMPTY_STACK && kept != resolved->stack) {
		resolved->stack = kept;
		resolved->leaf = profile->frames->stacks.at[kept].frame;
	}
}

static struct error *take_record(struct tool *tool, const struct record *rec, const struct sample *id)
{
	struct profile *profile = container_of(tool, struct profile, tool);

	if (profile->has_latency)
		parallelism__follow(&profile->parallelism, rec, id);
	return profile->listener ? profile->listener->record(profile->listener, rec, id) : NULL;
}

static struct error *take_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct profile *profile = container_of(tool, struct profile, tool);
	struct resolved_sample placed = *resolved;
	u64 period;
	u32 event;

	if (!admit_sample(profile, resolved->sample))
		return NULL;
	event = merge__apply(&profile->merge, profile->frames, &placed, &period);
	if (unlikely(profile->cuts.is_set))
		drop_ignored_callees(profile, &placed);
	profile__add(profile, &placed, event, period);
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
	for (u32 i = 0; i < sample->branches.nr; i++) {
		struct perf_branch_entry entry = sample_branches__entry(&sample->branches, i);

		source.leaf = resolved_sample__frame_at(resolved, entry.from);
		profile->branch = (struct branch){ entry, resolved_sample__frame_at(resolved, entry.to) };
		profile__add(profile, &source, event, 1);
	}
	profile__tally(profile, event)->nr_with_branches += sample->branches.nr > 0;
	return NULL;
}

bool profile__has_samples(struct profile *profile, u32 first_event, u32 nr_events)
{
	for (u32 i = 0; i < nr_events; i++) {
		const struct tally *tally = profile__tally(profile, first_event + i);

		if (tally->rows.nr || tally->hidden.nr_samples)
			return true;
	}
	return false;
}

struct error *profile__init(struct profile *profile, const struct hist_config *config,
			    const struct evlist *evlist, struct frames *frames, struct machine *machine)
{
	*profile = (struct profile){
		.config = config,
		.evlist = evlist,
		.frames = frames,
		.machine = machine,
		.targets.keys.width = 2,
	};
	TRY(profile__settle(profile));
	profile->contexts.width = profile->layout.sample_keys.nr;
	profile->values = xcalloc(profile->contexts.width + 1, sizeof(u64));
	sites__init(&profile->sites, profile->layout.site_keys.nr);
	profile->tool = (struct tool){
		.sample = profile->counts_branches ? take_branches : take_sample,
		.wants_stacks = profile->children || profile->has_call_trees || profile->parents.is_set ||
				profile->cuts.is_set,
		.hidden = &config->filter,
		.may_lag = true,
		.wants_symbols = true,
		.resolves_all = true,
		.detail = profile->detail,
	};
	return NULL;
}

struct error *profile__open(struct profile *profile, const struct hist_config *config,
			    struct session *session)
{
	session__settle_events(session);
	TRY(profile__init(profile, config, session->evlist, &session->frames, session->machine));
	profile->tool.record = take_record;
	profile->log = session->log;
	merge__read_from(&profile->merge, session);
	config__tell_skipped(session->log, take(profile->layout.unfit_setting));

	if (config->has_socket && !(evlist__sample_fields(session->evlist) & PERF_SAMPLE_CPU))
		return error__hint(error__new("cannot filter by socket: the samples do not have it"),
				   "Record with --sample-cpu.");
	if (!config->has_socket && !layout__find(&profile->layout, "socket"))
		return NULL;
	if (error__discard(features__cpu_places(&session->reader->features, &profile->cpus)))
		return error__new("the recording does not tell the sockets of its CPUs");
	return NULL;
}

void profile__finish(struct profile *profile)
{
	if (!parallelism__matters(&profile->parallelism))
		layout__withdraw_latency(&profile->layout);
	running_time__warn(&profile->merge.running, profile->log);
}

void profile__exit(struct profile *profile)
{
	vec__for_each(tally, &profile->tallies) {
		vec__exit(&tally->rows);
		hashidx__exit(&tally->index);
		vec__exit(&tally->latencies);
	}
	vec__exit(&profile->tallies);
	tuples__exit(&profile->contexts);
	vec__for_each(thread, &profile->threads)
		thread__put(*thread);
	vec__exit(&profile->threads);
	free(profile->values);
	layout__exit(&profile->layout);
	merge__exit(&profile->merge);
	sites__exit(&profile->sites);
	tuples__exit(&profile->targets.keys);
	vec__exit(&profile->targets.sites);
	outbuf__exit(&profile->text);
	stack_pattern__exit(&profile->parents);
	stack_pattern__exit(&profile->cuts);
	vec__exit(&profile->cpus);
	parallelism__exit(&profile->parallelism);
}

const char *profile__parent(struct profile *profile, u32 stack)
{
	u32 picked = stack_pattern__pick(&profile->parents, profile, stack), site;

	if (picked == EMPTY_STACK)
		return NULL;
	site = profile__frame_sites(profile, profile->frames->stacks.at[picked].frame).own;
	return strpool__intern(&profile->sites.names, profile__site(profile, site)->name);
}

u64 profile__intern_text(struct profile *profile)
{
	const char *text = strpool__intern(&profile->sites.names, outbuf__str(&profile->text));

	profile->text.len = 0;
	return (uintptr_t)text;
}
