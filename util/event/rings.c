// SPDX-License-Identifier: GPL-2.0
#include "util/event/rings.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/text.h"
#include "util/event/system.h"

/* Events have CPU maps of their own, so only a CPU's number says which ring a descriptor belongs to. */
static u64 ring_key(const struct evsel *evsel, const struct event_fd *descriptor)
{
	u64 owner = descriptor->cpu == CPU_ANY ? BIT(32) | (u32)descriptor->tid : (u32)descriptor->cpu;

	return (u64)evsel->attr.write_backward << 33 | owner;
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
	vec__sort(&keys, u64__compare);

	evlist__for_each(evsel, evlist) {
		vec__for_each(each, &evsel->fds) {
			u64 key = ring_key(evsel, each);
			size_t index =
				(u64 *)bsearch(&key, keys.at, keys.nr, sizeof(key), u64__compare) - keys.at;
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
	rings->size = size ?: max(ring_size__default(evlist, rings->all.nr), smallest);
	rings->is_limited = !size && rings->size < ring_size__wanted(evlist, rings->all.nr);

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
