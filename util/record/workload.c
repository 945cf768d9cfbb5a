// SPDX-License-Identifier: GPL-2.0
#include "util/record/workload.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/clock.h"

#define EXIT_STATUS_CANNOT_RUN 126
#define EXIT_STATUS_NOT_FOUND 127
#define EXIT_STATUS_SIGNAL_BASE 128
#define GRACE_MS 1000

/* Without CAP_SYS_ADMIN, the kernel takes a filter only from a task that has given up gaining privileges. */
static bool install_filter(const struct sock_fprog *filter)
{
	return !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, filter) ||
	       (!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
		!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, filter));
}

/*
 * The child sends a byte once it has its own name, and gets one as the word to go. A successful exec closes
 * the channel; a failed one answers with errno.
 */
static __noreturn void run_child(const struct sock_fprog *filter, int channel, char *const *argv,
				 const sigset_t *mask, bool keep_off_stdout)
{
	int errnum;
	char go;

	prctl(PR_SET_NAME, WORKLOAD_COMM);
	if (keep_off_stdout)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (send(channel, "", 1, MSG_NOSIGNAL) > 0 && read(channel, &go, sizeof(go)) == sizeof(go)) {
		sigprocmask(SIG_SETMASK, mask, NULL);
		if (!filter || install_filter(filter))
			execvp(argv[0], argv);
		errnum = errno;
		send(channel, &errnum, sizeof(errnum), MSG_NOSIGNAL);
	}
	_exit(EXIT_STATUS_NOT_FOUND);
}

struct error *workload__fork(struct workload *workload, char *const *argv, const struct signals *signals,
			     bool keep_off_stdout)
{
	int ends[2], errnum;
	char ready;
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error__from_errno(errno, "cannot start '%s'", argv[0]);
	pid = fork();
	errnum = errno;
	if (!pid) {
		close(ends[0]);
		run_child(workload->filter, ends[1], argv, &signals->old_mask, keep_off_stdout);
	}
	close(ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return error__from_errno(errnum, "cannot start '%s'", argv[0]);
	}

	/* Until the child has run, whatever watches all tasks would take it for perf itself. */
	recv(ends[0], &ready, sizeof(ready), 0);
	*workload = (struct workload){
		.program = argv[0], .pid = pid, .state = WORKLOAD_HELD, .channel = ends[0]
	};
	return NULL;
}

void workload__note_end(struct workload *workload, int status)
{
	workload->state = WORKLOAD_ENDED;
	if (!WIFSIGNALED(status)) {
		workload->exit_status = WEXITSTATUS(status);
	} else if (!workload->was_dismissed) {
		workload->fatal_signal = WTERMSIG(status);
		workload->exit_status = EXIT_STATUS_SIGNAL_BASE + WTERMSIG(status);
	}
}

static void workload__reap(struct workload *workload, int flags)
{
	int status = 0;

	if (waitpid(workload->pid, &status, flags))
		workload__note_end(workload, status);
}

struct error *workload__start(struct workload *workload)
{
	struct error *err;
	int errnum = 0;

	if (workload->state != WORKLOAD_HELD)
		return NULL;
	if (send(workload->channel, "", 1, MSG_NOSIGNAL) < 0 ||
	    read(workload->channel, &errnum, sizeof(errnum)) < 0)
		errnum = errno;
	close(workload->channel);
	workload->state = WORKLOAD_RUNNING;
	if (!errnum)
		return NULL;

	workload__reap(workload, 0);
	err = error__from_errno(errnum, "cannot run '%s'", workload->program);
	err->exit_status = errnum == ENOENT ? EXIT_STATUS_NOT_FOUND : EXIT_STATUS_CANNOT_RUN;
	return err;
}

bool workload__has_ended(struct workload *workload)
{
	if (workload->state == WORKLOAD_RUNNING)
		workload__reap(workload, WNOHANG);
	return workload->state == WORKLOAD_ENDED;
}

bool workload__runs_unsignalled(const struct workload *workload)
{
	return workload->state == WORKLOAD_RUNNING && !workload->was_signalled;
}

bool workload__is_first_ctrl_c(const struct workload *workload, const struct received_signal *received)
{
	return received->from_terminal && received->number == SIGINT && workload__runs_unsignalled(workload);
}

void workload__forward(struct workload *workload, const struct received_signal *received)
{
	if (workload->state != WORKLOAD_RUNNING)
		return;
	if (!received->from_terminal || received->number != SIGINT)
		kill(workload->pid, received->number);
	workload->was_signalled = true;
}

void workload__finish(struct workload *workload, struct signals *signals)
{
	u64 deadline = clock__now() + (workload->was_signalled ? GRACE_MS * NSEC_PER_MSEC : 0);
	struct pollfd wakeup = { .fd = signals->fd, .events = POLLIN };
	struct received_signal again;
	bool terminated = false;

	while (workload->state == WORKLOAD_RUNNING && !workload__has_ended(workload)) {
		if (!terminated && clock__now() >= deadline) {
			workload->was_dismissed = !workload->was_signalled;
			kill(workload->pid, SIGTERM);
			terminated = true;
		}
		poll(&wakeup, 1, GRACE_MS);

		/* One signal can come twice, as from timeout(1): only a late one means that the user will not
		 * wait. */
		if (signals__next(signals, &again) && terminated)
			kill(workload->pid, SIGKILL);
	}
}

void workload__exit(struct workload *workload)
{
	if (workload->state == WORKLOAD_HELD) {
		close(workload->channel);
		workload__reap(workload, 0);
	}
}
