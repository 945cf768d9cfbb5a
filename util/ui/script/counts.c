// SPDX-License-Identifier: GPL-2.0
#include "util/ui/script/counts.h"

static struct error *print_count(struct count_sink *sink, const struct counted *counted)
{
	struct script_counts *counts = container_of(sink, struct script_counts, printer);

	if (!counts->has_heading)
		outbuf__printf(counts->out, "%3s %8s %15s %15s %15s %15s %s\n", "CPU", "THREAD", "VAL", "ENA",
			       "RUN", "TIME", "EVENT");
	counts->has_heading = true;
	outbuf__printf(counts->out, "%3d %8d %15" PRIu64 " %15" PRIu64 " %15" PRIu64 " %15" PRIu64 " %s\n",
		       counted->cpu, counted->tid, counted->count.value, counted->count.enabled,
		       counted->count.running, counted->time, counted->evsel->name);
	return NULL;
}

static struct error *script_counts__pass_event(struct script_counts *counts, const struct evsel *evsel,
					       struct count_sink *sink)
{
	struct count_set *now = &counts->reader.counts;
	const struct event_counts *event = count_set__event(now, evsel);

	vec__for_each(slot, &event->slots) {
		struct count *before =
			event_counts__at(count_set__event(&counts->before, evsel), slot->cpu, slot->thread);
		struct counted counted = {
			.evsel = evsel,
			.cpu = slot->cpu,
			.tid = now->thread_list.threads.at[slot->thread].tid,
			.time = now->elapsed,
			.count = count__since(&slot->count, before),
		};

		if (event->is_snapshot)
			counted.count.value = slot->count.value;
		*before = slot->count;
		TRY(sink->add(sink, &counted));
	}
	return NULL;
}

struct error *script_counts__take(struct script_counts *counts, const struct record *rec,
				  struct count_sink *sink)
{
	bool ends_round = false;

	/* A recording of samples has a map of threads too, which means nothing here. */
	if (rec->type == USER_RECORD_THREAD_MAP &&
	    counts->reader.counts.thread_list.state == THREAD_LIST_WHOLE)
		return NULL;
	TRY(stat_reader__take(&counts->reader, rec, &ends_round));
	if (!ends_round)
		return NULL;

	counts->printer.add = print_count;
	sink = sink ?: &counts->printer;
	evlist__for_each(evsel, counts->reader.counts.evlist)
		TRY(script_counts__pass_event(counts, evsel, sink));
	return sink->end_round ? sink->end_round(sink, counts->reader.counts.elapsed) : NULL;
}

void script_counts__exit(struct script_counts *counts)
{
	stat_reader__exit(&counts->reader);
	count_set__exit(&counts->before);
}
