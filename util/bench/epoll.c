// SPDX-License-Identifier: GPL-2.0
/* perf bench epoll: threads that wait on, or change, an epoll instance at the same time. */
#include <errno.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "lib/clock.h"
#include "lib/estimate.h"
#include "lib/file.h"
#include "lib/prefetch.h"
#include "util/bench/bench.h"
#include "util/bench/tasks.h"

#define NSEC_BETWEEN_WRITES 500

enum { ADD, MODIFY, DELETE, NR_CHANGES };

struct epoll_thread {
	struct epoll_bench *bench;
	int instance;
	int *fds;		/* eventfds */
	u64 counts[NR_CHANGES]; /* the first alone, for a thread that waits */
	CACHE_LINE_GAP(gap);
};

struct epoll_bench {
	u32 nr_threads, nr_fds, seconds, nesting;
	bool is_nonblocking, is_edge_triggered, is_oneshot, has_many_instances, is_unpinned, is_random;
	int verbose;

	struct epoll_thread *threads;
	VEC(int) descriptors; /* all that are open */
	int stop_fd;	      /* becomes readable at the end, in every instance */
	struct bench_tasks tasks;
};

static void epoll_bench__exit(struct epoll_bench *bench)
{
	bench_tasks__exit(&bench->tasks);
	for (u32 i = 0; bench->threads && i < bench->nr_threads; i++)
		free(bench->threads[i].fds);
	free(bench->threads);
	vec__for_each(fd, &bench->descriptors)
		close(*fd);
	vec__exit(&bench->descriptors);
}

/* Takes what a call that opens a descriptor has returned. */
static struct error *epoll_bench__keep(struct epoll_bench *bench, int result, int *fd)
{
	if (result < 0)
		return error__from_errno(errno, "cannot open more than %zu descriptors",
					 bench->descriptors.nr);
	vec__push(&bench->descriptors, *fd = result);
	return NULL;
}

static int change(int instance, int operation, int fd, u32 events)
{
	return epoll_ctl(instance, operation, fd, &(struct epoll_event){ events, { .fd = fd } }) ? errno : 0;
}

static struct error *watch(int instance, int fd, u32 events)
{
	int errnum = change(instance, EPOLL_CTL_ADD, fd, events);

	return errnum ? error__from_errno(errnum, "cannot add to an epoll instance") : NULL;
}

static struct error *epoll_bench__new_instance(struct epoll_bench *bench, int *instance)
{
	TRY(epoll_bench__keep(bench, epoll_create1(0), instance));
	for (int outer = *instance, inner = -1, level = 0; level < (int)bench->nesting;
	     level++, outer = inner) {
		TRY(epoll_bench__keep(bench, epoll_create1(0), &inner));
		TRY(watch(outer, inner, EPOLLIN));
	}
	return watch(*instance, bench->stop_fd, EPOLLIN);
}

static struct error *epoll_bench__add_threads(struct epoll_bench *bench, struct bench_run *run,
					      bench_work *work)
{
	int instance = -1;

	TRY(outbuf__flush(run->out));
	log__set_verbosity(run->log, false, bench->verbose);
	file__raise_descriptor_limit();
	bench->tasks.are_pinned = !bench->is_unpinned;
	bench->threads = xcalloc(bench->nr_threads, sizeof(*bench->threads));
	TRY(epoll_bench__keep(bench, eventfd(0, 0), &bench->stop_fd));
	for (struct epoll_thread *thread = bench->threads; thread < bench->threads + bench->nr_threads;
	     thread++) {
		if (instance < 0 || bench->has_many_instances)
			TRY(epoll_bench__new_instance(bench, &instance));
		*thread = (struct epoll_thread){ bench, instance, xcalloc(bench->nr_fds, sizeof(int)) };
		for (u32 i = 0; i < bench->nr_fds; i++)
			TRY(epoll_bench__keep(bench, eventfd(0, EFD_NONBLOCK), &thread->fds[i]));
		TRY(bench_tasks__add(&bench->tasks, work, thread));
	}
	log__debug(run->log, "%zu descriptors are open, for %s", bench->descriptors.nr,
		   bench->has_many_instances ? "an instance in each thread" : "one instance");
	return NULL;
}

static struct error *epoll_bench__run(struct epoll_bench *bench, u64 *nsec)
{
	*nsec = bench_tasks__run_for(&bench->tasks, bench->seconds);
	eventfd_write(bench->stop_fd, 1);
	return bench_tasks__wait(&bench->tasks, NULL);
}

static void epoll_bench__print_thread(const struct epoll_bench *bench, u32 index, struct outbuf *out)
{
	outbuf__printf(out, "[thread %2u] fdmap: %p", index, bench->threads[index].fds);
	if (bench->nr_fds > 1)
		outbuf__printf(out, " ... %p", bench->threads[index].fds + bench->nr_fds - 1);
}

#define OPTION_STRUCT struct epoll_bench
#define SHARED_OPTIONS                                                                                    \
	OPT_POSITIVE('f', "nfds", nr_fds, "give each thread this many descriptors (default: 64)"),        \
		OPT_U32('N', "nested", nesting, "n", "nest this many more instances in each one"),        \
		OPT_BOOL('n', "noaffinity", is_unpinned, "do not bind the threads to CPUs"),              \
		OPT_BOOL('R', "randomize", is_random, "take the descriptors in a random order"),          \
		OPT_POSITIVE('r', "runtime", seconds, "run for this many seconds (default: 8)"),          \
		OPT_POSITIVE('t', "threads", nr_threads, "run this many threads (default: by the CPUs)"), \
		OPT_COUNT('v', "verbose", verbose, "tell what is set up")

/* ---- wait ---- */

static u32 epoll_bench__events(const struct epoll_bench *bench)
{
	return EPOLLIN | (bench->is_edge_triggered ? EPOLLET : 0) | (bench->is_oneshot ? EPOLLONESHOT : 0);
}

static int wait_and_read(void *context)
{
	struct epoll_thread *thread = context;
	struct epoll_bench *bench = thread->bench;
	int errnum = 0;

	while (!errnum && bench_tasks__go_on(&bench->tasks)) {
		struct epoll_event event;
		int nr = epoll_wait(thread->instance, &event, 1, bench->is_nonblocking ? 0 : -1);
		eventfd_t value;

		if (nr < 0 && errno != EINTR)
			return errno;
		if (nr <= 0 || event.data.fd == bench->stop_fd)
			continue;

		/* Another thread may have been told of the same descriptor, and have read it. */
		eventfd_read(event.data.fd, &value);
		if (bench->is_oneshot)
			errnum = change(thread->instance, EPOLL_CTL_MOD, event.data.fd,
					epoll_bench__events(bench));
		thread->counts[0]++;
	}
	return errnum;
}

static int write_to_all(void *context)
{
	struct epoll_bench *bench = context;
	size_t nr = (size_t)bench->nr_threads * bench->nr_fds;
	unsigned int seed = 1;

	while (bench_tasks__go_on(&bench->tasks)) {
		for (size_t i = 0; i < nr; i++) {
			size_t next = bench->is_random ? rand_r(&seed) % nr : i;

			eventfd_write(bench->threads[next / bench->nr_fds].fds[next % bench->nr_fds], 1);
		}
		nanosleep(&(struct timespec){ .tv_nsec = NSEC_BETWEEN_WRITES }, NULL);
	}
	return 0;
}

static struct error *bench_wait(struct bench_run *run)
{
	static const struct option options[] = {
		SHARED_OPTIONS,
		OPT_BOOL('B', "nonblocking", is_nonblocking, "poll, and do not sleep"),
		OPT_BOOL('E', "edge", is_edge_triggered, "use edge-triggered events"),
		OPT_BOOL('m', "multiq", has_many_instances, "give each thread an instance of its own"),
		OPT_BOOL('S', "oneshot", is_oneshot, "use EPOLLONESHOT"),
		OPT_END(),
	};

	/* One CPU is left for the writer. */
	struct epoll_bench bench __cleanup(epoll_bench__exit) = { max(bench__nr_cpus() - 1, 1), 64, 8 };
	struct mean rates = {};
	u64 nsec;

	TRY(bench_run__parse(run, options, &bench));
	outbuf__printf(run->out,
		       "Run summary [PID %d]: %u threads monitoring on %u file-descriptors for %u secs.\n\n",
		       getpid(), bench.nr_threads, bench.nr_fds, bench.seconds);
	TRY(epoll_bench__add_threads(&bench, run, wait_and_read));
	for (u32 i = 0; i < bench.nr_threads; i++) {
		for (u32 fd = 0; fd < bench.nr_fds; fd++)
			TRY(watch(bench.threads[i].instance, bench.threads[i].fds[fd],
				  epoll_bench__events(&bench)));
	}
	TRY(bench_tasks__add(&bench.tasks, write_to_all, &bench));
	TRY(epoll_bench__run(&bench, &nsec));

	for (u32 i = 0; i < bench.nr_threads; i++) {
		double rate = (double)bench.threads[i].counts[0] * NSEC_PER_SEC / (double)nsec;

		mean__add(&rates, rate);
		epoll_bench__print_thread(&bench, i, run->out);
		outbuf__printf(run->out, " [ %.0f ops/sec ]\n", rate);
	}
	outbuf__putc(run->out, '\n');
	bench_run__print_average(run, &rates, nsec);
	return NULL;
}

/* ---- ctl ---- */

static int add_modify_and_delete(void *context)
{
	static const int operations[NR_CHANGES] = { EPOLL_CTL_ADD, EPOLL_CTL_MOD, EPOLL_CTL_DEL };
	struct epoll_thread *thread = context;
	struct epoll_bench *bench = thread->bench;
	unsigned int seed = thread - bench->threads;

	for (u64 step = 0; step % NR_CHANGES || bench_tasks__go_on(&bench->tasks); step++) {
		u64 choice = bench->is_random ? (u64)rand_r(&seed) : step;
		int kind = choice % NR_CHANGES;
		int errnum = change(thread->instance, operations[kind],
				    thread->fds[choice / NR_CHANGES % bench->nr_fds],
				    kind == MODIFY ? EPOLLOUT : EPOLLIN);

		/* A random change may not apply, and then does not count. */
		if (errnum && errnum != EEXIST && errnum != ENOENT)
			return errnum;
		thread->counts[kind] += !errnum;
	}
	return 0;
}

static struct error *bench_ctl(struct bench_run *run)
{
	static const struct option options[] = { SHARED_OPTIONS, OPT_END() };
	static const char *const names[NR_CHANGES] = { "ADD", "MOD", "DEL" };
	struct epoll_bench bench __cleanup(epoll_bench__exit) = { bench__nr_cpus(), 64, 8 };
	struct mean means[NR_CHANGES] = {};
	u64 nsec;

	TRY(bench_run__parse(run, options, &bench));
	outbuf__printf(
		run->out,
		"Run summary [PID %d]: %u threads doing epoll_ctl ops %u file-descriptors for %u secs.\n\n",
		getpid(), bench.nr_threads, bench.nr_fds, bench.seconds);
	TRY(epoll_bench__add_threads(&bench, run, add_modify_and_delete));
	TRY(epoll_bench__run(&bench, &nsec));

	for (u32 i = 0; i < bench.nr_threads; i++) {
		const u64 *counts = bench.threads[i].counts;

		epoll_bench__print_thread(&bench, i, run->out);
		outbuf__printf(run->out,
			       " [ add: %" PRIu64 " ops; mod: %" PRIu64 " ops; del: %" PRIu64 " ops ]\n",
			       counts[ADD], counts[MODIFY], counts[DELETE]);
		for (int kind = 0; kind < NR_CHANGES; kind++)
			mean__add(&means[kind], (double)counts[kind]);
	}
	outbuf__putc(run->out, '\n');
	for (int kind = 0; kind < NR_CHANGES; kind++)
		outbuf__printf(run->out, "Averaged %.0f %s operations (+- %.2f%%)\n", means[kind].value,
			       names[kind], mean__error_percent(&means[kind]));
	return NULL;
}

const struct benchmark epoll_benchmarks[] = {
	{ "wait", "Threads in epoll_wait(2), and one that wakes them", bench_wait },
	{ "ctl", "Threads that change one instance with epoll_ctl(2)", bench_ctl },
	{},
};
