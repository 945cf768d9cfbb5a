// SPDX-License-Identifier: GPL-2.0
#include "util/bench/tasks.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "lib/clock.h"
#include "lib/compat.h"
#include "lib/parallel.h"

#define STACK_SIZE (256 * KB)

enum { GATE_CLOSED, GATE_OPEN, GATE_ABANDONED };

/* It lies in memory that processes share. */
struct bench_gate {
	atomic_uint state;
	atomic_int last_tid; /* 0 until the task that is being added is ready */
};

struct bench_task {
	bench_work *work;
	void *context;
	struct bench_gate *gate;
	struct job job;
	pid_t pid; /* of a process that has not been waited for */
	int errnum;
};

long bench__futex(void *word, int operation, u32 value, unsigned long second_value, void *second_word)
{
	return syscall(SYS_futex, word, operation, value, second_value, second_word, 0);
}

u32 bench__nr_cpus(void)
{
	cpu_set_t usable;

	return sched_getaffinity(0, sizeof(usable), &usable) ? sysconf(_SC_NPROCESSORS_ONLN) :
							       CPU_COUNT(&usable);
}

static struct error *pin(pid_t tid, size_t index)
{
	cpu_set_t cpus;
	int cpu = 0;

	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		return error__from_errno(errno, "cannot tell which CPUs may be used");
	for (index %= CPU_COUNT(&cpus); !CPU_ISSET(cpu, &cpus) || index--;)
		cpu++;
	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	if (sched_setaffinity(tid, sizeof(cpus), &cpus))
		return error__from_errno(errno, "cannot bind a thread to CPU %d", cpu);
	return NULL;
}

static void bench_task__run(void *context)
{
	struct bench_task *task = context;
	struct bench_gate *gate = task->gate;

	gate->last_tid = gettid();
	bench__futex(&gate->last_tid, FUTEX_WAKE, 1, 0, NULL);
	while (gate->state == GATE_CLOSED)
		bench__futex(&gate->state, FUTEX_WAIT, GATE_CLOSED, 0, NULL);
	if (gate->state == GATE_OPEN)
		task->errnum = task->work(task->context);
}

static struct error *bench_task__fork(struct bench_task *task)
{
	pid_t parent = getpid(), pid = fork();

	if (pid < 0)
		return error__from_errno(errno, "cannot start a process");
	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		if (getppid() == parent)
			bench_task__run(task);
		_exit(task->errnum);
	}
	task->pid = pid;
	return NULL;
}

struct error *bench_tasks__add(struct bench_tasks *tasks, bench_work *work, void *context)
{
	struct bench_task *task;

	if (!tasks->gate) {
		void *page = mmap(NULL, sizeof(*tasks->gate), PROT_READ | PROT_WRITE,
				  MAP_SHARED | MAP_ANONYMOUS, -1, 0);

		if (page == MAP_FAILED)
			return error__from_errno(errno, "cannot map memory");
		tasks->gate = page;
	}
	vec__push(&tasks->all, task = xnew(struct bench_task));
	*task = (struct bench_task){ .work = work, .context = context, .gate = tasks->gate };
	tasks->gate->last_tid = 0;
	TRY(tasks->are_processes ? bench_task__fork(task) :
				   job__spawn(&task->job, bench_task__run, task,
					      &(struct job_options){ .stack_size = STACK_SIZE }));
	while (!tasks->gate->last_tid)
		bench__futex(&tasks->gate->last_tid, FUTEX_WAIT, 0, 0, NULL);
	return tasks->are_pinned ? pin(tasks->gate->last_tid, tasks->all.nr - 1) : NULL;
}

pid_t bench_tasks__last_tid(const struct bench_tasks *tasks)
{
	return tasks->gate->last_tid;
}

static void bench_tasks__open_gate(struct bench_tasks *tasks, unsigned int state)
{
	tasks->gate->state = state;
	bench__futex(&tasks->gate->state, FUTEX_WAKE, INT_MAX, 0, NULL);
}

void bench_tasks__start(struct bench_tasks *tasks)
{
	tasks->start_time = clock__now();
	bench_tasks__open_gate(tasks, GATE_OPEN);
}

u64 bench_tasks__run_for(struct bench_tasks *tasks, u32 seconds)
{
	bench_tasks__start(tasks);
	while (seconds)
		seconds = sleep(seconds);
	tasks->time_is_up = true;
	return clock__now() - tasks->start_time;
}

/* Any one that fails could leave the others waiting for ever, so they are taken as they end. */
static struct error *bench_tasks__wait_for_processes(struct bench_tasks *tasks)
{
	for (size_t nr_left = tasks->all.nr; nr_left;) {
		int status;
		pid_t pid = wait(&status);

		if (pid < 0)
			return error__from_errno(errno, "cannot wait for the benchmark's processes");
		vec__for_each(task, &tasks->all) {
			if ((*task)->pid != pid)
				continue;
			(*task)->pid = 0;
			nr_left--;
			if (WIFSIGNALED(status))
				return error__new("a process of the benchmark has died: %s",
						  strsignal(WTERMSIG(status)));
			if (status)
				return error__from_errno(WEXITSTATUS(status),
							 "a process of the benchmark has failed");
		}
	}
	return NULL;
}

struct error *bench_tasks__wait(struct bench_tasks *tasks, u64 *nsec)
{
	if (tasks->are_processes)
		TRY(bench_tasks__wait_for_processes(tasks));
	vec__for_each(task, &tasks->all) {
		job__wait(&(*task)->job);
		if ((*task)->errnum)
			return error__from_errno((*task)->errnum, "a thread of the benchmark has failed");
	}
	if (nsec)
		*nsec = clock__now() - tasks->start_time;
	return NULL;
}

void bench_tasks__exit(struct bench_tasks *tasks)
{
	if (!tasks->gate)
		return;
	if (tasks->gate->state == GATE_CLOSED)
		bench_tasks__open_gate(tasks, GATE_ABANDONED);
	vec__for_each(task, &tasks->all) {
		if ((*task)->pid && !kill((*task)->pid, SIGKILL))
			waitpid((*task)->pid, NULL, 0);
		job__wait(&(*task)->job);
		free(*task);
	}
	vec__exit(&tasks->all);
	munmap(tasks->gate, sizeof(*tasks->gate));
}
