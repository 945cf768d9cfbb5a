// SPDX-License-Identifier: GPL-2.0
/*
 * perf bench futex: the kernel's hash table of futexes, waking, requeueing, and locks that inherit priority.
 */
#include <errno.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "lib/clock.h"
#include "lib/estimate.h"
#include "util/bench/bench.h"
#include "util/bench/tasks.h"

/* From Linux 6.17 on, a process has a hash table of its own. */
#define PRCTL_FUTEX_HASH 78
#define SET_BUCKETS 1
#define GET_BUCKETS 2

/* The time that threads get to fall asleep. One that is late is waited for, within the measurement. */
#define USEC_TO_BLOCK 100000

struct futex_bench {
	u32 nr_threads, seconds;
	u32 nr_futexes; /* for each thread */
	u32 at_a_time;	/* how many one call wakes or requeues */
	u32 nr_wakers;
	int nr_buckets; /* -1 leaves it to the kernel */
	bool locks_memory, is_shared, is_silent, inherits_priority, broadcasts, has_many_locks;

	u32 first, second; /* the futexes that all the threads use */
};

struct futex_thread {
	struct futex_bench *bench;
	struct bench_tasks *tasks;
	u32 *futexes;
	u64 result; /* operations or nanoseconds */
};

static long futex_bench__call(const struct futex_bench *bench, u32 *word, int operation, u32 value,
			      unsigned long second_value, u32 *second_word)
{
	return bench__futex(word, operation | (bench->is_shared ? 0 : FUTEX_PRIVATE_FLAG), value,
			    second_value, second_word);
}

static const char *futex_bench__sharing(const struct futex_bench *bench)
{
	return bench->is_shared ? "shared" : "private";
}

static struct error *futex_bench__prepare(struct futex_bench *bench, struct bench_run *run,
					  const struct option *options)
{
	*bench = (struct futex_bench){ .nr_threads = bench__nr_cpus(),
				       .seconds = 10,
				       .nr_futexes = 1024,
				       .at_a_time = 1,
				       .nr_buckets = -1 };
	TRY(bench_run__parse(run, options, bench));
	if (bench->locks_memory && mlockall(MCL_CURRENT | MCL_FUTURE))
		return error__from_errno(errno, "cannot lock the memory");
	if (bench->nr_buckets >= 0 && prctl(PRCTL_FUTEX_HASH, SET_BUCKETS, bench->nr_buckets, 0, 0))
		return error__hint(error__from_errno(errno, "cannot have %d hash buckets", bench->nr_buckets),
				   "That needs Linux 6.17, and 0 or a power of two.");
	outbuf__printf(run->out, "Run summary [PID %d]: ", getpid());
	return NULL;
}

static void futex_bench__print_hashing(const struct futex_bench *bench, struct outbuf *out)
{
	int nr = prctl(PRCTL_FUTEX_HASH, GET_BUCKETS, 0, 0, 0);

	if (nr <= 0)
		outbuf__puts(out, "Futex hashing: global hash\n");
	else if (bench->nr_buckets < 0)
		outbuf__printf(out, "Futex hashing: auto resized to %d buckets\n", nr);
	else
		outbuf__printf(out, "Futex hashing: %d hash buckets\n", nr);
}

/* ---- Operations in a fixed time ---- */

/* A wait for a value that the futex does not have only finds the futex's bucket. */
static int look_futexes_up(void *context)
{
	struct futex_thread *thread = context;
	u64 nr = 0;

	for (; bench_tasks__go_on(thread->tasks); nr += thread->bench->nr_futexes) {
		for (u32 i = 0; i < thread->bench->nr_futexes; i++) {
			if (futex_bench__call(thread->bench, &thread->futexes[i], FUTEX_WAIT, 1, 0, NULL) &&
			    errno != EAGAIN)
				return errno;
		}
	}
	thread->result = nr;
	return 0;
}

static int lock_and_unlock(void *context)
{
	struct futex_thread *thread = context;

	for (; bench_tasks__go_on(thread->tasks); thread->result++) {
		if (futex_bench__call(thread->bench, thread->futexes, FUTEX_LOCK_PI, 0, 0, NULL))
			return errno;
		usleep(1);
		if (futex_bench__call(thread->bench, thread->futexes, FUTEX_UNLOCK_PI, 0, 0, NULL))
			return errno;
	}
	return 0;
}

/* Each thread has `nr_futexes` of its own, or with 0, they share one. */
static struct error *count_operations(struct futex_bench *bench, struct bench_run *run, bench_work *work,
				      int index_width)
{
	struct futex_thread *threads __free = xcalloc(bench->nr_threads, sizeof(*threads));
	u32 *futexes __free = xcalloc((size_t)bench->nr_threads * bench->nr_futexes + 1, sizeof(*futexes));
	struct bench_tasks tasks __cleanup(bench_tasks__exit) = { .are_pinned = true };
	struct mean rates = {};
	u64 nsec;

	TRY(outbuf__flush(run->out));
	for (u32 i = 0; i < bench->nr_threads; i++) {
		threads[i] = (struct futex_thread){ bench, &tasks, futexes + (size_t)i * bench->nr_futexes };
		TRY(bench_tasks__add(&tasks, work, &threads[i]));
	}
	nsec = bench_tasks__run_for(&tasks, bench->seconds);
	TRY(bench_tasks__wait(&tasks, NULL));

	for (u32 i = 0; i < bench->nr_threads; i++) {
		double rate = (double)threads[i].result * NSEC_PER_SEC / (double)nsec;

		mean__add(&rates, rate);
		if (bench->is_silent)
			continue;
		outbuf__printf(run->out, "[thread %*u] ", index_width, i);
		if (bench->nr_futexes > 1)
			outbuf__printf(run->out, "futexes: %p ... %p", threads[i].futexes,
				       threads[i].futexes + bench->nr_futexes - 1);
		else
			outbuf__printf(run->out, "futex: %p", threads[i].futexes);
		outbuf__printf(run->out, " [ %.0f ops/sec ]\n", rate);
	}
	outbuf__puts(run->out, bench->is_silent ? "" : "\n");
	bench_run__print_average(run, &rates, nsec);
	futex_bench__print_hashing(bench, run->out);
	return NULL;
}

/* ---- The time to wake or move threads that wait ---- */

static int wait_on_first(void *context)
{
	struct futex_bench *bench = context;

	if (!bench->inherits_priority)
		return futex_bench__call(bench, &bench->first, FUTEX_WAIT, 0, 0, NULL) && errno != EAGAIN ?
			       errno :
			       0;
	while (futex_bench__call(bench, &bench->first, FUTEX_WAIT_REQUEUE_PI, 0, 0, &bench->second)) {
		if (errno != EAGAIN)
			return errno;
	}
	return futex_bench__call(bench, &bench->second, FUTEX_UNLOCK_PI, 0, 0, NULL) ? errno : 0;
}

/* Repeats the operation until it has reached `nr` threads, and gives the time. */
static u64 futex_bench__reach(struct futex_bench *bench, u32 *word, int operation, u32 nr)
{
	u64 start = clock__now();

	while (nr) {
		u32 step = min(nr, bench->at_a_time);
		long done = operation == FUTEX_WAKE ?
				    futex_bench__call(bench, word, operation, step, 0, NULL) :
				    futex_bench__call(bench, word, operation, bench->inherits_priority, step,
						      &bench->second);

		/* A kernel that lacks the operation has refused the waiters too, and they tell of it. */
		if (done < 0 && errno != EAGAIN)
			break;
		nr -= min(nr, (u32)max(done, 0));
	}
	return clock__now() - start;
}

static int wake_share(void *context)
{
	struct futex_thread *waker = context;

	waker->result =
		futex_bench__reach(waker->bench, &waker->bench->first, FUTEX_WAKE, waker->bench->at_a_time);
	return 0;
}

static struct error *wake_in_parallel(struct futex_bench *bench, struct mean *msecs)
{
	struct futex_thread *wakers __free = xcalloc(bench->nr_wakers, sizeof(*wakers));
	struct bench_tasks tasks __cleanup(bench_tasks__exit) = {};

	for (u32 i = 0; i < bench->nr_wakers; i++) {
		wakers[i].bench = bench;
		TRY(bench_tasks__add(&tasks, wake_share, &wakers[i]));
	}
	bench_tasks__start(&tasks);
	TRY(bench_tasks__wait(&tasks, NULL));
	for (u32 i = 0; i < bench->nr_wakers; i++)
		mean__add(msecs, (double)wakers[i].result / NSEC_PER_MSEC);
	return NULL;
}

/* One run: the threads block, and are then woken or requeued. */
static struct error *futex_bench__release(struct futex_bench *bench, int operation, struct mean *msecs)
{
	struct bench_tasks waiters __cleanup(bench_tasks__exit) = { .are_pinned = true };
	struct error *err = NULL;

	for (u32 i = 0; i < bench->nr_threads; i++)
		TRY(bench_tasks__add(&waiters, wait_on_first, bench));
	bench_tasks__start(&waiters);
	usleep(USEC_TO_BLOCK);

	if (bench->nr_wakers)
		err = wake_in_parallel(bench, msecs);
	else
		mean__add(msecs,
			  (double)futex_bench__reach(bench, &bench->first, operation, bench->nr_threads) /
				  NSEC_PER_MSEC);
	if (err || operation == FUTEX_CMP_REQUEUE)
		futex_bench__reach(bench, err ? &bench->first : &bench->second, FUTEX_WAKE,
				   bench->nr_threads);
	return error__first(err, bench_tasks__wait(&waiters, NULL));
}

/* `what` starts each line of results. */
static struct error *time_releases(struct futex_bench *bench, struct bench_run *run, int operation,
				   const char *what)
{
	struct mean all = {};

	for (u32 i = 1; i <= run->repeat; i++) {
		struct mean msecs = {};

		TRY(outbuf__flush(run->out));
		TRY(futex_bench__release(bench, operation, &msecs));
		mean__add(&all, msecs.value);
		if (bench->is_silent)
			continue;
		outbuf__printf(run->out, "[Run %u]: %s in %.4f ms", i, what, msecs.value);
		if (bench->nr_wakers)
			outbuf__printf(run->out, " (+-%.2f%%)", mean__error_percent(&msecs));
		outbuf__putc(run->out, '\n');
	}
	outbuf__printf(run->out, "%s in %.4f ms (+-%.2f%%)\n", what, all.value, mean__error_percent(&all));
	futex_bench__print_hashing(bench, run->out);
	return NULL;
}

/* ---- The benchmarks ---- */

#define OPTION_STRUCT struct futex_bench
#define SHARED_OPTIONS                                                                          \
	OPT_INT('b', "buckets", nr_buckets, "n",                                                \
		"use this many hash buckets; 0 is the kernel's global table"),                  \
		OPT_BOOL('m', "mlockall", locks_memory, "lock all memory"),                     \
		OPT_BOOL('S', "shared", is_shared, "use shared futexes, and not private ones"), \
		OPT_BOOL('s', "silent", is_silent, "leave out each thread's or run's line"),    \
		OPT_POSITIVE('t', "threads", nr_threads,                                        \
			     "run this many threads (default: one for each CPU)")
#define RUNTIME_OPTION OPT_POSITIVE('r', "runtime", seconds, "run for this many seconds (default: 10)")

static struct error *bench_hash(struct bench_run *run)
{
	static const struct option options[] = {
		SHARED_OPTIONS,
		RUNTIME_OPTION,
		OPT_POSITIVE('f', "futexes", nr_futexes,
			     "give each thread this many futexes (default: 1024)"),
		OPT_END(),
	};
	struct futex_bench bench;

	TRY(futex_bench__prepare(&bench, run, options));
	outbuf__printf(run->out, "%u threads, each operating on %u [%s] futexes for %u secs.\n\n",
		       bench.nr_threads, bench.nr_futexes, futex_bench__sharing(&bench), bench.seconds);
	return count_operations(&bench, run, look_futexes_up, 2);
}

static struct error *bench_lock_pi(struct bench_run *run)
{
	static const struct option options[] = {
		SHARED_OPTIONS,
		RUNTIME_OPTION,
		OPT_BOOL('M', "multi", has_many_locks, "give each thread a lock of its own"),
		OPT_END(),
	};
	struct futex_bench bench;

	TRY(futex_bench__prepare(&bench, run, options));
	bench.nr_futexes = bench.has_many_locks;
	outbuf__printf(run->out, "%u threads doing pi lock/unlock pairing for %u secs.\n\n", bench.nr_threads,
		       bench.seconds);
	return count_operations(&bench, run, lock_and_unlock, 3);
}

static struct error *bench_wake(struct bench_run *run)
{
	static const struct option options[] = {
		SHARED_OPTIONS,
		OPT_POSITIVE('w', "nwakes", at_a_time, "wake this many threads at a time (default: 1)"),
		OPT_END(),
	};
	char *what __free = NULL;
	struct futex_bench bench;

	TRY(futex_bench__prepare(&bench, run, options));
	outbuf__printf(run->out, "blocking on %u threads (at [%s] futex %p), waking up %u at a time.\n\n",
		       bench.nr_threads, futex_bench__sharing(&bench), &bench.first, bench.at_a_time);
	what = xasprintf("Wokeup %u of %u threads", bench.nr_threads, bench.nr_threads);
	return time_releases(&bench, run, FUTEX_WAKE, what);
}

static struct error *bench_wake_parallel(struct bench_run *run)
{
	static const struct option options[] = {
		SHARED_OPTIONS,
		OPT_POSITIVE('w', "nwakers", nr_wakers,
			     "wake them from this many threads (default: as many)"),
		OPT_END(),
	};
	char *what __free = NULL;
	struct futex_bench bench;

	TRY(futex_bench__prepare(&bench, run, options));
	bench.nr_wakers = min(bench.nr_wakers ?: bench.nr_threads, bench.nr_threads);
	bench.at_a_time = bench.nr_threads / bench.nr_wakers;
	outbuf__printf(run->out,
		       "blocking on %u threads (at [%s] futex %p), %u threads waking up %u at a time.\n\n",
		       bench.nr_threads, futex_bench__sharing(&bench), &bench.first, bench.nr_wakers,
		       bench.at_a_time);
	if (bench.nr_threads % bench.nr_wakers)
		return error__usage("--threads must be a multiple of --nwakers");
	what = xasprintf("Avg per-thread latency (waking %u/%u threads)", bench.at_a_time, bench.nr_threads);
	return time_releases(&bench, run, FUTEX_WAKE, what);
}

static struct error *bench_requeue(struct bench_run *run)
{
	static const struct option options[] = {
		SHARED_OPTIONS,
		OPT_BOOL('B', "broadcast", broadcasts, "requeue all the threads at once"),
		OPT_BOOL('p', "pi", inherits_priority, "requeue them to a lock that inherits priority"),
		OPT_POSITIVE('q', "nrequeue", at_a_time, "requeue this many threads at a time (default: 1)"),
		OPT_END(),
	};
	char *what __free = NULL;
	struct futex_bench bench;

	TRY(futex_bench__prepare(&bench, run, options));
	bench.at_a_time = bench.broadcasts ? bench.nr_threads : min(bench.at_a_time, bench.nr_threads);
	outbuf__printf(run->out, "Requeuing %u threads (from [%s] %p to %s%p), %u at a time.\n\n",
		       bench.nr_threads, futex_bench__sharing(&bench), &bench.first,
		       bench.inherits_priority ? "PI " : "", &bench.second, bench.at_a_time);
	what = xasprintf("Requeued %u of %u threads", bench.nr_threads, bench.nr_threads);
	return time_releases(&bench, run, bench.inherits_priority ? FUTEX_CMP_REQUEUE_PI : FUTEX_CMP_REQUEUE,
			     what);
}

const struct benchmark futex_benchmarks[] = {
	{ "hash", "Finding futexes in the kernel's hash table", bench_hash },
	{ "wake", "Waking threads", bench_wake },
	{ "wake-parallel", "Waking threads from several others", bench_wake_parallel },
	{ "requeue", "Moving threads from one futex to another", bench_requeue },
	{ "lock-pi", "Locks that inherit priority", bench_lock_pi },
	{},
};
