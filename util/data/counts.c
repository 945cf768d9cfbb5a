// SPDX-License-Identifier: GPL-2.0
#include "util/data/counts.h"

#include "util/event/hybrid.h"

struct event_counts *count_set__event(struct count_set *counts, const struct evsel *evsel)
{
	return vec__slot(&counts->events, evsel->index);
}

struct count *event_counts__at(struct event_counts *event, s32 cpu, u32 thread)
{
	u64 key = (u64)(u32)cpu << 32 | thread;
	size_t number = (uintptr_t)intmap__find(&event->indices, key);

	if (!number) {
		vec__push(&event->slots, (struct count_slot){ .cpu = cpu, .thread = thread });
		number = event->slots.nr;
		intmap__set(&event->indices, key, (void *)(uintptr_t)number);
	}
	return &event->slots.at[number - 1].count;
}

void event_counts__exit(struct event_counts *event)
{
	vec__exit(&event->slots);
	intmap__exit(&event->indices);
}

void count_set__exit(struct count_set *counts)
{
	vec__for_each(event, &counts->events)
		event_counts__exit(event);
	vec__exit(&counts->events);
	thread_list__exit(&counts->thread_list);
}

void count__add(struct count *sum, const struct count *count)
{
	sum->value += count->value;
	sum->enabled += count->enabled;
	sum->running += count->running;
}

static u64 excess(u64 a, u64 b)
{
	return a > b ? a - b : 0;
}

struct count count__since(const struct count *now, const struct count *before)
{
	u64 running = excess(now->running, before->running);

	return (struct count){ excess(now->value, before->value),
			       max(excess(now->enabled, before->enabled), running), running };
}

double count__estimate(const struct count *count)
{
	if (!count->running || count->running >= count->enabled)
		return (double)count->value;
	return (double)count->value * (double)count->enabled / (double)count->running;
}

/*
 * Taking the absence away, rather than the presence as it is, keeps skew between the two from scaling it up.
 */
void count__discount_absence(struct count *count, const struct count *presence)
{
	count->enabled =
		max(excess(count->enabled, excess(presence->enabled, presence->running)), count->running);
}

static void event_counts__share_time(struct event_counts *event, struct event_counts *all_cores)
{
	vec__for_each(slot, &event->slots) {
		struct count *count = &slot->count;
		u64 total = event_counts__at(all_cores, slot->cpu, slot->thread)->running;

		if (slot->cpu == CPU_ANY && total)
			count->enabled =
				max((u64)((double)count->enabled * ((double)count->running / (double)total)),
				    count->running);
	}
}

void count_set__share_time_among_cores(struct count_set *counts)
{
	struct count_set sums __cleanup(count_set__exit) = {};

	evlist__for_each(evsel, counts->evlist) {
		struct event_counts *sum =
			count_set__event(&sums, evlist__first_sibling(counts->evlist, evsel));
		const struct event_counts *event = count_set__event(counts, evsel);

		vec__for_each(slot, &event->slots)
			count__add(event_counts__at(sum, slot->cpu, slot->thread), &slot->count);
	}
	evlist__for_each(evsel, counts->evlist)
		event_counts__share_time(
			count_set__event(counts, evsel),
			count_set__event(&sums, evlist__first_sibling(counts->evlist, evsel)));
}
