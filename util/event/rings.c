// SPDX-License-Identifier: GPL-2.0
#include "util/event/rings.h"

#include <ctype.h>
#include <errno.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/text.h"
#include "util/event/system.h"

/* The usual kernel.perf_event_mlock_kb allows just this much on each CPU. */
#define USUAL_SIZE (512 * KB)
#define MIN_DEFAULT_SIZE (128 * KB)
#define MAX_DEFAULT_SIZE (32 * MB)
#define MAX_DEFAULT_TOTAL (256 * MB)
#define MAX_SIZE (1024 * MB)
#define FILLS_PER_SEC 5

/* Guesses, for what only the workload decides. */
#define BUSY_EVENT_RATE 200000
#define PLAIN_SAMPLE_SIZE 64
#define RAW_DATA_SIZE 64
#define CALLCHAIN_SIZE 256

static u64 evsel__bytes_per_sec(const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->attr;
	u64 size = PLAIN_SAMPLE_SIZE + attr->sample_stack_user;

	size += evsel__samples(evsel, PERF_SAMPLE_RAW) ? RAW_DATA_SIZE : 0;
	size += evsel__samples(evsel, PERF_SAMPLE_CALLCHAIN) ? CALLCHAIN_SIZE : 0;
	if (!attr->sample_period || evsel__is_dummy(evsel))
		return 0;
	if (attr->freq)
		return size * attr->sample_freq;
	if (evsel__is_tracepoint(evsel) || (attr->type == PERF_TYPE_SOFTWARE && !evsel__is_clock(evsel)))
		return size * BUSY_EVENT_RATE / attr->sample_period;
	return size * min(NSEC_PER_SEC / attr->sample_period, BUSY_EVENT_RATE);
}

size_t rings__default_size(const struct evlist *evlist, size_t nr_rings)
{
	size_t size = USUAL_SIZE;
	u64 bytes_per_sec = 0;

	evlist__for_each(evsel, evlist)
		bytes_per_sec += evsel__bytes_per_sec(evsel);
	while (size < bytes_per_sec / FILLS_PER_SEC && size < MAX_DEFAULT_SIZE &&
	       2 * size * nr_rings <= MAX_DEFAULT_TOTAL)
		size *= 2;
	while (size > MIN_DEFAULT_SIZE && nr_rings > MAX_SIZE / size)
		size /= 2;
	return size;
}

size_t rings__likely_size(const struct evlist *evlist, size_t nr_rings)
{
	size_t size = rings__default_size(evlist, nr_rings);
	struct rlimit limit = {};

	getrlimit(RLIMIT_MEMLOCK, &limit);
	while (geteuid() && size > USUAL_SIZE && (u64)(size - USUAL_SIZE) * nr_rings > limit.rlim_cur)
		size /= 2;
	return size;
}

/* Events have CPU maps of their own, so only a CPU's number says which ring a descriptor belongs to. */
static u64 ring_key(const struct evsel *evsel, const struct event_fd *descriptor)
{
	u64 place = descriptor->cpu == CPU_ANY ? BIT(32) | (u32)descriptor->tid : (u32)descriptor->cpu;

	return (u64)evsel->attr.write_backward << 33 | place;
}

static int compare_keys(const void *a, const void *b)
{
	return COMPARE(*(const u64 *)a, *(const u64 *)b);
}

/* Rings are numbered in the order of their keys. */
static void rings__assign(struct rings *rings, struct evlist *evlist)
{
	struct intmap seen __cleanup(intmap__exit) = {};
	u64_vec keys __cleanup(vec__exit) = {};

	evlist__for_each(evsel, evlist) {
		vec__for_each(each, &evsel->fds) {
			if (!intmap__set(&seen, ring_key(evsel, each), each))
				vec__push(&keys, ring_key(evsel, each));
		}
	}
	vec__sort(&keys, compare_keys);

	evlist__for_each(evsel, evlist) {
		vec__for_each(each, &evsel->fds) {
			u64 key = ring_key(evsel, each);
			size_t index =
				(u64 *)bsearch(&key, keys.at, keys.nr, sizeof(key), compare_keys) - keys.at;
			struct shared_ring *shared = vec__slot(&rings->all, index);

			vec__push(&shared->fds, each->fd);
			shared->cpu = each->cpu;
			shared->is_overwritten = evsel->attr.write_backward;
			rings->any_overwritten |= shared->is_overwritten;
			evlist__find_id(evlist, each->id)->ring = (s32)index;
		}
	}
}

/* Maps all of them or none. Returns 0 or an errno. */
static int rings__try_map(struct rings *rings)
{
	vec__for_each(shared, &rings->all) {
		int errnum = (shared->is_overwritten ? ring__map_overwritten : ring__map)(
			&shared->ring, shared->fds.at[0], rings->size);

		if (errnum) {
			vec__for_each(mapped, &rings->all)
				ring__unmap(&mapped->ring);
			return errnum;
		}
	}
	return 0;
}

static struct error *rings__explain_refusal(const struct rings *rings, int errnum)
{
	struct error *err = error__from_errno(errnum, "cannot map %zu ring%s of %zu KB", rings->all.nr,
					      text__plural(rings->all.nr), rings->size / KB);
	struct rlimit limit = {};

	if (errnum != EPERM)
		return errnum == ENOMEM ? error__hint(err, "Ask for smaller ones with -m.") : err;
	getrlimit(RLIMIT_MEMLOCK, &limit);
	return error__hint(err,
			   "A user may lock kernel.perf_event_mlock_kb (now %" PRId64 ") for each CPU, "
			   "and 'ulimit -l' (now %" PRIu64
			   ") beyond that.\nRaise either, or ask for less with -m.",
			   sysctl__kernel("perf_event_mlock_kb", 0), (u64)limit.rlim_cur / KB);
}

/* A ring that is too small for a sample would lose them all. */
static size_t smallest_useful_size(const struct evlist *evlist)
{
	size_t size = getpagesize();

	evlist__for_each(evsel, evlist) {
		while (size < (size_t)2 * evsel->attr.sample_stack_user)
			size *= 2;
	}
	return size;
}

struct error *rings__map(struct rings *rings, struct evlist *evlist, size_t size, struct log *log)
{
	size_t smallest = smallest_useful_size(evlist);
	int errnum;

	if (size && size < smallest)
		return error__hint(
			error__new("a ring of %zu KB is too small for these stack dumps", size / KB),
			"Use at least -m %zuK.", smallest / KB);
	rings__assign(rings, evlist);
	rings->size = size ?: rings__default_size(evlist, rings->all.nr);

	/* Other programs of the user's draw on the same allowance, so only trying can tell what is left. */
	while ((errnum = rings__try_map(rings))) {
		if (size || rings->size <= smallest || (errnum != EPERM && errnum != ENOMEM))
			return rings__explain_refusal(rings, errnum);
		rings->size /= 2;
		rings->is_limited = errnum == EPERM;
	}
	log__debug(log, "mapped %zu rings of %zu KB", rings->all.nr, rings->size / KB);

	vec__for_each(shared, &rings->all) {
		for (size_t i = 1; i < shared->fds.nr; i++) {
			if (ioctl(shared->fds.at[i], PERF_EVENT_IOC_SET_OUTPUT, shared->fds.at[0]))
				return error__from_errno(errno, "cannot make the events share a ring");
		}
	}
	return NULL;
}

void rings__exit(struct rings *rings)
{
	vec__for_each(shared, &rings->all) {
		ring__unmap(&shared->ring);
		vec__exit(&shared->fds);
	}
	vec__exit(&rings->all);
}

bool rings__hand_over(struct rings *rings, const struct cpu_map *cpus, u32 reader)
{
	bool has_any = false;

	vec__for_each(shared, &rings->all) {
		if (!shared->is_overwritten && cpu_map__has(cpus, shared->cpu)) {
			shared->reader = reader;
			has_any = true;
		}
	}
	return has_any;
}

/*
 * A ring wakes every event that writes to it, so it is enough to watch one that still has a thread.
 * poll() passes over the -1 of a ring that has none.
 */
static struct pollfd shared_ring__pollfd(const struct shared_ring *shared)
{
	int fd = shared->nr_ended < shared->fds.nr ? shared->fds.at[shared->nr_ended] : -1;

	return (struct pollfd){ .fd = fd, .events = shared->is_overwritten ? 0 : POLLIN };
}

static void shared_ring__skip_ended(struct shared_ring *shared)
{
	struct pollfd next;

	do {
		shared->nr_ended++;
		next = shared_ring__pollfd(shared);
	} while (poll(&next, 1, 0) > 0 && (next.revents & POLLHUP));
}

struct error *rings__wait(struct rings *rings, u32 reader, struct pollfd *others, size_t nr_others,
			  int timeout_ms)
{
	VEC(struct pollfd) fds __cleanup(vec__exit) = {};

	vec__for_each(shared, &rings->all)
		vec__push(&fds, shared->reader == reader ? shared_ring__pollfd(shared) :
							   (struct pollfd){ .fd = -1 });
	for (size_t i = 0; i < nr_others; i++)
		vec__push(&fds, others[i]);
	if (poll(fds.at, fds.nr, timeout_ms) < 0 && errno != EINTR)
		return error__from_errno(errno, "cannot wait for events");

	vec__for_each(polled, &fds) {
		size_t i = polled - fds.at;

		if (i >= rings->all.nr)
			others[i - rings->all.nr] = *polled;
		else if (polled->revents & POLLHUP)
			shared_ring__skip_ended(&rings->all.at[i]);
	}
	return NULL;
}

bool rings__have_ended(const struct rings *rings)
{
	vec__for_each(shared, &rings->all) {
		if (shared->nr_ended < shared->fds.nr)
			return false;
	}
	return true;
}

struct error *rings__drain(struct rings *rings, u32 reader, struct record_sink *sink, u64 *drained)
{
	vec__for_each(shared, &rings->all) {
		u64 before = *drained;

		if (shared->is_overwritten || shared->reader != reader)
			continue;
		TRY(ring__drain(&shared->ring, sink, drained));
		if (*drained - before + UINT16_MAX > rings->size)
			rings->has_run_full = true;
	}
	return NULL;
}

struct error *rings__dump(struct rings *rings, struct record_sink *sink)
{
	vec__for_each(shared, &rings->all) {
		if (shared->is_overwritten)
			TRY(ring__dump(&shared->ring, shared->fds.at[0], sink));
	}
	return NULL;
}

struct error *option__ring_size(void *field, const char *arg, bool negated __maybe_unused)
{
	size_t *size = field;
	u64 wanted;

	if (!text__to_size(arg, &wanted) || !wanted)
		return error__new("'%s' is neither a number of pages nor a size, such as 16M", arg);
	if (wanted <= MAX_SIZE && isdigit((u8)arg[strlen(arg) - 1]))
		wanted *= getpagesize();
	if (wanted > MAX_SIZE)
		return error__new("a ring can have at most %zu MB", MAX_SIZE / MB);
	for (*size = getpagesize(); *size < wanted;)
		*size *= 2;
	return NULL;
}
