// SPDX-License-Identifier: GPL-2.0
#include "util/archive/tools.h"

#include <errno.h>
#include <sys/wait.h>

#include "lib/alloc.h"
#include "lib/file.h"
#include "lib/process.h"

struct error *program__run(const char *const *argv, int input_fd, int output_fd)
{
	int status;
	pid_t pid;

	TRY(error__hint(process__spawn(argv, input_fd, output_fd, -1, &pid), "Archives need tar and bzip2."));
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
