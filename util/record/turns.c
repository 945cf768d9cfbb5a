// SPDX-License-Identifier: GPL-2.0
#include "util/record/turns.h"

#include <errno.h>
#include <fcntl.h>

#include "lib/alloc.h"
#include "lib/file.h"

static struct error *turns__make_folders(struct turns *turns)
{
	static const char *const names[] = { "before", "after" };

	if (!turns->kept_in) {
		char *pattern __free = xasprintf("%s/perf-diff.XXXXXX", getenv("TMPDIR") ?: "/tmp");

		if (!mkdtemp(pattern))
			return error__from_errno(errno, "cannot create %s", pattern);
		turns->temporary = take(pattern);
	}
	for (int side = 0; side < 2; side++) {
		turns->sides[side] = xasprintf("%s/%s", turns->kept_in ?: turns->temporary, names[side]);
		if (!access(turns->sides[side], F_OK))
			return error__hint(
				error__new("%s exists already", turns->sides[side]),
				"Its runs would be mixed with the new ones: remove it, or keep these elsewhere.");
	}
	TRY(file__make_directories(turns->sides[0], ACCESSPERMS));
	return file__make_directories(turns->sides[1], ACCESSPERMS);
}

static struct error *turns__take(const struct turns *turns, char *const commands[2])
{
	for (u32 run = 1; run <= turns->nr_runs; run++) {
		for (int side = 0; side < 2; side++) {
			char *output __free = xasprintf("%s/%u.data", turns->sides[side], run);

			TRY(turns->record(turns->context, commands[side], output, run == 1));
		}
	}
	return NULL;
}

struct error *turns__record(struct turns *turns, char *const commands[2])
{
	int output __close = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	int nothing __close = open("/dev/null", O_RDONLY | O_CLOEXEC);
	struct error *err;

	TRY(turns__make_folders(turns));
	if (output < 0 || dup2(nothing, STDIN_FILENO) < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return error__from_errno(errno, "cannot redirect the commands");
	err = turns__take(turns, commands);
	dup2(output, STDOUT_FILENO);
	return err;
}

void turns__exit(struct turns *turns)
{
	if (turns->temporary)
		error__delete(file__remove_tree(turns->temporary));
	free(turns->temporary);
	free(turns->sides[0]);
	free(turns->sides[1]);
}
