// SPDX-License-Identifier: GPL-2.0
#include "util/record/signals.h"

#include <errno.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}

struct error *signals__init(struct signals *signals)
{
	static const int taken[] = { SIGINT, SIGTERM, SIGCHLD, SIGPIPE, SIGXFSZ, SIGUSR2 };
	sigset_t mask;

	sigemptyset(&mask);
	array__for_each(number, taken)
		sigaddset(&mask, *number);
	if (!is_ignored(SIGHUP)) /* as under nohup */
		sigaddset(&mask, SIGHUP);
	signal(SIGCHLD, SIG_DFL); /* while it is ignored, a child leaves no status */

	signals->fd = signalfd(-1, &mask, SFD_CLOEXEC | SFD_NONBLOCK);
	if (signals->fd < 0)
		return error__from_errno(errno, "cannot wait for signals");
	sigprocmask(SIG_BLOCK, &mask, &signals->old_mask);
	signals->is_active = true;
	return NULL;
}

bool signals__next(struct signals *signals, struct received_signal *received)
{
	struct signalfd_siginfo info;

	while (read(signals->fd, &info, sizeof(info)) == sizeof(info)) {
		signals->is_prompted |= info.ssi_signo == SIGUSR2;
		if (info.ssi_signo == SIGINT || info.ssi_signo == SIGTERM || info.ssi_signo == SIGHUP) {
			signals->last_received = (int)info.ssi_signo;
			*received =
				(struct received_signal){ (int)info.ssi_signo, info.ssi_code == SI_KERNEL };
			return true;
		}
	}
	return false;
}

int signals__wait_for(struct signals *signals, pid_t child)
{
	struct received_signal received;
	int status = 0;

	while (!waitpid(child, &status, WNOHANG)) {
		poll(&(struct pollfd){ .fd = signals->fd, .events = POLLIN }, 1, -1);
		while (signals__next(signals, &received)) {
			if (!received.from_terminal)
				kill(child, received.number);
		}
	}
	return status;
}

void signals__exit(struct signals *signals)
{
	struct received_signal late;

	if (!signals->is_active)
		return;
	while (signals__next(signals, &late))
		continue;
	close(signals->fd);
	sigprocmask(SIG_SETMASK, &signals->old_mask, NULL);
	signals->is_active = false;
}

void signals__pass_on_death(int number)
{
	sigset_t mask;

	prctl(PR_SET_DUMPABLE, 0);
	signal(number, SIG_DFL);
	sigemptyset(&mask);
	sigaddset(&mask, number);
	sigprocmask(SIG_UNBLOCK, &mask, NULL);
	raise(number);
}
