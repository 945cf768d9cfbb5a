// SPDX-License-Identifier: GPL-2.0
#include "lib/parallel.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "lib/text.h"

/* Each thread reserves over 100 MB of addresses for its stack and heap. */
#define ADDRESS_SPACE_PER_THREAD (512 * MB)

/* Together, some ten microseconds: about what it costs to sleep and be woken. */
#define SPINS_BEFORE_SLEEP 64
#define PAUSE_BETWEEN_SPINS 100

unsigned int parallel__nr_threads(void)
{
	const char *setting = getenv("PERF_THREADS");
	struct rlimit address_space;
	cpu_set_t cpus;
	u64 nr;

	if (!setting || !text__to_u64(setting, &nr)) {
		nr = sched_getaffinity(0, sizeof(cpus), &cpus) ? PARALLEL_MAX_THREADS : CPU_COUNT(&cpus);
		if (!getrlimit(RLIMIT_AS, &address_space))
			nr = min(nr, address_space.rlim_cur / ADDRESS_SPACE_PER_THREAD);
	}
	return max(min(nr, PARALLEL_MAX_THREADS), 1);
}

static void *job__main(void *arg)
{
	struct job *job = arg;

	if (job->name)
		prctl(PR_SET_NAME, job->name);
	job->work(job->context);
	return NULL;
}

/* Returns 0 or an errno. Signals stay with the thread that set up their handlers. */
static int job__start_thread(struct job *job, size_t stack_size)
{
	sigset_t blocked, old;
	pthread_attr_t attr;
	int errnum;

	pthread_attr_init(&attr);
	if (stack_size)
		pthread_attr_setstacksize(&attr, stack_size);
	sigfillset(&blocked);
	sigdelset(&blocked, SIGSEGV);
	sigdelset(&blocked, SIGBUS);
	sigdelset(&blocked, SIGFPE);
	sigdelset(&blocked, SIGPIPE);
	pthread_sigmask(SIG_BLOCK, &blocked, &old);
	errnum = pthread_create(&job->thread, &attr, job__main, job);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	pthread_attr_destroy(&attr);
	job->has_thread = !errnum;
	return errnum;
}

void job__start(struct job *job, void (*work)(void *context), void *context)
{
	*job = (struct job){ .work = work, .context = context };
	if (parallel__nr_threads() > 1)
		job__start_thread(job, 0);
}

struct error *job__spawn(struct job *job, void (*work)(void *context), void *context,
			 const struct job_options *options)
{
	int errnum;

	*job = (struct job){ .work = work, .context = context, .name = options ? options->name : NULL };
	errnum = job__start_thread(job, options ? options->stack_size : 0);
	if (!errnum)
		return NULL;
	*job = (struct job){};
	return error__from_errno(errnum, "cannot start a thread");
}

void job__wait(struct job *job)
{
	if (job->has_thread)
		pthread_join(job->thread, NULL);
	else if (job->work)
		job->work(job->context);
	*job = (struct job){};
}

void mutex__lock_briefly(pthread_mutex_t *mutex)
{
	for (int attempt = 0; attempt < SPINS_BEFORE_SLEEP; attempt++) {
		if (!pthread_mutex_trylock(mutex))
			return;
		for (volatile int pause = 0; pause < PAUSE_BETWEEN_SPINS; pause++)
			continue;
	}
	pthread_mutex_lock(mutex);
}

struct loop {
	void (*work)(void *context, size_t i);
	void *context;
	size_t nr;
	atomic_size_t next;
};

static void loop__run(void *arg)
{
	struct loop *loop = arg;

	for (size_t i; (i = atomic_fetch_add(&loop->next, 1)) < loop->nr;)
		loop->work(loop->context, i);
}

void parallel__for(size_t nr, void (*work)(void *context, size_t i), void *context)
{
	struct loop loop = { .work = work, .context = context, .nr = nr };
	size_t nr_threads = min(nr, parallel__nr_threads());
	struct job helpers[PARALLEL_MAX_THREADS];

	for (size_t i = 1; i < nr_threads; i++)
		job__start(&helpers[i], loop__run, &loop);
	loop__run(&loop);
	for (size_t i = 1; i < nr_threads; i++)
		job__wait(&helpers[i]);
}
