// SPDX-License-Identifier: GPL-2.0
/*
 * A program's own locks. One that is free is taken without the kernel, and so costs nothing here. A thread
 * that has to wait calls futex(), and so does the holder, to wake it. The stack of each call tells whether it
 * is for a lock, and not for a condition variable or a join. Each part of a wait is blamed on the thread that
 * ends it.
 */
#include <errno.h>
#include <linux/futex.h>

#include "lib/pattern.h"
#include "lib/text.h"
#include "util/event/parse.h"
#include "util/spans/lock/user.h"
#include "util/spans/stacks.h"

#define FUTEX_LOCK_PI2_OPERATION 13
#define DUMP_SIZE (8 * KB)

/* A lock's own functions are among the innermost few. */
#define MAX_LIBRARY_DEPTH 8

enum { FIELD_ADDRESS, FIELD_OPERATION };
enum { FIELD_RESULT };

/* The first that any of those functions matches counts, so waits that are not for a lock come first. */
static const struct futex_use {
	const char *glob;
	const char *type; /* NULL if it is no contention */
	enum { AT_FUTEX, BEFORE_GLIBC_FUTEXES, BEFORE_RUST_WRITERS } lock;
} futex_uses[] = {
	{ "*pthread_cond_*" },
	{ "*::Condvar*::*" },
	{ "*pthread_rwlock_*", "rwlock", BEFORE_GLIBC_FUTEXES },
	{ "*::RwLock*::read_contended", "rwlock" },
	{ "*::RwLock*::write_contended", "rwlock", BEFORE_RUST_WRITERS },
	{ "*pthread_mutex_*", "mutex" },
	{ "*::Mutex*::lock_contended", "mutex" },
	{ "*lll_lock_wait*", "mutex" },
};

/* One try to get a lock, which may take several calls. */
struct lock_attempt {
	struct user_lock *lock; /* NULL if there is none */
	u64 futex;
	u32 stack;
	u64 start, end; /* the end is 0 within a call */
	u64 blamed_until;
	struct blame *holder; /* the latest */
	bool may_go_on;
};

struct user_locks {
	struct span_tool tool;
	struct live_run *run;
	struct unwinder *unwinder;
	struct intmap locks;	/* by process and address */
	struct intmap attempts; /* by tid */
	struct intmap sleepers; /* by process and futex, to an attempt_vec */
	struct intmap uses;	/* by stack */
};

typedef VEC(struct lock_attempt *) attempt_vec;

static const struct futex_use *user_locks__use_of(struct user_locks *self, u32 stack)
{
	const struct futex_use *use = intmap__find(&self->uses, stack);
	struct frames *frames = &self->run->session->frames;

	for (size_t i = 0; i < ARRAY_SIZE(futex_uses) && !use; i++) {
		u32 depth = 0;

		stack__for_each_frame(frame, frames, stack) {
			if (depth++ < MAX_LIBRARY_DEPTH &&
			    globs__match((const char *const[]){ futex_uses[i].glob, NULL },
					 frames__function(frames, frame)))
				use = &futex_uses[i];
		}
	}
	use = use ?: futex_uses;
	intmap__set(&self->uses, stack, (void *)use);
	return use;
}

static struct blame *blames__of(struct intmap *blames, u32 stack)
{
	struct blame *blame = intmap__findnew(blames, stack, sizeof(*blame));

	blame->stack = stack;
	return blame;
}

static attempt_vec *user_locks__sleepers(struct user_locks *self, s32 pid, u64 futex)
{
	return intmap__findnew(&self->sleepers, hash__pair(pid, futex), sizeof(attempt_vec));
}

static void user_locks__end_call(struct user_locks *self, struct lock_attempt *attempt, u64 time)
{
	attempt_vec *sleepers = user_locks__sleepers(self, attempt->lock->pid, attempt->futex);

	for (size_t i = sleepers->nr; i--;) {
		if (sleepers->at[i] == attempt)
			sleepers->at[i] = sleepers->at[--sleepers->nr];
	}
	attempt->end = max(time, attempt->start + 1);
}

/* The time from the last wakeup until the waiter runs is still the doing of that holder. */
static void lock_attempt__finish(struct lock_attempt *attempt)
{
	if (!attempt->lock)
		return;
	span_sum__add(&attempt->lock->sum, attempt->end - attempt->start);
	span_sum__add(&blames__of(&attempt->lock->waiters, attempt->stack)->sum,
		      attempt->end - attempt->start);
	if (attempt->holder)
		attempt->holder->sum.total += attempt->end - min(attempt->end, attempt->blamed_until);
	*attempt = (struct lock_attempt){};
}

/* glibc's rwlock has its futexes 8 and 12 bytes in, and Rust's has that of its writers 4 bytes in. */
static struct user_lock *user_locks__lock_of(struct user_locks *self, const struct futex_use *use, u64 futex,
					     const struct task_view *task)
{
	u64 address = use->lock == BEFORE_GLIBC_FUTEXES ? ALIGN_DOWN(futex, 8) - 8 :
		      use->lock == BEFORE_RUST_WRITERS	? futex - 4 :
							  futex;
	struct user_lock *lock = intmap__findnew(&self->locks, hash__pair(task->pid, address), sizeof(*lock));

	if (!lock->type)
		*lock = (struct user_lock){ task->pid, address, .type = use->type,
					    .maps = maps__snapshot(task->maps) };
	return lock;
}

/*
 * Whoever has waited for a mutex wakes the next when it unlocks. So without that, a second wait is the same
 * try.
 */
static void user_locks__wait(struct user_locks *self, struct lock_attempt *attempt, u64 futex,
			     const struct span_sample *sample)
{
	const struct task_view *task = sample->resolved->task;
	u32 stack = live_run__unwind(self->run, self->unwinder, sample->sample, task);
	const struct futex_use *use = user_locks__use_of(self, stack);

	if (!attempt->may_go_on || attempt->futex != futex || attempt->stack != stack)
		lock_attempt__finish(attempt);
	if (!use->type)
		return;
	if (!attempt->lock)
		*attempt =
			(struct lock_attempt){ user_locks__lock_of(self, use, futex, task), futex, stack,
					       sample->sample->time, .blamed_until = sample->sample->time };
	attempt->end = 0;
	vec__push(user_locks__sleepers(self, task->pid, futex), attempt);
}

static void user_locks__wake(struct user_locks *self, u64 futex, const struct span_sample *sample)
{
	attempt_vec *sleepers = intmap__find(&self->sleepers, hash__pair(sample->sample->pid, futex));
	u64 time = sample->sample->time;
	u32 stack;

	if (!sleepers || !sleepers->nr)
		return;
	stack = live_run__unwind(self->run, self->unwinder, sample->sample, sample->resolved->task);
	vec__for_each(sleeper, sleepers) {
		struct lock_attempt *attempt = *sleeper;

		attempt->holder = blames__of(&attempt->lock->holders, stack);
		span_sum__add(&attempt->holder->sum, time - min(time, attempt->blamed_until));
		attempt->blamed_until = time;
	}
}

static void user_locks__drop(struct user_locks *self, struct lock_attempt *attempt)
{
	if (attempt->lock && !attempt->end) {
		user_locks__end_call(self, attempt, 0);
		*attempt = (struct lock_attempt){};
	}
}

static void take_call(struct span_tool *tool, const struct span_sample *sample)
{
	struct user_locks *self = container_of(tool, struct user_locks, tool);
	struct lock_attempt *attempt =
		intmap__findnew(&self->attempts, (u32)sample->sample->tid, sizeof(*attempt));
	u64 futex = span_sample__number(sample, FIELD_ADDRESS);

	user_locks__drop(self, attempt);
	switch ((u32)span_sample__number(sample, FIELD_OPERATION) & FUTEX_CMD_MASK) {
	case FUTEX_WAIT:
	case FUTEX_WAIT_BITSET:
	case FUTEX_LOCK_PI:
	case FUTEX_LOCK_PI2_OPERATION:
		user_locks__wait(self, attempt, futex, sample);
		break;
	case FUTEX_WAKE:
	case FUTEX_WAKE_BITSET:
	case FUTEX_UNLOCK_PI:
		user_locks__wake(self, futex, sample);
		__fallthrough;
	default:
		lock_attempt__finish(attempt);
	}
}

static void take_result(struct span_tool *tool, const struct span_sample *sample)
{
	struct user_locks *self = container_of(tool, struct user_locks, tool);
	struct lock_attempt *attempt = intmap__find(&self->attempts, (u32)sample->sample->tid);
	s64 result = (s64)span_sample__number(sample, FIELD_RESULT);

	if (!attempt || !attempt->lock || attempt->end)
		return;
	user_locks__end_call(self, attempt, sample->sample->time);
	attempt->may_go_on = result != -ETIMEDOUT && text__equals(attempt->lock->type, "mutex");
}

/* After a loss, a result could be that of a later call whose start is missing. */
static struct error *user_locks__take_record(struct tool *tool, const struct record *rec,
					     const struct sample *id __maybe_unused)
{
	struct user_locks *self = container_of(tool, struct user_locks, tool.tool);

	if (rec->type != PERF_RECORD_LOST)
		return NULL;
	intmap__for_each(entry, &self->attempts) {
		user_locks__drop(self, entry->value);
		lock_attempt__finish(entry->value);
	}
	return NULL;
}

/* A wait that has not ended may be a deadlock, so it counts up to now. */
static void user_locks__finish(struct user_locks *self, u64 now)
{
	intmap__for_each(entry, &self->attempts) {
		struct lock_attempt *attempt = entry->value;

		if (attempt->lock && !attempt->end) {
			attempt->lock->nr_unfinished++;
			attempt->holder = NULL;
			user_locks__end_call(self, attempt, now);
		}
		lock_attempt__finish(attempt);
	}
}

static void user_lock__exit(void *item)
{
	struct user_lock *lock = item;

	maps__put(lock->maps);
	intmap__delete_items(&lock->waiters, NULL);
	intmap__delete_items(&lock->holders, NULL);
}

static void user_locks__exit(struct user_locks *self)
{
	intmap__delete_items(&self->locks, user_lock__exit);
	intmap__delete_items(&self->attempts, NULL);
	intmap__delete_items(&self->sleepers, vec__exit);
	intmap__exit(&self->uses);
	unwinder__delete(self->unwinder);
	span_tool__exit(&self->tool);
}

static const struct span_handler handlers[] = {
	{ "syscalls:sys_enter_futex", take_call, { "uaddr", "op" } },
	{ "syscalls:sys_exit_futex", take_result, { "ret" } },
	{},
};

struct error *user_locks__watch(const struct lock_config *config, struct live_run *run,
				const struct session_config *session, struct log *log, struct outbuf *out)
{
	struct user_locks self __cleanup(user_locks__exit) = { .run = run };

	span_tool__init(&self.tool, handlers);
	self.tool.tool.record = user_locks__take_record;
	TRY(evlist__parse(&run->config.evlist, "syscalls:sys_enter_futex,syscalls:sys_exit_futex"));
	evlist__at(&run->config.evlist, 0)->request.call_graph =
		(struct call_graph){ CALL_GRAPH_DWARF, DUMP_SIZE };
	run->config.sampling.user_callchains = true;
	run->config.sampling.clock = (struct sampling_clock){ true, CLOCK_MONOTONIC };
	run->config.omits_kernel = true;
	TRY(live_run__open(run, session, log));
	TRY(live_run__new_unwinder(run, &self.unwinder));
	TRY(live_run__follow(run, &self.tool.tool));
	user_locks__finish(&self, run->capture.start_time + run->duration);
	user_locks__print(&self.locks, config, &run->session->frames, out);
	return NULL;
}
