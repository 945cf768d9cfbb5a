// SPDX-License-Identifier: GPL-2.0
#include "util/trace/lanes.h"

#include <errno.h>
#include <linux/bpf.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/file.h"
#include "util/data/sideband.h"
#include "util/event/parse.h"

#define CPUS_PER_LANE 4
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

void lanes__plan(struct lanes *lanes, size_t size, struct bpf_settings *settings)
{
	long nr_cpus = max(sysconf(_SC_NPROCESSORS_ONLN), 1L);

	lanes->size = size ?: DEFAULT_SIZE;
	settings->nr_lanes = lanes->nr = min((nr_cpus + CPUS_PER_LANE - 1) / CPUS_PER_LANE, MAX_LANES);
	settings->wakeup_size = min(lanes->size / 4, WAKEUP_SIZE);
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

static size_t lanes__mapped_size(const struct lanes *lanes)
{
	return getpagesize() + 2 * lanes->size;
}

/* A lane is readable whenever it is not empty, so only an edge tells that the program has woken us. */
static struct error *lanes__map(struct lanes *lanes, int fd)
{
	struct lane lane = {
		.tail = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0),
		.head = mmap(NULL, lanes__mapped_size(lanes), PROT_READ, MAP_SHARED, fd, getpagesize()),
	};

	vec__push(&lanes->all, lane);
	if (lane.tail == MAP_FAILED || lane.head == MAP_FAILED ||
	    epoll_ctl(lanes->epoll_fd, EPOLL_CTL_ADD, fd, &(struct epoll_event){ EPOLLIN | EPOLLET }))
		return error__hint(error__from_errno(errno, "cannot map the BPF program's ring"),
				   "Ask for a smaller one with -m, or use --no-bpf.");
	return NULL;
}

struct error *lanes__open(struct lanes *lanes, struct copier *copier, struct evlist *evlist)
{
	lanes->copier = copier;
	lanes->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	if (lanes->epoll_fd < 0)
		return error__from_errno(errno, "cannot wait for the BPF program");
	for (u32 i = 0; i < lanes->nr; i++)
		TRY(lanes__map(lanes, copier__lane_fd(copier, i)));
	TRY(add_tracepoint(evlist, "raw_syscalls:sys_enter", &lanes->enter));
	return add_tracepoint(evlist, "raw_syscalls:sys_exit", &lanes->exit);
}

void lanes__exit(struct lanes *lanes)
{
	vec__for_each(lane, &lanes->all) {
		if (lane->tail != MAP_FAILED)
			munmap(lane->tail, getpagesize());
		if (lane->head != MAP_FAILED)
			munmap((void *)lane->head, lanes__mapped_size(lanes));
	}
	if (lanes->copier)
		closep(&lanes->epoll_fd);
	vec__exit(&lanes->all);
	outbuf__exit(&lanes->batch);
}

struct pollfd lanes__pollfd(const struct lanes *lanes)
{
	return (struct pollfd){ .fd = lanes->all.nr ? lanes->epoll_fd : -1, .events = POLLIN };
}

/* As of a perf ring, one record marks the place, and another adds to the event's total. */
static void lanes__put_loss(struct lanes *lanes, struct lane *lane, u32 nr_lost)
{
	struct sample id = { .evsel = lanes->enter,
			     .id = FIRST_ID + lanes->enter->index,
			     .time = lane->latest_time };
	struct lost_record lost = { id.id, nr_lost - lane->nr_lost };

	lost_record__put(&lost, PERF_RECORD_LOST, &id, &lanes->batch);
	lost_record__put(&lost, PERF_RECORD_LOST_SAMPLES, &id, &lanes->batch);
	lane->nr_lost = nr_lost;
}

static bool lane__has_lost_more(const struct lane *lane, u32 nr_lost)
{
	return (s32)(nr_lost - lane->nr_lost) > 0;
}

static void lanes__put_sample(struct lanes *lanes, struct lane *lane, const struct stamp *stamp, size_t size)
{
	const u16 *raw = (const void *)(stamp + 1); /* begins with the tracepoint's id */
	const struct evsel *evsel = *raw == lanes->enter->attr.config ? lanes->enter : lanes->exit;
	size_t raw_size = size - sizeof(*stamp), whole = ALIGN_UP(sizeof(struct sample_fields) + raw_size, 8);
	struct sample_fields *fields;

	/* A report that another has overtaken was still on its way at the other's time. */
	lane->latest_time = max(lane->latest_time, stamp->time);
	if (unlikely(lane__has_lost_more(lane, stamp->nr_lost)))
		lanes__put_loss(lanes, lane, stamp->nr_lost);

	fields = (void *)outbuf__append(&lanes->batch, whole);
	memset((u8 *)fields + whole - sizeof(u64), 0, sizeof(u64));
	*fields = (struct sample_fields){
		.header = { PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL, whole },
		.id = FIRST_ID + evsel->index,
		.pid = stamp->pid,
		.tid = stamp->tid,
		.time = lane->latest_time,
		.cpu = stamp->cpu,
		.raw_size = whole - sizeof(*fields),
	};
	memcpy(fields + 1, raw, raw_size);
}

/* Fills the batch from the reports before `head`. Returns false if one of them is still being written. */
static bool lanes__read(struct lanes *lanes, struct lane *lane, u64 head)
{
	const u8 *data = (const u8 *)lane->head + getpagesize();
	u64 tail = *lane->tail;
	u32 size = 0;

	while (tail != head && lanes->batch.len < BATCH_SIZE) {
		const u8 *report = data + (tail & (lanes->size - 1));

		size = __atomic_load_n((const u32 *)report, __ATOMIC_ACQUIRE);
		if (size & BPF_RINGBUF_BUSY_BIT)
			break;
		lanes__put_sample(lanes, lane, (const void *)(report + BPF_RINGBUF_HDR_SZ), size);
		tail += ALIGN_UP(BPF_RINGBUF_HDR_SZ + size, 8);
	}
	__atomic_store_n(lane->tail, tail, __ATOMIC_RELEASE);
	return !(size & BPF_RINGBUF_BUSY_BIT);
}

static struct error *lanes__drain_one(struct lanes *lanes, u32 index, struct record_sink *sink)
{
	struct lane *lane = &lanes->all.at[index];
	u32 nr_lost = copier__nr_lost(lanes->copier, index);
	u64 head = __atomic_load_n(lane->head, __ATOMIC_ACQUIRE);
	bool goes_on;

	do {
		lanes->batch.len = 0;
		goes_on = lanes__read(lanes, lane, head);
		lanes->is_held_up |= !goes_on;

		/* No report may ever come to tell of these. */
		if (*lane->tail == head && lane__has_lost_more(lane, nr_lost))
			lanes__put_loss(lanes, lane, nr_lost);
		TRY(sink->deliver(sink, lanes->batch.data, lanes->batch.len));
	} while (goes_on && *lane->tail != head);
	return NULL;
}

struct error *lanes__drain(struct lanes *lanes, struct record_sink *sink)
{
	struct epoll_event edges[MAX_LANES];

	if (lanes->all.nr)
		epoll_wait(lanes->epoll_fd, edges, MAX_LANES, 0);
	lanes->is_held_up = false;
	for (u32 i = 0; i < lanes->all.nr; i++)
		TRY(lanes__drain_one(lanes, i, sink));
	return NULL;
}

struct error *lanes__finish(struct lanes *lanes, struct record_sink *sink)
{
	if (lanes->copier)
		copier__stop(lanes->copier);
	TRY(lanes__drain(lanes, sink));

	/* The command's last calls may lie behind the report of a task that was interrupted. */
	while (lanes->is_held_up) {
		sched_yield();
		TRY(lanes__drain(lanes, sink));
	}
	return NULL;
}
