// SPDX-License-Identifier: GPL-2.0
#include "util/event/ring-size.h"

#include <ctype.h>
#include <errno.h>
#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/event/ring.h"
#include "util/event/system.h"

/* The usual kernel.perf_event_mlock_kb allows just this much on each CPU. */
#define USUAL_SIZE (512 * KB)
#define USUAL_MLOCK_KB 516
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

u64 evsel__likely_sample_size(const struct evsel *evsel)
{
	return PLAIN_SAMPLE_SIZE + (evsel__has_user_stack(evsel) ? evsel->attr.sample_stack_user : 0) +
	       (evsel__samples(evsel, PERF_SAMPLE_RAW) ? RAW_DATA_SIZE : 0) +
	       (evsel__samples(evsel, PERF_SAMPLE_CALLCHAIN) ? CALLCHAIN_SIZE : 0);
}

static u64 evsel__bytes_per_sec(const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->attr;
	u64 size = evsel__likely_sample_size(evsel);

	if (!attr->sample_period || evsel__is_dummy(evsel))
		return 0;
	if (attr->freq)
		return size * attr->sample_freq;
	if (evsel__is_tracepoint(evsel) || (attr->type == PERF_TYPE_SOFTWARE && !evsel__is_clock(evsel)))
		return size * BUSY_EVENT_RATE / attr->sample_period;
	return size * min(NSEC_PER_SEC / attr->sample_period, BUSY_EVENT_RATE);
}

size_t ring_size__wanted(const struct evlist *evlist, size_t nr_rings)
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

/* In bytes. */
struct lock_limits {
	u64 of_user, of_process;
};

/* Returns false if there are no limits. Root has them too in a container that lacks CAP_IPC_LOCK. */
static bool lock_limits__read(struct lock_limits *limits)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct capabilities[_LINUX_CAPABILITY_U32S_3] = {};
	struct cpu_map online __cleanup(cpu_map__exit) = {};
	struct rlimit limit = {};

	syscall(SYS_capget, &header, capabilities);
	getrlimit(RLIMIT_MEMLOCK, &limit);
	if ((capabilities[CAP_TO_INDEX(CAP_IPC_LOCK)].effective & CAP_TO_MASK(CAP_IPC_LOCK)) ||
	    limit.rlim_cur == RLIM_INFINITY || sysctl__kernel("perf_event_paranoid", 2) < 0)
		return false;
	error__discard(sysfs__online_cpus(&online));
	limits->of_user =
		(u64)sysctl__kernel("perf_event_mlock_kb", USUAL_MLOCK_KB) * KB * cpu_map__nr(&online);
	limits->of_process = limit.rlim_cur;
	return true;
}

/* Each ring has a control page too. */
static u64 locked_bytes(size_t size, size_t nr_rings)
{
	return (u64)(size + getpagesize()) * nr_rings;
}

static bool lock_limits__allow(const struct lock_limits *limits, size_t size, size_t nr_rings)
{
	u64 needed = locked_bytes(size, nr_rings),
	    left_of_user = limits->of_user - min(needed, limits->of_user);

	return needed <= limits->of_user + limits->of_process &&
	       left_of_user + limits->of_process >= locked_bytes(MIN_DEFAULT_SIZE, nr_rings);
}

size_t ring_size__default(const struct evlist *evlist, size_t nr_rings)
{
	size_t size = ring_size__wanted(evlist, nr_rings);
	struct lock_limits limits;

	if (!lock_limits__read(&limits))
		return size;
	while (size > MIN_DEFAULT_SIZE && !lock_limits__allow(&limits, size, nr_rings))
		size /= 2;
	return size;
}

static size_t event_scope__nr_rings(const struct event_scope *scope)
{
	return cpu_map__has(&scope->cpus, CPU_ANY) ? thread_map__nr(&scope->threads) :
						     cpu_map__nr(&scope->cpus);
}

/* Any other trouble than the limit is left for the real events to meet, and to explain. */
static bool rings_exceed_limit(size_t size, const struct event_scope *scope)
{
	const struct evsel dummy = { .attr = { .type = PERF_TYPE_SOFTWARE,
					       .config = PERF_COUNT_SW_DUMMY,
					       .disabled = 1,
					       .exclude_kernel = 1,
					       .exclude_hv = 1 } };
	VEC(struct ring) rings __cleanup(vec__exit) = {};
	int errnum = 0;

	for (size_t i = 0; !errnum && i < event_scope__nr_rings(scope); i++) {
		int fd __close =
			evsel__open_at(&dummy, 0, scope->cpus.cpus.at[i % cpu_map__nr(&scope->cpus)], -1);

		errnum = fd < 0 ? EBADF : ring__map(vec__add(&rings), fd, size);
	}
	vec__for_each(ring, &rings)
		ring__unmap(ring);
	return errnum == EPERM;
}

size_t ring_size__available(const struct evlist *evlist, const struct event_scope *scope)
{
	size_t nr_rings = event_scope__nr_rings(scope), size = ring_size__default(evlist, nr_rings);
	struct lock_limits limits;

	if (!lock_limits__read(&limits))
		return size;

	/* What fits the process's own limit is certain, and needs no try. */
	while (size > (size_t)getpagesize() && locked_bytes(size, nr_rings) > limits.of_process &&
	       rings_exceed_limit(size, scope))
		size /= 2;
	return size;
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
