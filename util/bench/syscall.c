// SPDX-License-Identifier: GPL-2.0
/* perf bench syscall: one thread makes one system call again and again. */
#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/clock.h"
#include "util/bench/bench.h"

#define MANY_LOOPS 10000000
#define FEW_LOOPS 10000

/* Each returns 0, or an errno. */
static int call_getppid(void)
{
	return getppid() < 0 ? errno : 0;
}

static int call_getpgid(void)
{
	return getpgid(0) < 0 ? errno : 0;
}

static int run_child(bool execs)
{
	pid_t pid = fork();
	int status;

	if (!pid) {
		if (execs)
			execle("/bin/true", "true", NULL, (char *[]){ NULL });
		_exit(execs ? errno : 0);
	}
	return pid < 0 || waitpid(pid, &status, 0) < 0 ? errno : WEXITSTATUS(status);
}

static int call_fork(void)
{
	return run_child(false);
}

static int call_execve(void)
{
	return run_child(true);
}

struct syscall_bench {
	const char *name;
	int (*call)(void);
	u32 nr_loops;
};

#define OPTION_STRUCT struct syscall_bench
static const struct option options[] = {
	OPT_POSITIVE('l', "loop", nr_loops, "make this many calls (default: 10000000, or 10000 that fork)"),
	OPT_END(),
};

static struct error *time_calls(struct bench_run *run, struct syscall_bench bench)
{
	u64 start, nsec;

	TRY(bench_run__parse(run, options, &bench));
	start = clock__now();
	for (u32 i = 0; i < bench.nr_loops; i++) {
		int errnum = bench.call();

		if (errnum)
			return error__from_errno(errnum, "%s() has failed", bench.name);
	}
	nsec = clock__now() - start;

	if (!run->is_simple)
		outbuf__printf(run->out, "# Executed %u %s() calls\n", bench.nr_loops, bench.name);
	bench_run__print_time(run, nsec, bench.nr_loops);
	return NULL;
}

static struct error *bench_basic(struct bench_run *run)
{
	return time_calls(run, (struct syscall_bench){ "getppid", call_getppid, MANY_LOOPS });
}

static struct error *bench_getpgid(struct bench_run *run)
{
	return time_calls(run, (struct syscall_bench){ "getpgid", call_getpgid, MANY_LOOPS });
}

static struct error *bench_fork(struct bench_run *run)
{
	return time_calls(run, (struct syscall_bench){ "fork", call_fork, FEW_LOOPS });
}

static struct error *bench_execve(struct bench_run *run)
{
	return time_calls(run, (struct syscall_bench){ "execve", call_execve, FEW_LOOPS });
}

const struct benchmark syscall_benchmarks[] = {
	{ "basic", "getppid(2)", bench_basic },
	{ "getpgid", "getpgid(2)", bench_getpgid },
	{ "fork", "fork(2), and waiting for the child", bench_fork },
	{ "execve", "The same, with an execve(2) of /bin/true", bench_execve },
	{},
};
