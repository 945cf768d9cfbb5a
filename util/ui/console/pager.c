// SPDX-License-Identifier: GPL-2.0
#include "util/ui/console/pager.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "lib/file.h"
#include "lib/process.h"

/*
 * The shell outlives a Ctrl-C, as less does, so that its end is the pager's end. If the pager cannot be
 * run, the shell says so, and the text is still shown.
 */
static const char pager_script[] =
	"trap : INT QUIT; export LESS=\"${LESS-FRSX}\" LV=\"${LV--c}\"; eval \"$1\"; "
	"s=$?; case $s in 126 | 127) exec cat ;; esac; exit $s";

static struct {
	const char *command; /* NULL unless it is prepared */
	atomic_int pid;	     /* 0 unless it runs */
	atomic_int held_fd;  /* of the messages; 0 if they are not held */
	atomic_bool is_finishing, is_interrupted;
} pager;

/* Returns the pager's wait status. */
static int wait_and_show_messages(void)
{
	int status = 0, held_fd;
	char text[4 * KB];
	ssize_t got;

	if (pager.pid) {
		int nowhere __close = open("/dev/null", O_WRONLY | O_CLOEXEC);

		if (dup2(nowhere, STDOUT_FILENO) < 0)
			close(STDOUT_FILENO);
		while (waitpid(pager.pid, &status, 0) < 0 && errno == EINTR)
			continue;
		pager.pid = 0;
	}

	held_fd = atomic_exchange(&pager.held_fd, 0);
	for (u64 done = 0; held_fd && (got = file__read_at(held_fd, text, sizeof(text), done)) > 0;
	     done += got)
		file__write_all(STDERR_FILENO, text, got);
	if (held_fd)
		close(held_fd);
	return status;
}

void pager__emergency_cleanup(void)
{
	wait_and_show_messages();
}

bool pager__takes_signal(int number)
{
	pager.is_interrupted = true;
	return pager.pid && pager.is_finishing && (number == SIGINT || number == SIGQUIT);
}

bool pager__prepare(const char *command)
{
	if (pager.command || !file__is_capable_terminal(STDOUT_FILENO) ||
	    file__is_others_terminal(STDOUT_FILENO))
		return false;
	pager.command = command;
	if (isatty(STDERR_FILENO))
		pager.held_fd = max(memfd_create("messages", MFD_CLOEXEC), 0);
	return true;
}

/* Returns its pid, or 0. */
static pid_t spawn_pager(int input)
{
	const char *argv[] = { "/bin/sh", "-c", pager_script, "perf", pager.command, NULL };
	pid_t pid;

	return error__discard(process__spawn(argv, input, -1, -1, &pid)) ? 0 : pid;
}

void pager__start(void)
{
	int ends[2];

	if (!pager.command || pager.pid || pipe2(ends, O_CLOEXEC))
		return;
	pager.pid = spawn_pager(ends[0]);
	if (pager.pid) {
		dup2(ends[1], STDOUT_FILENO);
		/* If the user leaves early, the command goes on to its warnings. */
		signal(SIGPIPE, SIG_IGN);
	} else {
		pager.command = NULL;
	}
	close(ends[0]);
	close(ends[1]);
}

bool pager__is_running(void)
{
	return pager.pid;
}

int pager__message_fd(void)
{
	return pager.held_fd ?: STDERR_FILENO;
}

struct error *pager__finish(void)
{
	const char *command = take(pager.command);
	int status;

	pager.is_finishing = true;
	status = wait_and_show_messages();
	if (!status || pager.is_interrupted)
		return NULL;
	return error__hint(error__new("the pager '%s' failed", command),
			   "'perf --no-pager' does without it.");
}
