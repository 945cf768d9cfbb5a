// SPDX-License-Identifier: GPL-2.0
#include "util/trace/ring-samples.h"

#include <sched.h>
#include <unistd.h>

#include "lib/clock.h"
#include "util/data/sideband.h"
#include "util/event/parse.h"
#include "util/trace/notes.h"

#define CPUS_PER_RING 4
#define DEFAULT_SIZE (16 * MB)
#define WAKEUP_SIZE (512 * KB)
#define BATCH_SIZE (64 * KB)

/* The kernel counts its ids up from 1. */
#define FIRST_ID (UINT64_C(1) << 61)

#define SAMPLE_FIELDS \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_RAW)

struct sample_fields {
	struct perf_event_header header;
	u64 id;
	u32 pid, tid;
	u64 time;
	u32 cpu, reserved;
	u32 raw_size;
} __attribute__((packed));

static const char *const ring_maps[MAX_BPF_RINGS] = { "ring0", "ring1", "ring2", "ring3",
						      "ring4", "ring5", "ring6", "ring7" };

void ring_samples__plan(struct ring_samples *self, size_t size, struct bpf_settings *settings)
{
	long nr_cpus = max(sysconf(_SC_NPROCESSORS_ONLN), 1L);

	self->ring_size = size ?: DEFAULT_SIZE;
	self->nr_rings = min((nr_cpus + CPUS_PER_RING - 1) / CPUS_PER_RING, MAX_BPF_RINGS);
	settings->nr_rings = self->nr_rings;
	settings->wakeup_size =
		min(self->ring_size / 4 / ((nr_cpus + self->nr_rings - 1) / self->nr_rings), WAKEUP_SIZE);
}

void ring_samples__size_maps(struct ring_samples *self, struct bpf_load_config *config)
{
	for (u32 i = 0; i < MAX_BPF_RINGS; i++) {
		size_t size = i < self->nr_rings ? self->ring_size : (size_t)getpagesize();

		self->map_sizes[i] = (struct bpf_map_size){ ring_maps[i], size };
	}
	config->sizes = self->map_sizes;
	config->nr_sizes = MAX_BPF_RINGS;
}

/* As in a perf ring, one record marks the gap, and another adds to the event's total. */
static void ring_samples__put_loss(struct ring_samples *self, struct ring_progress *ring, u32 nr_lost)
{
	struct sample id = { .evsel = self->events[REPORT_ENTRY],
			     .id = self->events[REPORT_ENTRY]->ids.at[0],
			     .time = ring->latest_time };
	struct lost_record lost = { id.id, nr_lost - ring->nr_lost };

	lost_record__put(&lost, PERF_RECORD_LOST, &id, &self->samples);
	lost_record__put(&lost, PERF_RECORD_LOST_SAMPLES, &id, &self->samples);
	ring->nr_lost = nr_lost;
}

static bool ring_progress__has_lost_more(const struct ring_progress *ring, u32 nr_lost)
{
	return (s32)(nr_lost - ring->nr_lost) > 0;
}

static void ring_samples__deliver(struct ring_samples *self)
{
	if (!self->failure)
		self->failure = self->sink->deliver(self->sink, self->samples.data, self->samples.len);
	self->samples.len = 0;
}

static void ring_samples__consume(struct bpf_rings *rings, size_t index, const void *report, size_t size)
{
	struct ring_samples *self = container_of(rings, struct ring_samples, rings);
	struct ring_progress *ring = &self->progress[index];
	const struct report_header *header = report;
	const struct evsel *evsel = self->events[header->event];
	size_t raw_size = size - sizeof(*header),
	       whole = ALIGN_UP(sizeof(struct sample_fields) + raw_size, 8);
	struct sample_fields *fields;

	/* A report that another has overtaken was still on its way at the other's time. */
	ring->latest_time = max(ring->latest_time, header->time);
	if (unlikely(ring_progress__has_lost_more(ring, header->nr_lost)))
		ring_samples__put_loss(self, ring, header->nr_lost);

	fields = (void *)outbuf__append(&self->samples, whole);
	memset((u8 *)fields + whole - sizeof(u64), 0, sizeof(u64));
	*fields = (struct sample_fields){
		.header = { PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL, whole },
		.id = evsel->ids.at[0],
		.pid = header->pid,
		.tid = header->tid,
		.time = ring->latest_time,
		.cpu = header->cpu,
		.raw_size = whole - sizeof(*fields),
	};
	memcpy(fields + 1, header + 1, raw_size);
	if (self->samples.len >= BATCH_SIZE)
		ring_samples__deliver(self);
}

static struct error *add_tracepoint(struct evlist *evlist, const char *name, struct evsel **added)
{
	struct evsel *evsel;

	TRY(evlist__parse(evlist, name));
	*added = evsel = vec__last(&evlist->evsels);
	evsel->attr.sample_type = SAMPLE_FIELDS;
	evsel->attr.sample_period = 1;
	evsel->attr.sample_id_all = 1;
	evlist__add_id(evlist, evsel, FIRST_ID + evsel->index);
	return NULL;
}

struct error *ring_samples__open(struct ring_samples *self, struct loaded_bpf *bpf, struct evlist *evlist)
{
	self->bpf = bpf;
	self->rings.consume = ring_samples__consume;
	for (u32 i = 0; i < self->nr_rings; i++)
		TRY(error__hint(bpf_rings__add(&self->rings, bpf, ring_maps[i], self->ring_size),
				"Ask for a smaller one with -m, or use --no-bpf."));
	TRY(add_tracepoint(evlist, "raw_syscalls:sys_enter", &self->events[REPORT_ENTRY]));
	TRY(add_tracepoint(evlist, "raw_syscalls:sys_exit", &self->events[REPORT_EXIT]));
	self->events[REPORT_NOTE] = evlist__add_unopened(evlist, REPORTS_EVENT);
	self->events[REPORT_NOTE]->attr.sample_type = SAMPLE_FIELDS;
	return NULL;
}

void ring_samples__exit(struct ring_samples *self)
{
	bpf_rings__exit(&self->rings);
	outbuf__exit(&self->samples);
}

/* Once a report from after `start` has been read, so have all those that the ring held at that time. */
static void ring_samples__drain_one(struct ring_samples *self, u32 index, u64 start)
{
	struct ring_progress *ring = &self->progress[index];
	enum bpf_ring_state state;
	u32 nr_lost = 0;

	loaded_bpf__look_up(self->bpf, "ring_losses", &index, &nr_lost);
	do
		state = bpf_rings__read(&self->rings, index);
	while (state == BPF_RING_WAS_READ && ring->latest_time < start);

	if (state == BPF_RING_WAS_BUSY)
		self->is_held_up = true;
	else if (ring_progress__has_lost_more(ring, nr_lost))
		ring_samples__put_loss(self, ring, nr_lost); /* no report may ever come to tell of these */
	ring_samples__deliver(self);
}

static struct error *ring_samples__drain_until(struct ring_samples *self, struct record_sink *sink, u64 time)
{
	bpf_rings__clear_wakeups(&self->rings);
	self->sink = sink;
	self->is_held_up = false;
	for (u32 i = 0; i < self->rings.all.nr; i++)
		ring_samples__drain_one(self, i, time);
	return take(self->failure);
}

struct error *ring_samples__drain(struct ring_samples *self, struct record_sink *sink)
{
	return ring_samples__drain_until(self, sink, clock__now());
}

struct error *ring_samples__finish(struct ring_samples *self, struct record_sink *sink)
{
	if (self->bpf)
		loaded_bpf__detach(self->bpf);
	TRY(ring_samples__drain_until(self, sink, UINT64_MAX));

	/* The command's last calls may lie behind the report of a task that was interrupted. */
	while (self->is_held_up) {
		sched_yield();
		TRY(ring_samples__drain_until(self, sink, UINT64_MAX));
	}
	return NULL;
}
