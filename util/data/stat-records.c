// SPDX-License-Identifier: GPL-2.0
#include "util/data/stat-records.h"

#include "util/event/names.h"

/* Our own additions, in the misc field of a STAT record, which other readers ignore. */
#define MISC_STAT_OWN_TIMES BIT(0)
#define MISC_STAT_SNAPSHOT BIT(1)

enum setting_tag { SETTING_AGGREGATION, SETTING_INTERVAL, SETTING_SCALE, SETTING_CACHE_LEVEL, NR_SETTINGS };
enum round_kind { ROUND_INTERVAL, ROUND_FINAL };

void stat_settings__put(const struct stat_settings *settings, struct outbuf *out)
{
	const u64 values[NR_SETTINGS] = { settings->aggregation, settings->interval_ms, settings->scales,
					  settings->cache_level };
	size_t start = record__begin(out, USER_RECORD_STAT_CONFIG, 0);

	outbuf__put_u64(out, NR_SETTINGS);
	for (u64 tag = 0; tag < NR_SETTINGS; tag++) {
		outbuf__put_u64(out, tag);
		outbuf__put_u64(out, values[tag]);
	}
	record__end(out, start);
}

static void count_slot__put(const struct count_slot *slot, u64 id, u16 misc, struct outbuf *out)
{
	size_t start = record__begin(out, USER_RECORD_STAT, misc);

	outbuf__put_u64(out, id);
	outbuf__put_u32(out, slot->cpu);
	outbuf__put_u32(out, slot->thread);
	outbuf__put_u64(out, slot->count.value);
	outbuf__put_u64(out, slot->count.enabled);
	outbuf__put_u64(out, slot->count.running);
	record__end(out, start);
}

void count_set__put_round(const struct count_set *counts, bool is_interval, struct outbuf *out)
{
	size_t start;

	evlist__for_each(evsel, counts->evlist) {
		const struct event_counts *event = &counts->events.at[evsel->index];
		u16 misc = MISC_STAT_OWN_TIMES | (event->is_snapshot ? MISC_STAT_SNAPSHOT : 0);

		vec__for_each(slot, &event->slots)
			count_slot__put(slot, evsel->ids.at[0], misc, out);
	}
	start = record__begin(out, USER_RECORD_STAT_ROUND, 0);
	outbuf__put_u64(out, is_interval ? ROUND_INTERVAL : ROUND_FINAL);
	outbuf__put_u64(out, counts->elapsed);
	record__end(out, start);
}

/*
 * Upstream renumbered the aggregation modes when it added the one by cache. The header does not describe
 * clusters, so that mode becomes a plain sum, like those that we lack.
 */
static enum aggregation aggregation__from_file(u64 number, bool knows_caches)
{
	static const enum aggregation older[] = { AGGREGATE_CPU, AGGREGATE_ALL,	 AGGREGATE_SOCKET,
						  AGGREGATE_DIE, AGGREGATE_CORE, AGGREGATE_THREAD,
						  AGGREGATE_ALL, AGGREGATE_NODE };

	if (knows_caches && number == AGGREGATE_CACHE)
		return AGGREGATE_CACHE;
	array__for_each(known, older) {
		if (number == (knows_caches ? *known : (u64)(known - older)))
			return *known;
	}
	return AGGREGATE_ALL;
}

static struct error *stat_settings__parse(struct stat_settings *settings, const struct record *rec)
{
	u64 values[NR_SETTINGS] = { [SETTING_AGGREGATION] = AGGREGATE_ALL, [SETTING_SCALE] = true };
	struct cursor in = record__body(rec);
	u64 nr = cursor__u64(&in);

	if (!cursor__has_array(&in, nr, 2 * sizeof(u64)))
		return record__error(rec, "it claims %" PRIu64 " settings, more than it holds", nr);
	for (u64 i = 0; i < nr; i++) {
		u64 tag = cursor__u64(&in), value = cursor__u64(&in);

		if (tag < NR_SETTINGS)
			values[tag] = value;
	}
	*settings = (struct stat_settings){
		.aggregation = aggregation__from_file(values[SETTING_AGGREGATION], nr > SETTING_CACHE_LEVEL),
		.interval_ms = values[SETTING_INTERVAL],
		.scales = values[SETTING_SCALE],
		.cache_level = values[SETTING_CACHE_LEVEL],
	};
	return NULL;
}

static struct error *stat_reader__take_count(struct stat_reader *self, const struct record *rec)
{
	struct cursor in = record__body(rec);
	u64 id = cursor__u64(&in);
	const struct event_id *known = evlist__find_id(&self->reader->evlist, id);
	s32 cpu = (s32)cursor__u32(&in);
	u32 thread = cursor__u32(&in);
	struct count count;

	count.value = cursor__u64(&in);
	count.enabled = cursor__u64(&in);
	count.running = cursor__u64(&in);
	TRY(record__check(rec, &in));
	TRY(thread_list__check_whole(&self->counts.thread_list));
	if (!known && !id) /* upstream writes these for the events that it never opens */
		return NULL;
	if (!known)
		return record__error(rec, "no event has the id %" PRIu64, id);
	if (thread >= self->counts.thread_list.threads.nr)
		return record__error(rec, "it is for thread %u of a map of %zu", thread,
				     self->counts.thread_list.threads.nr);
	if (cpu < CPU_ANY || cpu > CPU_MAX)
		return record__error(rec, "there is no CPU %d", cpu);
	*event_counts__at(count_set__event(&self->counts, known->evsel), cpu, thread) = count;
	count_set__event(&self->counts, known->evsel)->is_snapshot = rec->misc & MISC_STAT_SNAPSHOT;
	self->has_own_times = rec->misc & MISC_STAT_OWN_TIMES;
	return NULL;
}

static struct error *stat_reader__end_round(struct stat_reader *self, const struct record *rec)
{
	struct cursor in = record__body(rec);

	cursor__skip(&in, sizeof(u64)); /* its kind, which the settings imply */
	self->counts.elapsed = cursor__u64(&in);
	TRY(record__check(rec, &in));

	/* An event that could not be opened never got an id. */
	evlist__for_each(evsel, self->counts.evlist) {
		struct event_counts *event = count_set__event(&self->counts, evsel);
		bool is_duration =
			evsel->attr.type == EVENT_TYPE_TOOL && evsel->attr.config == TOOL_DURATION_TIME;
		u64 elapsed = self->counts.elapsed;

		event->is_supported = evsel->ids.nr || is_duration;
		if (is_duration && !evsel->ids.nr && self->counts.thread_list.threads.nr)
			*event_counts__at(event, CPU_ANY, 0) = (struct count){ elapsed, elapsed, elapsed };
	}
	if (!self->has_own_times)
		count_set__share_time_among_cores(&self->counts);
	self->nr_rounds++;
	return NULL;
}

struct error *stat_reader__take(struct stat_reader *self, const struct record *rec, bool *ends_round)
{
	self->counts.evlist = &self->reader->evlist;
	*ends_round = rec->type == USER_RECORD_STAT_ROUND;
	if (rec->type == USER_RECORD_THREAD_MAP)
		return thread_list__append_record(&self->counts.thread_list, rec);
	if (rec->type == USER_RECORD_STAT_CONFIG)
		return stat_settings__parse(&self->settings, rec);
	if (rec->type == USER_RECORD_STAT)
		return stat_reader__take_count(self, rec);
	return *ends_round ? stat_reader__end_round(self, rec) : NULL;
}

struct error *stat_reader__next_round(struct stat_reader *self, bool *found)
{
	self->counts.evlist = &self->reader->evlist;
	*found = false;
	for (const struct record *rec; !*found && (rec = reader__next(self->reader));)
		TRY(stat_reader__take(self, rec, found));
	return thread_list__check_whole(&self->counts.thread_list);
}

void stat_reader__exit(struct stat_reader *self)
{
	count_set__exit(&self->counts);
}
