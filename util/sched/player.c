// SPDX-License-Identifier: GPL-2.0
#include "util/sched/player.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/clock.h"
#include "lib/parallel.h"
#include "util/record/signals.h"
#include "util/sched/gate.h"

#define STACK_SIZE (256 * KB)
#define NR_CALIBRATIONS 15

/* A spinning thread looks for signals this often: under a real-time policy, no other may get to. */
#define MAX_SPIN_NSEC (20 * NSEC_PER_MSEC)

/* A longer time between two readings of the clock means that the thread was off its CPU. */
#define MAX_TICK_NSEC (2 * NSEC_PER_USEC)

/* The time that each thread which starts by the clock is given to set its alarm, before a round. */
#define LEAD_NSEC (20 * NSEC_PER_USEC)

struct replay_thread {
	struct player *player;
	const struct plan_task *planned;
	struct job job;
	struct gate own_start, *start;
	struct gate alarm; /* opened only to stop */

	u32 round;
	u64 cpu_base; /* the thread's CPU clock when its round began */
	u64 cpu_used; /* since then, at least */
	u64 finished_at;
	u64 blocked_time; /* in which it did not want a CPU, from the start of the round */
	struct task_figures totals;
	struct delays wakeups;
};

struct player {
	const struct plan *plan;
	struct signals signals;
	int done_fd;
	struct replay_thread *threads;
	size_t nr_threads;
	struct gate *handoffs;
	u64 timer_lateness;

	u32 round;
	u64 epoch; /* when the round begins */
	_Atomic size_t nr_busy;
	_Atomic bool is_stopping;
	_Atomic u32 nr_refused_priorities, nr_refused_cpu_sets;
};

static u64 thread_cpu_time(void)
{
	return clock__nsec(CLOCK_THREAD_CPUTIME_ID);
}

/* Spins for that long by the wall clock, and tells whether all of it was spent on the CPU. */
static bool spin(u64 nsec)
{
	u64 now = clock__now(), end = now + nsec;
	bool was_undisturbed = true;

	while (now < end) {
		u64 before = now;

		now = clock__now();
		was_undisturbed &= now - before < MAX_TICK_NSEC;
	}
	return was_undisturbed;
}

/*
 * Targets are totals, so what the thread spends on waking and waiting counts towards them, and errors do
 * not add up. The CPU clock is read sparingly: it takes a system call, which the scheduler sees.
 */
static void replay_thread__burn_until(struct replay_thread *thread, u64 cpu_time)
{
	struct player *player = thread->player;

	while (thread->cpu_used < cpu_time && !player->is_stopping) {
		u64 nsec;

		thread->cpu_used = thread_cpu_time() - thread->cpu_base;
		if (thread->cpu_used >= cpu_time)
			break;
		nsec = min(cpu_time - thread->cpu_used, MAX_SPIN_NSEC);
		if (spin(nsec))
			thread->cpu_used += nsec;
		if (nsec == MAX_SPIN_NSEC &&
		    poll(&(struct pollfd){ player->signals.fd, POLLIN, 0 }, 1, 0) > 0)
			sched_yield();
	}
}

/* The thread had stopped at `since`, and should have gone on at `due`. */
static void replay_thread__note_wakeup(struct replay_thread *thread, u64 since, u64 due)
{
	thread->blocked_time += max(due, since) - since;
	delays__add(&thread->wakeups, max(clock__now(), due) - due);
}

/* A recorded sleep includes the lateness of its timer, which must not be added again. */
static void replay_thread__sleep(struct replay_thread *thread, u64 since, u64 duration)
{
	u64 due = since + duration;

	gate__pass(&thread->alarm, ALL_ROUNDS, due - thread->player->timer_lateness);
	replay_thread__note_wakeup(thread, since, due);
}

static void replay_thread__take_step(struct replay_thread *thread, const struct plan_step *step)
{
	struct gate *handoff = &thread->player->handoffs[step->handoff];
	u64 now = step->kind == STEP_WAKE ? 0 : clock__now();

	switch ((enum step_kind)step->kind) {
	case STEP_WAKE:
		gate__open(handoff, thread->round);
		break;
	case STEP_WAIT:
		if (gate__pass(handoff, thread->round, NO_DEADLINE))
			replay_thread__note_wakeup(thread, now, handoff->opened_at);
		break;
	case STEP_SLEEP:
		replay_thread__sleep(thread, now, step->duration);
		break;
	}
}

static void replay_thread__play(struct replay_thread *thread)
{
	const struct plan_task *planned = thread->planned;

	thread->cpu_used = thread->blocked_time = 0;
	thread->wakeups = (struct delays){};
	if (planned->start_handoff == NO_HANDOFF)
		replay_thread__sleep(thread, thread->player->epoch, planned->start);
	else
		replay_thread__note_wakeup(thread, thread->player->epoch, thread->start->opened_at);

	vec__for_each(step, &planned->steps) {
		replay_thread__burn_until(thread, step->cpu_time);
		if (thread->player->is_stopping)
			return;
		replay_thread__take_step(thread, step);
	}
	replay_thread__burn_until(thread, planned->cpu_time);
	thread->finished_at = clock__now();
	thread->cpu_used = thread_cpu_time() - thread->cpu_base;
}

/* These two change the calling thread, and tell whether they could. A deadline task becomes a real-time one.
 */
static bool take_priority(s32 prio)
{
	struct sched_param realtime = { .sched_priority = FIRST_FAIR_PRIO - 1 - max(prio, 0) };

	if (prio < FIRST_FAIR_PRIO)
		return !pthread_setschedparam(pthread_self(), SCHED_FIFO, &realtime);
	return !pthread_setschedparam(pthread_self(), SCHED_OTHER, &(struct sched_param){}) &&
	       !setpriority(PRIO_PROCESS, (id_t)syscall(SYS_gettid), prio - DEFAULT_PRIO);
}

static void replay_thread__main(void *arg)
{
	struct replay_thread *thread = arg;
	struct player *player = thread->player;
	const struct cpu_map *cpus = plan__cpu_set(player->plan, thread->planned);

	player->nr_refused_priorities +=
		player->plan->keeps_priorities && !take_priority(thread->planned->prio);
	player->nr_refused_cpu_sets += cpus && cpu_map__bind(cpus, pthread_self());
	for (;;) {
		thread->cpu_base = thread_cpu_time();
		if (!--player->nr_busy)
			eventfd_write(player->done_fd, 1);
		if (!player->is_stopping)
			gate__pass(thread->start, ++thread->round, NO_DEADLINE);
		if (player->is_stopping)
			return;
		replay_thread__play(thread);
	}
}

/* The least of several measurements is the one that other work disturbed least. */
static void player__calibrate(struct player *player, struct calibration *calibration)
{
	struct replay_thread thread = { .player = player };
	u64 start;

	calibration->run_overhead = calibration->sleep_overhead = NSEC_PER_MSEC;
	for (int i = 0; i < NR_CALIBRATIONS; i++) {
		start = thread_cpu_time();
		calibration->run_overhead = min(calibration->run_overhead, thread_cpu_time() - start);

		thread.wakeups = (struct delays){};
		replay_thread__sleep(&thread, clock__now(), NSEC_PER_MSEC / 2);
		calibration->sleep_overhead = min(calibration->sleep_overhead, thread.wakeups.worst);
	}
	player->timer_lateness = calibration->sleep_overhead;

	thread.cpu_base = thread_cpu_time();
	replay_thread__burn_until(&thread, NSEC_PER_MSEC);
	calibration->run_test = thread_cpu_time() - thread.cpu_base;

	start = clock__now();
	replay_thread__sleep(&thread, start, NSEC_PER_MSEC);
	calibration->sleep_test = clock__now() - start;
}

struct error *player__new(const struct plan *plan, struct calibration *calibration, struct player **player)
{
	struct player *self __cleanup(player__deletep) = xnew(struct player);

	self->plan = plan;
	self->threads = xcalloc(plan->tasks.nr, sizeof(*self->threads));
	self->handoffs = xcalloc(plan->nr_handoffs + 1, sizeof(*self->handoffs));
	self->done_fd = eventfd(0, EFD_CLOEXEC);
	if (self->done_fd < 0)
		return error__from_errno(errno, "cannot make an eventfd");
	TRY(signals__init(&self->signals));

	/* As with lateness, the recorded sleeps include their timers' slack. Threads inherit this. */
	prctl(PR_SET_TIMERSLACK, 1);
	player__calibrate(self, calibration);
	*player = take(self);
	return NULL;
}

static void player__stop(struct player *player)
{
	player->is_stopping = true;
	for (u32 i = 1; i <= player->plan->nr_handoffs; i++)
		gate__open(&player->handoffs[i], ALL_ROUNDS);
	for (size_t i = 0; i < player->nr_threads; i++) {
		gate__open(&player->threads[i].own_start, ALL_ROUNDS);
		gate__open(&player->threads[i].alarm, ALL_ROUNDS);
	}
	while (player->nr_threads)
		job__wait(&player->threads[--player->nr_threads].job);
}

void player__delete(struct player *player)
{
	if (!player)
		return;
	player__stop(player);
	signals__exit(&player->signals);
	if (player->done_fd >= 0)
		close(player->done_fd);
	free(player->handoffs);
	free(player->threads);
	free(player);
}

struct error *player__start_threads(struct player *player)
{
	const struct plan *plan = player->plan;
	struct error *refusal __cleanup(error__deletep) = NULL;
	eventfd_t ignored;

	player->nr_busy = plan->tasks.nr;
	vec__for_each(planned, &plan->tasks) {
		struct replay_thread *thread = &player->threads[player->nr_threads];
		const struct job_options options = { .stack_size = STACK_SIZE, .name = planned->task->comm };

		thread->player = player;
		thread->planned = planned;
		thread->start = planned->start_handoff ? &player->handoffs[planned->start_handoff] :
							 &thread->own_start;
		refusal = job__spawn(&thread->job, replay_thread__main, thread, &options);
		if (refusal)
			break;
		player->nr_threads++;
	}
	if (refusal)
		return error__hint(
			error__from_errno(refusal->errnum,
					  "too many tasks: only %zu of the replay's %zu threads could start",
					  player->nr_threads, plan->tasks.nr),
			"Choose fewer with --comms or --pid, or raise the limit: 'ulimit -u', 'ulimit -v', "
			"the cgroup's pids.max, or vm.max_map_count.");
	eventfd_read(player->done_fd, &ignored);
	return NULL;
}

/* Until every thread has finished its round. Returns the signal that came first, or 0. */
static int player__wait(struct player *player)
{
	struct pollfd fds[] = { { player->done_fd, POLLIN, 0 }, { player->signals.fd, POLLIN, 0 } };
	struct received_signal received;
	eventfd_t ignored;

	do {
		poll(fds, ARRAY_SIZE(fds), -1);
		if (signals__next(&player->signals, &received))
			return received.number;
	} while (!fds[0].revents);
	eventfd_read(player->done_fd, &ignored);
	return 0;
}

int player__play(struct player *player, struct run_figures *figures)
{
	size_t nr = player->nr_threads, nr_by_clock = 0;
	int signal;

	for (size_t i = 0; i < nr; i++)
		nr_by_clock += player->threads[i].planned->start_handoff == NO_HANDOFF;
	player->nr_busy = nr;
	player->round++;
	player->epoch = clock__now() + nr_by_clock * LEAD_NSEC;
	for (size_t i = 0; i < nr; i++) {
		if (player->threads[i].planned->start_handoff == NO_HANDOFF)
			gate__open(&player->threads[i].own_start, player->round);
	}

	signal = player__wait(player);
	if (signal) {
		player__stop(player);
		return signal;
	}
	*figures = (struct run_figures){};
	for (struct replay_thread *thread = player->threads; thread < player->threads + nr; thread++) {
		u64 end = max(thread->finished_at, player->epoch) - player->epoch;

		figures->wall_time = max(figures->wall_time, end);
		figures->cpu_time += thread->cpu_used;
		delays__merge(&figures->wakeups, thread->wakeups);
		thread->totals.cpu_time += thread->cpu_used;
		thread->totals.wait_time += end - min(end, thread->cpu_used + thread->blocked_time);
		thread->totals.end += end;
	}
	return 0;
}

struct task_figures player__totals(const struct player *player, size_t index)
{
	return player->threads[index].totals;
}

struct error *player__refusals(const struct player *player)
{
	if (!player->nr_refused_priorities && !player->nr_refused_cpu_sets)
		return NULL;
	return error__hint(error__new("the kernel refused %u of the priorities and %u of the CPU sets",
				      player->nr_refused_priorities, player->nr_refused_cpu_sets),
			   "--simulate needs neither the rights nor the CPUs.");
}
