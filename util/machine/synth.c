// SPDX-License-Identifier: GPL-2.0
/* The records that describe the run itself. */
#include "util/machine/synth.h"

#include "lib/file.h"
#include "util/event/open.h"
#include "util/event/system.h"

#define COMM_SIZE 16
#define ID_INDEX_MAX_ENTRIES ((RECORD_MAX_SIZE - RECORD_HEADER_SIZE - sizeof(u64)) / (4 * sizeof(u64)))
#define CPU_MAP_AS_LIST 0

_Static_assert(RECORD_FINISHED_ROUND == USER_RECORD_FINISHED_ROUND, "the rings' marker has the wrong type");

void synth__exit(struct synth *synth)
{
	outbuf__exit(&synth->pending);
	intmap__exit(&synth->known_files);
	arena__exit(&synth->arena);
}

/* Readers take an id of 0 for the first event, and a time of 0 for before all else. */
struct sample synth__sample_id(const struct synth *synth)
{
	return (struct sample){ .evsel = evlist__at(synth->evlist, 0), .time = synth->time };
}

struct error *synth__flush(struct synth *synth)
{
	size_t size = synth->pending.len;

	synth->pending.len = 0;
	return size ? synth->sink->deliver(synth->sink, synth->pending.data, size) : NULL;
}

static struct error *synth__end_record(struct synth *synth, size_t start)
{
	record__end(&synth->pending, start);
	return synth__flush(synth);
}

struct error *synth__id_index(struct synth *synth)
{
	u64_vec ids __cleanup(vec__exit) = {};
	struct outbuf *out = &synth->pending;

	evlist__for_each(evsel, synth->evlist) {
		vec__for_each(id, &evsel->ids)
			vec__push(&ids, *id);
	}
	for (size_t next = 0; next < ids.nr;) {
		size_t start = record__begin(out, USER_RECORD_ID_INDEX, 0);
		size_t end = min(ids.nr, next + ID_INDEX_MAX_ENTRIES);

		outbuf__put_u64(out, end - next);
		for (; next < end; next++) {
			const struct event_id *id = evlist__find_id(synth->evlist, ids.at[next]);

			outbuf__put_u64(out, ids.at[next]);
			outbuf__put_u64(out, (s64)id->ring);
			outbuf__put_u64(out, (s64)id->cpu);
			outbuf__put_u64(out, (s64)id->tid);
		}
		TRY(synth__end_record(synth, start));
	}
	return NULL;
}

/* As a plain list, which every reader knows. */
static void cpu_map__put(const struct cpu_map *cpus, struct outbuf *out)
{
	outbuf__put_u16(out, CPU_MAP_AS_LIST);
	outbuf__put_u16(out, cpu_map__nr(cpus));
	cpu_map__for_each(cpu, cpus)
		outbuf__put_u16(out, *cpu);
}

/* Upstream rejects "any CPU" as an event's own, and wants those that it could count on instead. */
static void evsel__put_cpus(const struct evsel *evsel, struct outbuf *out)
{
	struct cpu_map online __cleanup(cpu_map__exit) = {};
	bool is_anywhere = !cpu_map__nr(&evsel->cpus) || cpu_map__has(&evsel->cpus, CPU_ANY);

	cpu_map__put(is_anywhere && !error__discard(sysfs__online_cpus(&online)) ? &online : &evsel->cpus,
		     out);
}

static void put_update(const struct evsel *evsel, enum event_update_kind kind, struct outbuf *out)
{
	size_t start = record__begin(out, USER_RECORD_EVENT_UPDATE, 0);

	outbuf__put_u64(out, kind);
	outbuf__put_u64(out, evsel->ids.at[0]);
	if (kind == EVENT_UPDATE_CPUS)
		evsel__put_cpus(evsel, out);
	else if (kind == EVENT_UPDATE_SCALE)
		outbuf__write(out, &evsel->scale, sizeof(evsel->scale));
	else
		record__put_string(out, kind == EVENT_UPDATE_UNIT ? evsel->unit : evsel->name, sizeof(u64));
	record__end(out, start);
}

struct error *synth__event_updates(struct synth *synth)
{
	evlist__for_each(evsel, synth->evlist) {
		if (!evsel->ids.nr)
			continue;
		if (evsel->unit)
			put_update(evsel, EVENT_UPDATE_UNIT, &synth->pending);
		if (evsel->scale != 1)
			put_update(evsel, EVENT_UPDATE_SCALE, &synth->pending);
		put_update(evsel, EVENT_UPDATE_CPUS, &synth->pending);
		put_update(evsel, EVENT_UPDATE_NAME, &synth->pending);
	}
	return synth__flush(synth);
}

static void put_thread_entry(const struct thread_id *thread, struct outbuf *out)
{
	char *comm __free = file__read_text("/proc/%d/comm", thread->tid);
	size_t len = comm ? strnlen(comm, COMM_SIZE - 1) : 0;

	outbuf__put_u64(out, (s64)thread->tid);
	outbuf__write(out, comm, len);
	outbuf__repeat(out, 0, (s64)(COMM_SIZE - len));
}

struct error *synth__thread_map(struct synth *synth, const struct thread_map *threads)
{
	size_t next = 0, nr = thread_map__nr(threads);

	do {
		size_t end = min(nr, next + THREAD_MAP_MAX_ENTRIES);
		size_t start = record__begin(&synth->pending, USER_RECORD_THREAD_MAP,
					     end < nr ? PERF_RECORD_MISC_THREAD_MAP_MORE : 0);

		outbuf__put_u64(&synth->pending, end - next);
		for (; next < end; next++)
			put_thread_entry(&threads->threads.at[next], &synth->pending);
		TRY(synth__end_record(synth, start));
	} while (next < nr);
	return NULL;
}

struct error *synth__cpu_map(struct synth *synth, const struct cpu_map *cpus)
{
	size_t start = record__begin(&synth->pending, USER_RECORD_CPU_MAP, 0);

	cpu_map__put(cpus, &synth->pending);
	return synth__end_record(synth, start);
}

struct error *synth__finished_init(struct synth *synth)
{
	return synth__end_record(synth, record__begin(&synth->pending, USER_RECORD_FINISHED_INIT, 0));
}
