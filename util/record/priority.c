// SPDX-License-Identifier: GPL-2.0
#include "util/record/priority.h"

#include <errno.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SHORTEST_SLICE_NSEC (100 * NSEC_PER_USEC)
#define FLAG_RESET_ON_FORK 1

/* With these, one thread of ours weighs as much with the scheduler as 87 of the target's, and as nine. */
#define DRAINING_NICE (-20)
#define NICE_LEAD 10

/* The first version of struct sched_attr, whose header clashes with the C library's. */
struct scheduling {
	u32 size, policy;
	u64 flags;
	s32 nice;
	u32 priority;
	u64 runtime, deadline, period;
};

/* Kernels before 6.12 take no notice of the slices. A nice value that the user has chosen stays. */
static void run_promptly(void)
{
	struct scheduling now = {};

	if (syscall(SYS_sched_getattr, 0, &now, sizeof(now), 0) || now.policy != SCHED_OTHER)
		return;
	now.runtime = SHORTEST_SLICE_NSEC;
	now.flags |= FLAG_RESET_ON_FORK;
	syscall(SYS_sched_setattr, 0, &now, 0);
	if (!now.nice)
		setpriority(PRIO_PROCESS, 0, DRAINING_NICE);
}

void priority__take_lead(void)
{
	setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) - NICE_LEAD);
}

struct error *priority__raise(int realtime_priority)
{
	const struct sched_param param = { .sched_priority = realtime_priority };

	if (!realtime_priority)
		run_promptly();
	else if (sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &param))
		return error__hint(
			error__from_errno(errno, "cannot take the real-time priority %d", realtime_priority),
			"Priorities run from 1 to 99; 'ulimit -r' limits those of an ordinary user.");
	return NULL;
}
