// SPDX-License-Identifier: GPL-2.0
#include "lib/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_STATUS_NOT_RUN 127

static __noreturn void run_program(const struct process_config *config)
{
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, config->parent_death_signal);
	sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){});
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	if (config->output) {
		dup2(config->output, STDOUT_FILENO);
		dup2(config->output, STDERR_FILENO);
	}
	sigprocmask(SIG_SETMASK, config->mask, NULL);
	if (!config->folder || !chdir(config->folder))
		execvp(config->argv[0], (char *const *)config->argv);
	_exit(EXIT_STATUS_NOT_RUN);
}

struct error *process__start(const struct process_config *config, pid_t *pid)
{
	pid_t child = fork();

	if (child < 0)
		return error__from_errno(errno, "cannot start %s", config->argv[0]);
	if (!child)
		run_program(config);
	setpgid(child, child);
	*pid = child;
	return NULL;
}

struct error *process__spawn(const char *const *argv, int input, int output, int errors, pid_t *pid)
{
	const int streams[] = { [STDIN_FILENO] = input, [STDOUT_FILENO] = output, [STDERR_FILENO] = errors };
	posix_spawn_file_actions_t actions;
	int errnum;

	posix_spawn_file_actions_init(&actions);
	array__for_each(stream, streams) {
		if (*stream >= 0)
			posix_spawn_file_actions_adddup2(&actions, *stream, (int)(stream - streams));
	}
	errnum = posix_spawnp(pid, argv[0], &actions, NULL, (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	return errnum ? error__from_errno(errnum, "cannot run %s", argv[0]) : NULL;
}

struct error *process__failure(int status)
{
	if (WIFSIGNALED(status))
		return error__new("ended by a signal: %s", strsignal(WTERMSIG(status)));
	return WEXITSTATUS(status) ? error__new("exited with status %d", WEXITSTATUS(status)) : NULL;
}
