// SPDX-License-Identifier: GPL-2.0
#include "util/pages/flame-samples.h"

#include "util/data/marks.h"
#include "util/hist/event-choice.h"

/* Doubling it leads to round numbers of milliseconds. */
#define SHORTEST_SLICE (125 * NSEC_PER_USEC)

#define NO_EVENT UINT32_MAX

static void add_cell(struct flame_samples *samples, const struct sample_cell *added)
{
	u32 hash = hash__pair(hash__pair((u64)added->stack << 32 | added->leaf,
					 (u64)added->event_index << 32 | added->thread),
			      hash__pair(added->first_slice, added->last_slice));

	hashidx__for_each_match(id, &samples->index, hash) {
		if (!memcmp(&samples->cells.at[id], added, offsetof(struct sample_cell, counts))) {
			counts__add(&samples->cells.at[id].counts, added->counts);
			return;
		}
	}
	hashidx__add(&samples->index, hash, samples->cells.nr);
	vec__push(&samples->cells, *added);
}

static void halve_slices(u64 *first, u64 *last)
{
	*first /= 2;
	*last /= 2;
}

/* Merges within the vector: a cell never moves up. */
static void double_slice_length(struct flame_samples *samples)
{
	size_t nr_cells = samples->cells.nr;

	samples->slice_nsec *= 2;
	halve_slices(&samples->first_slice, &samples->last_slice);
	samples->cells.nr = 0;
	hashidx__exit(&samples->index);
	for (size_t i = 0; i < nr_cells; i++) {
		struct sample_cell cell = samples->cells.at[i];

		halve_slices(&cell.first_slice, &cell.last_slice);
		add_cell(samples, &cell);
	}
}

static void make_slices_reach(struct flame_samples *samples, u64 start, u64 end)
{
	samples->first_slice = min(samples->first_slice, start / samples->slice_nsec);
	samples->last_slice = max(samples->last_slice, end / samples->slice_nsec);
	while (samples->last_slice - samples->first_slice >= MAX_TIME_SLICES)
		double_slice_length(samples);
}

/* The part of its first slice, the whole slices, and the part of the last, which gets the sample. */
static void add_wait(struct flame_samples *samples, const struct sample_wait *wait)
{
	u64 slice = samples->slice_nsec, first = wait->start / slice, last = wait->end / slice;
	struct sample_cell head = wait->cell, body = wait->cell, tail = wait->cell;

	head.first_slice = head.last_slice = first;
	head.counts = (struct counts){ first < last ? slice - wait->start % slice : 0 };
	body.first_slice = first + 1;
	body.last_slice = last - 1;
	body.counts = (struct counts){ first < last ? (last - first - 1) * slice : 0 };
	tail.first_slice = tail.last_slice = last;
	tail.counts.period -= head.counts.period + body.counts.period;

	if (head.counts.period)
		add_cell(samples, &head);
	if (body.counts.period)
		add_cell(samples, &body);
	add_cell(samples, &tail);
}

static struct error *take_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct flame_samples *samples = container_of(tool, struct flame_samples, tool);
	const u64 thread[NR_THREAD_SLOTS] = {
		[THREAD_COMM] = (uintptr_t)resolved->task->comm,
		[THREAD_PID] = (u32)resolved->task->pid,
		[THREAD_TID] = (u32)resolved->task->tid,
	};
	struct sample_cell cell = { .thread = tuples__id(&samples->threads, thread), .counts.nr_samples = 1 };
	struct resolved_sample merged = *resolved;
	const struct sample *sample = resolved->sample;
	u64 end = sample->time, start;

	cell.event_index =
		merge__apply(&samples->profile.merge, samples->profile.frames, &merged, &cell.counts.period);
	if (cell.event_index == MERGE_NOWHERE)
		return NULL;
	start = end - (evsel__is_off_cpu(sample->evsel) ? min(cell.counts.period, end) : 0);
	cell.leaf = merged.leaf;
	cell.stack = merged.stack;
	make_slices_reach(samples, start, end);
	cell.first_slice = cell.last_slice = end / samples->slice_nsec;
	if (start < end)
		vec__push(&samples->waits, (struct sample_wait){ cell, start, end });
	else
		add_cell(samples, &cell);
	return NULL;
}

struct error *flame_samples__collect(struct flame_samples *samples, const struct hist_config *config,
				     const char *event, struct session *session)
{
	struct profile *profile = &samples->profile;

	/* Where symbols are no sort key, --symbol-filter chooses samples, which is what a picture needs. */
	samples->config = *config;
	samples->config.sort = "dso";
	samples->config.branches = TRISTATE_OFF;
	samples->config.wants_lines = true;
	samples->config.shows_one_event = !evlist__singles_out(session->evlist, event);
	TRY(profile__init(profile, &samples->config, session->evlist, &session->frames, session->machine));
	merge__read_from(&profile->merge, session);
	TRY(merge__follow_wakeups(&profile->merge, profile->config, session, &profile->tool));

	samples->tool = profile->tool;
	samples->tool.sample = take_sample;
	samples->threads.width = NR_THREAD_SLOTS;
	samples->slice_nsec = SHORTEST_SLICE;
	samples->first_slice = UINT64_MAX;
	TRY(session__run(session, &samples->tool));
	running_time__warn(&profile->merge.running, session->log);

	vec__for_each(wait, &samples->waits)
		add_wait(samples, wait);
	return NULL;
}

void flame_samples__exit(struct flame_samples *samples)
{
	profile__exit(&samples->profile);
	vec__exit(&samples->cells);
	vec__exit(&samples->waits);
	hashidx__exit(&samples->index);
	tuples__exit(&samples->threads);
}

bool flame_samples__has_event(const struct flame_samples *samples, u32 event_index)
{
	vec__for_each(cell, &samples->cells) {
		if (cell->event_index == event_index)
			return true;
	}
	return false;
}

char *flame_samples__list_events(const struct flame_samples *samples, u32 except)
{
	struct outbuf names __outbuf = {};

	evlist__for_each(evsel, samples->profile.evlist) {
		if (evsel->index != except && flame_samples__has_event(samples, evsel->index))
			outbuf__printf(&names, "%s%s", names.len ? ", " : "", evsel->name);
	}
	return names.len ? outbuf__detach(&names) : NULL;
}

struct error *flame_samples__choose(const struct flame_samples *samples, const char *name, u32 *event_index)
{
	const struct profile *profile = &samples->profile;
	const struct evsel *chosen = profile->merge.wall;
	char *names __free = NULL;

	if (name)
		TRY(evlist__choose(profile->evlist, &profile->merge, name, &chosen));
	evlist__for_each(evsel, profile->evlist) {
		if ((!chosen || evsel == chosen) && flame_samples__has_event(samples, evsel->index)) {
			*event_index = evsel->index;
			return NULL;
		}
	}

	names = flame_samples__list_events(samples, NO_EVENT);
	if (!names)
		return error__new("there are no samples to draw");
	return error__hint(error__new("there are no samples of '%s'", name), "Choose with -e among: %s",
			   names);
}
