// SPDX-License-Identifier: GPL-2.0
#include "util/event/cgroup.h"

#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <stdio.h>

#include "lib/text.h"

/* The controller serves the unified hierarchy, unless an older one has claimed it. NULL if there is none. */
static char *find_hierarchy(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	char *root = NULL;

	if (!mounts)
		return NULL;
	for (const struct mntent *mount; (mount = getmntent(mounts));) {
		if ((text__equals(mount->mnt_type, "cgroup") && hasmntopt(mount, "perf_event")) ||
		    (text__equals(mount->mnt_type, "cgroup2") && !root))
			replace_string(&root, xstrdup(mount->mnt_dir));
	}
	endmntent(mounts);
	return root;
}

struct error *cgroup__open(const char *name, int *fd)
{
	char *root __free = find_hierarchy();
	char *path __free = NULL;

	if (!root)
		return error__hint(error__new("no cgroup file system is mounted"),
				   "Have root run: mount -t cgroup2 none /sys/fs/cgroup");
	if (text__starts_with(name, root) && (name[strlen(root)] == '/' || !name[strlen(root)]))
		path = xstrdup(name);
	else
		path = xasprintf("%s/%s", root, name);
	*fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (*fd >= 0)
		return NULL;
	if (errno == ENOENT)
		return error__hint(error__new("there is no cgroup '%s'", name),
				   "Name a directory below %s. /proc/PID/cgroup shows a process's.", root);
	return error__from_errno(errno, "cannot open the cgroup %s", path);
}
