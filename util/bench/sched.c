// SPDX-License-Identifier: GPL-2.0
/* perf bench sched: tasks that wake each other by passing messages. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include "lib/file.h"
#include "util/bench/bench.h"
#include "util/bench/tasks.h"
#include "util/event/cgroup.h"

#define GROUP_SIZE 20
#define MESSAGE_SIZE 100

/* One direction of a pipe or a socket. */
struct bench_channel {
	int reader, writer;
};

static struct error *bench_channel__open(struct bench_channel *channel, bool is_pipe, int flags)
{
	int fds[2];

	if (is_pipe ? pipe2(fds, flags) : socketpair(AF_UNIX, SOCK_STREAM, 0, fds))
		return error__from_errno(errno, "cannot make a %s", is_pipe ? "pipe" : "pair of sockets");
	*channel = (struct bench_channel){ fds[0], fds[1] };
	return NULL;
}

/* A zeroed one was never opened. */
static void bench_channel__close(struct bench_channel *channel)
{
	if (channel->reader != channel->writer) {
		close(channel->reader);
		close(channel->writer);
	}
	*channel = (struct bench_channel){};
}

/* Reads or writes the whole message. A descriptor that does not block is waited for first. */
static int transfer(int fd, short direction, char *message, size_t size, bool polls)
{
	while (size) {
		ssize_t done;

		if (polls && direction == POLLIN)
			poll(&(struct pollfd){ fd, direction }, 1, -1);
		done = direction == POLLIN ? read(fd, message, size) : write(fd, message, size);
		if (done <= 0 && (!done || errno != EAGAIN))
			return done ? errno : EPIPE;
		message += max(done, 0);
		size -= max(done, 0);
	}
	return 0;
}

/* ---- messaging ---- */

struct messaging_args {
	bool uses_pipes, uses_threads;
	u32 nr_groups, nr_loops;
};

/* Each sender writes to every receiver of its group. */
struct message_group {
	u32 nr_loops;
	struct message_receiver {
		struct bench_channel channel;
		u64 nr_messages;
	} receivers[GROUP_SIZE];
};

typedef VEC(struct message_group) message_groups;

static int send_messages(void *context)
{
	const struct message_group *group = context;
	char message[MESSAGE_SIZE] = {};
	int errnum = 0;

	for (u64 i = 0; i < (u64)group->nr_loops * GROUP_SIZE && !errnum; i++)
		errnum = transfer(group->receivers[i % GROUP_SIZE].channel.writer, POLLOUT, message,
				  sizeof(message), false);
	return errnum;
}

static int receive_messages(void *context)
{
	const struct message_receiver *receiver = context;
	char message[MESSAGE_SIZE];
	int errnum = 0;

	for (u64 i = 0; i < receiver->nr_messages && !errnum; i++)
		errnum = transfer(receiver->channel.reader, POLLIN, message, sizeof(message), false);
	return errnum;
}

static void message_group__close(struct message_group *group)
{
	array__for_each(receiver, group->receivers)
		bench_channel__close(&receiver->channel);
}

static void message_groups__exit(message_groups *groups)
{
	vec__for_each(group, groups)
		message_group__close(group);
	vec__exit(groups);
}

static struct error *message_group__add_tasks(struct message_group *group, const struct messaging_args *args,
					      struct bench_tasks *tasks)
{
	group->nr_loops = args->nr_loops;
	array__for_each(receiver, group->receivers) {
		receiver->nr_messages = (u64)args->nr_loops * GROUP_SIZE;
		TRY(bench_channel__open(&receiver->channel, args->uses_pipes, 0));
		TRY(bench_tasks__add(tasks, receive_messages, receiver));
	}
	for (int i = 0; i < GROUP_SIZE; i++)
		TRY(bench_tasks__add(tasks, send_messages, group));
	if (tasks->are_processes)
		message_group__close(group);
	return NULL;
}

#define OPTION_STRUCT struct messaging_args
static const struct option messaging_options[] = {
	OPT_POSITIVE('g', "group", nr_groups, "run this many groups of 40 tasks (default: 10)"),
	OPT_POSITIVE('l', "nr_loops", nr_loops, "send this many messages to each receiver (default: 100)"),
	OPT_BOOL('p', "pipe", uses_pipes, "use pipes, and not sockets"),
	OPT_BOOL('t', "thread", uses_threads, "use threads, and not processes"),
	OPT_END(),
};

static struct error *bench_messaging(struct bench_run *run)
{
	struct messaging_args args = { .nr_groups = 10, .nr_loops = 100 };
	message_groups groups __cleanup(message_groups__exit) = {};
	struct bench_tasks tasks __cleanup(bench_tasks__exit) = {};
	const char *kind;
	u64 nsec;

	TRY(bench_run__parse(run, messaging_options, &args));
	file__raise_descriptor_limit();
	tasks.are_processes = !args.uses_threads;
	vec__slot(&groups, args.nr_groups - 1);
	vec__for_each(group, &groups)
		TRY(message_group__add_tasks(group, &args, &tasks));
	bench_tasks__start(&tasks);
	TRY(bench_tasks__wait(&tasks, &nsec));

	kind = args.uses_threads ? "threads" : "processes";
	if (!run->is_simple)
		outbuf__printf(run->out,
			       "# %d sender and receiver %s per group\n# %u groups == %zu %s run\n\n",
			       GROUP_SIZE, kind, args.nr_groups, tasks.all.nr, kind);
	bench_run__print_time(run, nsec, 0);
	return NULL;
}

/* ---- pipe ---- */

struct pipe_args {
	u32 nr_loops, size;
	bool uses_threads, is_nonblocking;
	string_vec cgroups;
};

struct pipe_bench {
	struct pipe_args args;
	struct bench_channel there, back;
};

static void pipe_bench__exit(struct pipe_bench *bench)
{
	string_vec__exit(&bench->args.cgroups);
	bench_channel__close(&bench->there);
	bench_channel__close(&bench->back);
}

static int pipe_bench__exchange(const struct pipe_bench *bench, bool sends_first)
{
	char *message __free = xcalloc(1, bench->args.size);
	int reader = sends_first ? bench->back.reader : bench->there.reader;
	int writer = sends_first ? bench->there.writer : bench->back.writer;
	int errnum = 0;

	for (u64 i = 0; i < 2ULL * bench->args.nr_loops && !errnum; i++) {
		bool sends = i % 2 != sends_first;

		errnum = transfer(sends ? writer : reader, sends ? POLLOUT : POLLIN, message,
				  bench->args.size, bench->args.is_nonblocking);
	}
	return errnum;
}

static int ping(void *bench)
{
	return pipe_bench__exchange(bench, true);
}

static int pong(void *bench)
{
	return pipe_bench__exchange(bench, false);
}

/* Version 2 of cgroups takes a thread through "cgroup.threads", and version 1 through "tasks". */
static struct error *move_to_cgroup(const char *name, pid_t tid, bool is_thread)
{
	char *id __free = xasprintf("%d\n", tid);
	int folder __close = -1, members __close = -1;

	TRY(cgroup__open(name, &folder));
	members = openat(folder, is_thread ? "cgroup.threads" : "cgroup.procs", O_WRONLY | O_CLOEXEC);
	if (members < 0 && errno == ENOENT)
		members = openat(folder, "tasks", O_WRONLY | O_CLOEXEC);
	if (members < 0 || write(members, id, strlen(id)) < 0)
		return error__from_errno(errno, "cannot move a task into the cgroup '%s'", name);
	return NULL;
}

#undef OPTION_STRUCT
#define OPTION_STRUCT struct pipe_args
static const struct option pipe_options[] = {
	OPT_LIST('G', "cgroups", cgroups, "sender,receiver", "put the two tasks into these cgroups"),
	OPT_POSITIVE('l', "loop", nr_loops, "make this many round trips (default: 1000000)"),
	OPT_BOOL('n', "nonblocking", is_nonblocking, "wait in poll, and not in read"),
	OPT_POSITIVE('s', "write-size", size, "send this many bytes each way (default: 4)"),
	OPT_BOOL('T', "threaded", uses_threads, "use threads, and not processes"),
	OPT_END(),
};

static struct error *bench_pipe(struct bench_run *run)
{
	struct pipe_bench bench __cleanup(pipe_bench__exit) = { .args = { .nr_loops = 1000000, .size = 4 } };
	struct bench_tasks tasks __cleanup(bench_tasks__exit) = {};
	const struct pipe_args *args = &bench.args;
	u64 nsec;

	TRY(bench_run__parse(run, pipe_options, &bench.args));
	if (args->cgroups.nr && args->cgroups.nr != 2)
		return error__usage("--cgroups takes two names, with a comma between them");
	tasks.are_processes = !args->uses_threads;
	TRY(bench_channel__open(&bench.there, true, args->is_nonblocking ? O_NONBLOCK : 0));
	TRY(bench_channel__open(&bench.back, true, args->is_nonblocking ? O_NONBLOCK : 0));
	for (size_t i = 0; i < 2; i++) {
		TRY(bench_tasks__add(&tasks, i ? pong : ping, &bench));
		if (args->cgroups.nr)
			TRY(move_to_cgroup(args->cgroups.at[i], bench_tasks__last_tid(&tasks),
					   args->uses_threads));
	}
	bench_tasks__start(&tasks);
	TRY(bench_tasks__wait(&tasks, &nsec));

	if (!run->is_simple)
		outbuf__printf(run->out, "# Executed %u pipe operations between two %s\n\n", args->nr_loops,
			       args->uses_threads ? "threads" : "processes");
	bench_run__print_time(run, nsec, args->nr_loops);
	return NULL;
}

const struct benchmark sched_benchmarks[] = {
	{ "messaging", "Many senders and receivers, over sockets or pipes", bench_messaging },
	{ "pipe", "Round trips between two tasks, over pipes", bench_pipe },
	{ "seccomp-notify", "System calls that another process answers", bench_seccomp_notify },
	{},
};
