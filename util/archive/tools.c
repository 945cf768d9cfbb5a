// SPDX-License-Identifier: GPL-2.0
#include "util/archive/tools.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>

#include "lib/alloc.h"
#include "lib/file.h"

struct error *program__run(const char *const *argv, int input_fd, int output_fd)
{
	posix_spawn_file_actions_t actions;
	int errnum, status;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	if (input_fd >= 0)
		posix_spawn_file_actions_adddup2(&actions, input_fd, STDIN_FILENO);
	if (output_fd >= 0)
		posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
	errnum = posix_spawnp(&pid, argv[0], &actions, NULL, (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (errnum)
		return error__hint(error__from_errno(errnum, "cannot run %s", argv[0]),
				   "Archives need tar and bzip2.");

	while (waitpid(pid, &status, 0) < 0) {
		if (errno != EINTR)
			return error__from_errno(errno, "cannot wait for %s", argv[0]);
	}
	return status ? error__new("%s failed", argv[0]) : NULL;
}

struct error *scratch__create(const char *parent, char **path)
{
	char *pattern __free = xasprintf("%s/.perf-archive.XXXXXX", parent);

	if (!mkdtemp(pattern))
		return error__from_errno(errno, "cannot write in %s", parent);
	*path = take(pattern);
	return NULL;
}

void scratch__remove(char **path)
{
	if (*path)
		error__discard(file__remove_tree(*path));
	free(*path);
}
