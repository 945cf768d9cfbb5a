// SPDX-License-Identifier: GPL-2.0
#include "lib/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "lib/alloc.h"
#include "lib/file.h"

#define OWN_DESCRIPTORS "/proc/self/fd"

/* Swaps an empty temporary file, open as `fd`, for one without a name; or returns false and changes nothing.
 */
static bool temp_file__hide(const char *path, int fd)
{
	char *directory __free = path__dirname(path);
	int nameless __close = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);

	if (nameless < 0 || access(OWN_DESCRIPTORS, F_OK) || dup3(nameless, fd, O_CLOEXEC) < 0)
		return false;
	unlink(path);
	return true;
}

static struct error *temp_file__reveal(const char *path, int fd)
{
	char *source __free = xasprintf(OWN_DESCRIPTORS "/%d", fd);

	if (linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW))
		return error__from_errno(errno, "cannot create %s", path);
	return NULL;
}

struct error *draft__open(struct draft *draft, const char *path)
{
	char *temp_path __free = xasprintf("%s.XXXXXX", path);

	*draft = (struct draft){ .path = xstrdup(path) };
	draft->fd = mkostemp(temp_path, O_CLOEXEC);
	if (draft->fd < 0)
		return error__from_errno(errno, "cannot create %s", path);
	draft->is_hidden = temp_file__hide(temp_path, draft->fd);
	draft->temp_path = take(temp_path);
	return NULL;
}

struct error *draft__commit(struct draft *draft)
{
	if (draft->is_hidden)
		TRY(temp_file__reveal(draft->temp_path, draft->fd));
	draft->is_hidden = false;
	if (rename(draft->temp_path, draft->path))
		return error__from_errno(errno, "cannot create %s", draft->path);
	close(draft->fd);
	free(take(draft->temp_path));
	return NULL;
}

void draft__exit(struct draft *draft)
{
	if (draft->temp_path) {
		close(draft->fd);
		if (!draft->is_hidden)
			unlink(draft->temp_path);
	}
	free(take(draft->temp_path));
	free(take(draft->path));
}
