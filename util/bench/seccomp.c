// SPDX-License-Identifier: GPL-2.0
/* perf bench sched seccomp-notify: a filter sends one task's system calls to another, which answers them. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>

#include "lib/compat.h"
#include "util/bench/bench.h"
#include "util/bench/tasks.h"

/* The ABI of Linux 5.0, and the flag of 6.6, as seccomp_unotify(2) gives them. */
struct notification {
	u64 id;
	u32 pid, flags;
	struct seccomp_data call;
};

struct notification_answer {
	u64 id;
	s64 value;
	s32 error;
	u32 flags;
};

#define NEW_LISTENER BIT(3)
#define RETURN_NOTIFY 0x7fc00000U
#define RECEIVE _IOWR('!', 0, struct notification)
#define SEND _IOWR('!', 1, struct notification_answer)
#define SET_FLAGS _IOW('!', 4, u64)
#define WAKE_ON_SAME_CPU 1

/* The call that is filtered, which nothing else in perf makes, and what it is made to return. */
#define CALL SYS_getpgid
#define ANSWER 0x5ecc

struct seccomp_bench {
	u32 nr_loops;
	bool is_synchronous;
	int listener;
};

static int make_calls(void *context)
{
	const struct seccomp_bench *bench = context;

	for (u32 i = 0; i < bench->nr_loops; i++) {
		if (syscall(CALL, 0) != ANSWER)
			return EPROTO;
	}
	return 0;
}

static struct error *seccomp_bench__listen(struct seccomp_bench *bench)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CALL, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, RETURN_NOTIFY),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	bench->listener = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, NEW_LISTENER,
				       &(struct sock_fprog){ ARRAY_SIZE(code), code });
	if (bench->listener < 0)
		return error__from_errno(errno, "cannot install a seccomp filter that notifies");
	if (bench->is_synchronous && ioctl(bench->listener, SET_FLAGS, WAKE_ON_SAME_CPU))
		return error__from_errno(errno, "--sync-mode needs Linux 6.6");
	return NULL;
}

static struct error *seccomp_bench__answer(struct seccomp_bench *bench, u64 *nsec)
{
	struct bench_tasks caller __cleanup(bench_tasks__exit) = { .are_processes = true };

	TRY(seccomp_bench__listen(bench));
	TRY(bench_tasks__add(&caller, make_calls, bench));
	bench_tasks__start(&caller);
	for (u32 i = 0; i < bench->nr_loops; i++) {
		struct notification notification = {};

		if (ioctl(bench->listener, RECEIVE, &notification) ||
		    ioctl(bench->listener, SEND, &(struct notification_answer){ notification.id, ANSWER }))
			return error__from_errno(errno, "cannot answer a system call");
	}
	return bench_tasks__wait(&caller, nsec);
}

struct filtered_run {
	struct seccomp_bench bench;
	struct error *error;
	u64 nsec;
};

static int answer_calls(void *context)
{
	struct filtered_run *run = context;

	run->error = seccomp_bench__answer(&run->bench, &run->nsec);
	if (run->bench.listener >= 0)
		close(run->bench.listener);
	return 0;
}

#define OPTION_STRUCT struct seccomp_bench
static const struct option options[] = {
	OPT_POSITIVE('l', "loop", nr_loops, "make this many calls (default: 1000000)"),
	OPT_BOOL('s', "sync-mode", is_synchronous, "wake each of the two tasks on the other's CPU"),
	OPT_END(),
};

/* A filter cannot be removed, so it is put on a thread that then ends. */
struct error *bench_seccomp_notify(struct bench_run *run)
{
	struct filtered_run filtered = { .bench.nr_loops = 1000000 };
	struct bench_tasks thread __cleanup(bench_tasks__exit) = {};

	TRY(bench_run__parse(run, options, &filtered.bench));
	TRY(bench_tasks__add(&thread, answer_calls, &filtered));
	bench_tasks__start(&thread);
	TRY(bench_tasks__wait(&thread, NULL));
	TRY(filtered.error);

	if (!run->is_simple)
		outbuf__printf(run->out, "# Executed %u system calls\n\n", filtered.bench.nr_loops);
	bench_run__print_time(run, filtered.nsec, filtered.bench.nr_loops);
	return NULL;
}
