// SPDX-License-Identifier: GPL-2.0
#include "util/hist/merge.h"

#include "util/data/marks.h"
#include "util/event/hybrid.h"

static bool merge__join_siblings(struct merge *merge, const struct evlist *evlist)
{
	bool joined = false;

	evlist__for_each(evsel, evlist) {
		vec__add(&merge->events)->tally = evlist__first_sibling(evlist, evsel)->index;
		joined |= vec__last(&merge->events).tally != evsel->index;
	}
	return joined;
}

bool evsel__tells_running_time(const struct evsel *evsel)
{
	bool is_counter = evsel->attr.type != PERF_TYPE_SOFTWARE && evsel->attr.type != PERF_TYPE_TRACEPOINT;

	return !evsel__is_off_cpu(evsel) &&
	       (evsel__is_clock(evsel) || (is_counter && evsel->attr.freq && evsel->attr.sample_freq));
}

static u32 intern_wait_frame(const char *name, struct frames *frames, struct machine *machine)
{
	struct ksymbol_record code = { .len = 1, .name = name };
	struct map *map __cleanup(map__putp) = map__new(&(struct mmap_record){ .len = code.len },
							objects__new_ksymbol(machine->objects, &code));

	return frames__intern_mapped(frames,
				     (struct frame){ .map = map, .cpumode = PERF_RECORD_MISC_KERNEL });
}

static struct error *merge__join_waits(struct merge *merge, const struct evlist *evlist)
{
	const struct evsel *running = NULL;
	bool has_waits = false;

	evlist__for_each(evsel, evlist) {
		running = running ?: evsel__tells_running_time(evsel) ? evsel : NULL;
		has_waits |= evsel__is_off_cpu(evsel);
	}
	if (!has_waits)
		return error__hint(
			error__new("--wall needs the time spent waiting, and the recording lacks it"),
			"Record with --off-cpu.");
	if (!running)
		return error__hint(error__new("--wall needs the time spent running, and no event tells it"),
				   "Record the default event, or a clock.");

	evlist__for_each(evsel, evlist) {
		struct merged_event *event = &merge->events.at[evsel->index];

		event->is_wait = evsel__is_off_cpu(evsel);
		if (event->is_wait)
			event->tally = running->index;
		else if (event->tally == running->index && evsel__tells_running_time(evsel) &&
			 !evsel__is_clock(evsel))
			event->weight = max(NSEC_PER_SEC / evsel->attr.sample_freq, 1);
	}
	return NULL;
}

struct error *merge__init(struct merge *merge, const struct hist_config *config, const struct evlist *evlist,
			  struct frames *frames, struct machine *machine)
{
	if (!config->wall && !config->merge_hybrid)
		return NULL;

	if (!merge__join_siblings(merge, evlist) && config->merge_hybrid)
		return error__new("--merge-hybrid cannot apply: no event was recorded on several PMUs");
	if (!config->wall)
		return NULL;

	TRY(merge__join_waits(merge, evlist));
	merge->wait_frames[WAIT_BLOCKED] = intern_wait_frame("[blocked]", frames, machine);
	merge->wait_frames[WAIT_PREEMPTED] = intern_wait_frame("[preempted]", frames, machine);
	return NULL;
}

void merge__exit(struct merge *merge)
{
	vec__exit(&merge->events);
}

u32 merge__place(const struct merge *merge, struct frames *frames, struct resolved_sample *resolved,
		 u64 *period)
{
	const struct sample *sample = resolved->sample;
	const struct merged_event *event;

	*period = sample->period;
	if (sample->evsel->index >= merge->events.nr)
		return sample->evsel->index;

	event = &merge->events.at[sample->evsel->index];
	*period = event->weight ?: *period;
	if (event->is_wait) {
		resolved->leaf =
			merge->wait_frames[sample__was_preempted(sample) ? WAIT_PREEMPTED : WAIT_BLOCKED];
		resolved->stack = frames__intern_node(frames, resolved->stack, resolved->leaf);
	}
	return event->tally;
}

enum wait_kind merge__wait_kind(const struct merge *merge, u32 frame)
{
	enum wait_kind kind = NR_WAIT_KINDS - 1;

	while (kind != WAIT_NONE && (frame == NO_FRAME || frame != merge->wait_frames[kind]))
		kind--;
	return kind;
}

void merge__print_names(const struct merge *merge, const struct evlist *evlist, u32 tally, struct outbuf *out)
{
	outbuf__puts(out, evlist__at(evlist, tally)->name);
	vec__for_each(event, &merge->events) {
		size_t index = event - merge->events.at;

		if (event->tally == tally && index != tally)
			outbuf__printf(out, " + %s", evlist__at(evlist, index)->name);
	}
}
