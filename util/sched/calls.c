// SPDX-License-Identifier: GPL-2.0
#include "util/sched/calls.h"

#include <linux/futex.h>

#include "arch/syscalls.h"
#include "lib/text.h"
#include "util/sched/planner.h"

/* A condition variable of glibc's is two futexes, side by side. */
#define FUTEX_PAIR_MASK (~7ULL)

enum call_role {
	CALL_NONE,
	CALL_READ,
	CALL_WRITE,
	CALL_CLOSE,
	CALL_DUP,
	CALL_FUTEX,
	CALL_REAP,
	CALL_AFFINITY
};

static const struct known_call {
	const char *name;
	enum call_role role;
} known_calls[] = {
	{ "read", CALL_READ },	  { "readv", CALL_READ },    { "recvfrom", CALL_READ },
	{ "recvmsg", CALL_READ }, { "write", CALL_WRITE },   { "writev", CALL_WRITE },
	{ "sendto", CALL_WRITE }, { "sendmsg", CALL_WRITE }, { "sendfile", CALL_WRITE },
	{ "close", CALL_CLOSE },  { "dup2", CALL_DUP },	     { "dup3", CALL_DUP },
	{ "futex", CALL_FUTEX },  { "wait4", CALL_REAP },    { "sched_setaffinity", CALL_AFFINITY },
};

/* A task, and the call that it is in. */
struct caller {
	enum call_role role;
	u32 stream_end; /* that it reads or writes */
	size_t transfer;
	u64 futex; /* that it waits on, or 0 */
	bool waits_plainly;
	s32 target;	 /* whose CPU set it changes */
	u32_vec threads; /* that it has started, and is not known to have joined */
};

static const struct known_call *find_call(const struct syscall_abi *abi, u32 number)
{
	array__for_each(known, known_calls) {
		if (abi->names[number] && text__equals(abi->names[number], known->name))
			return known;
	}
	return NULL;
}

char *calls__filter(const struct arch *arch)
{
	const struct syscall_abi *abi = arch__syscall_abi(arch);
	struct outbuf filter __outbuf = {};

	for (u32 number = 0; abi && number < abi->nr_names; number++) {
		if (find_call(abi, number))
			outbuf__printf(&filter, "%sid == %u", filter.len ? " || " : "", number);
	}
	return filter.len ? outbuf__detach(&filter) : NULL;
}

void calls__init(struct calls *calls, const struct sched_model *model)
{
	const struct syscall_abi *abi = arch__syscall_abi(model->session->arch);

	*calls = (struct calls){ .model = model };
	for (u32 number = 0; abi && number < abi->nr_names; number++) {
		const struct known_call *known = find_call(abi, number);

		if (known)
			intmap__set(&calls->roles, number, (void *)known);
	}
}

void calls__exit(struct calls *calls)
{
	intmap__for_each(entry, &calls->futex_sleepers) {
		vec__exit(entry->value);
		free(entry->value);
	}
	vec__for_each(caller, &calls->callers)
		vec__exit(&caller->threads);
	vec__exit(&calls->callers);
	intmap__exit(&calls->futex_sleepers);
	intmap__exit(&calls->roles);
	streams__exit(&calls->streams);
}

static struct caller *planner__caller(struct planner *planner, const struct sched_task *task)
{
	return vec__slot(&planner->calls.callers, task->index);
}

static const struct sched_task *planner__task_at(const struct planner *planner, u32 index)
{
	return planner->calls.model->tasks.all.at[index];
}

/* The task goes on only when the other has got as far as it is now. */
static void planner__follow(struct planner *planner, const struct sched_task *task,
			    const struct sched_task *other, u64 time)
{
	planner__need(planner, task, time, planner__mark(planner, other, time));
}

static bool u32_vec__has(const u32_vec *values, u32 wanted)
{
	vec__for_each(value, values) {
		if (*value == wanted)
			return true;
	}
	return false;
}

static void planner__wait_on_futex(struct planner *planner, const struct sched_task *task, u64 futex)
{
	u32_vec *sleepers = intmap__find(&planner->calls.futex_sleepers, futex);

	if (!sleepers) {
		sleepers = xnew(u32_vec);
		intmap__set(&planner->calls.futex_sleepers, futex, sleepers);
	}
	if (!u32_vec__has(sleepers, task->index))
		vec__push(sleepers, task->index);
	planner__caller(planner, task)->futex = futex;
}

/*
 * A task that wakes all of a futex's sleepers is the last at a barrier if it has slept there itself, or if
 * they use the plain FUTEX_WAIT: barriers do, and condition variables do not.
 */
static void planner__wake_all(struct planner *planner, const struct sched_moment *at, u64 futex)
{
	const u32_vec *sleepers = intmap__find(&planner->calls.futex_sleepers, futex);
	bool takes_turns;

	if (!sleepers)
		return;
	takes_turns = u32_vec__has(sleepers, at->current->index);
	vec__for_each(index, sleepers) {
		struct caller *sleeper = &planner->calls.callers.at[*index];

		if (sleeper->futex != futex)
			continue;
		sleeper->futex = 0;
		if (takes_turns || sleeper->waits_plainly)
			planner__follow(planner, at->current, planner__task_at(planner, *index), at->time);
	}
}

static void planner__enter_futex(struct planner *planner, const struct sched_moment *at, const u64 *args)
{
	int operation = (int)args[1] & FUTEX_CMD_MASK;
	u64 process = args[1] & FUTEX_PRIVATE_FLAG ? (u32)at->current->pid : 0;
	u64 futex = (args[0] & FUTEX_PAIR_MASK) ^ process << 42;

	if (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET) {
		planner__wait_on_futex(planner, at->current, futex);
		planner__caller(planner, at->current)->waits_plainly = operation == FUTEX_WAIT;
	} else if ((operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET) && (u32)args[2] >= INT32_MAX) {
		planner__wake_all(planner, at, futex);
	}
}

static void planner__enter_call(struct planner *planner, const struct sched_moment *at, enum call_role role,
				const u64 *args)
{
	struct caller *caller = planner__caller(planner, at->current);
	struct streams *streams = &planner->calls.streams;
	s32 pid = at->current->pid;

	caller->role = role;
	caller->futex = 0;
	if (role == CALL_READ || role == CALL_WRITE)
		caller->stream_end = streams__end(streams, pid, (s32)args[0], role == CALL_WRITE);
	if (role == CALL_WRITE)
		caller->transfer = streams__add(
			streams, caller->stream_end,
			(struct stream_transfer){ .time = at->time,
						  .task = at->current->index,
						  .handoff = planner__mark(planner, at->current, at->time) });
	if (role == CALL_CLOSE || role == CALL_DUP)
		streams__close(streams, pid, (s32)args[role == CALL_DUP]);
	if (role == CALL_FUTEX)
		planner__enter_futex(planner, at, args);
	if (role == CALL_AFFINITY)
		caller->target = (s32)args[0] ?: at->current->tid;
}

static void planner__leave_call(struct planner *planner, const struct sched_moment *at, s64 result)
{
	struct caller *caller = planner__caller(planner, at->current);
	const struct sched_tasks *tasks = &planner->calls.model->tasks;
	struct streams *streams = &planner->calls.streams;
	const struct sched_task *other;

	if (caller->role == CALL_WRITE && result > 0)
		streams->ends.at[caller->stream_end].transfers.at[caller->transfer].size = result;
	if (caller->role == CALL_READ && result > 0)
		streams__add(streams, caller->stream_end,
			     (struct stream_transfer){
				     .time = at->time,
				     .size = result,
				     .task = at->current->index,
				     .step = planner__need(planner, at->current, at->time, NO_HANDOFF) });
	if (caller->role == CALL_REAP && result > 0 && (other = sched_tasks__find(tasks, (s32)result)) &&
	    other->parent && other->parent->pid == at->current->pid)
		planner__follow(planner, at->current, other, at->time);
	if (caller->role == CALL_AFFINITY && !result && (other = sched_tasks__find(tasks, caller->target))) {
		planner__task(planner, other)->cpu_class = ++planner->calls.nr_cpu_classes;
		planner__task(planner, other)->cpu_class_since = at->time;
	}
	caller->role = CALL_NONE;
	caller->futex = 0;
}

void planner__see_call(struct planner *planner, const struct sched_moment *at, const struct sched_call *call)
{
	const struct known_call *known = intmap__find(&planner->calls.roles, call->number);

	if (!known)
		return;
	planner__task(planner, at->current)->has_calls = true;
	if (!call->has_returned)
		planner__enter_call(planner, at, known->role, call->args);
	else if (planner__caller(planner, at->current)->role == known->role)
		planner__leave_call(planner, at, call->result);
}

void planner__see_fork(struct planner *planner, const struct sched_moment *at, const struct sched_task *child)
{
	struct plan_task *planned = planner__task(planner, child),
			 *parent = planner__task(planner, at->current);

	if (!parent->has_calls)
		return;
	parent->cpu_class = parent->cpu_class ?: ++planner->calls.nr_cpu_classes;
	planned->cpu_class = parent->cpu_class;
	planned->has_calls = true;
	if (child->pid == at->current->pid || child->pid < 0)
		vec__push(&planner__caller(planner, at->current)->threads, child->index);
}

/* Joining a thread that has ended takes no call. So a task that joins one is taken to join those too. */
static void planner__join_ended_threads(struct planner *planner, const struct sched_task *task, u64 time)
{
	u32_vec *threads = &planner__caller(planner, task)->threads;
	size_t nr = 0;

	vec__for_each(index, threads) {
		const struct sched_task *thread = planner__task_at(planner, *index);

		if (thread->phase != SCHED_DEAD)
			threads->at[nr++] = *index;
		else if (thread->pid == task->pid)
			planner__follow(planner, task, thread, time);
	}
	threads->nr = nr;
}

void planner__see_wakeup(struct planner *planner, const struct sched_wakeup *wakeup)
{
	struct caller waker, sleeper;

	if (!wakeup->waker || !planner__task(planner, wakeup->waker)->has_calls)
		return;
	waker = *planner__caller(planner, wakeup->waker);
	sleeper = *planner__caller(planner, wakeup->task);

	if (waker.role == CALL_WRITE && sleeper.role == CALL_READ)
		streams__join(&planner->calls.streams, waker.stream_end, sleeper.stream_end);
	else if (waker.role == CALL_READ && sleeper.role == CALL_WRITE)
		streams__join(&planner->calls.streams, sleeper.stream_end, waker.stream_end);
	else if (sleeper.futex && waker.role == CALL_FUTEX)
		planner__task(planner, wakeup->task)->nr_futex_handoffs++;
	else if (sleeper.futex && waker.role == CALL_NONE)
		planner__join_ended_threads(planner, wakeup->task, wakeup->at.time);
}
