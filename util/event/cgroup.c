// SPDX-License-Identifier: GPL-2.0
#include "util/event/cgroup.h"

#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <regex.h>
#include <stdio.h>
#include <sys/stat.h>

#include "lib/pattern.h"
#include "lib/text.h"
#include "util/event/system.h"

#define PATTERN_CHARACTERS "^$*+?|()[]{}"

/* The controller serves the unified hierarchy, unless an older one has claimed it. */
static struct error *find_hierarchy(char **root)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");

	for (const struct mntent *mount; mounts && (mount = getmntent(mounts));) {
		if ((text__equals(mount->mnt_type, "cgroup") && hasmntopt(mount, "perf_event")) ||
		    (text__equals(mount->mnt_type, "cgroup2") && !*root))
			replace_string(root, xstrdup(mount->mnt_dir));
	}
	if (mounts)
		endmntent(mounts);
	return *root ? NULL :
		       error__hint(error__new("no cgroup file system is mounted"),
				   "Have root run: mount -t cgroup2 none /sys/fs/cgroup");
}

struct error *cgroup__open(const char *name, int *fd)
{
	char *root __free = NULL;
	char *path __free = NULL;

	TRY(find_hierarchy(&root));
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

/* Parents come before their children. */
static void list_cgroups(const char *root, string_vec *names)
{
	vec__push(names, xstrdup("/"));
	for (size_t i = 0; i < names->nr; i++) {
		string_vec entries __cleanup(string_vec__exit) = {};

		directory__list(&entries, "%s/%s", root, names->at[i]);
		vec__for_each(entry, &entries) {
			char *name __free = i ? xasprintf("%s/%s", names->at[i], *entry) : xstrdup(*entry);
			char *path __free = xasprintf("%s/%s", root, name);
			struct stat st;

			if (!stat(path, &st) && S_ISDIR(st.st_mode))
				vec__push(names, take(name));
		}
	}
}

static void add_once(string_vec *names, const char *name)
{
	if (!string_vec__has(names, name))
		vec__push(names, xstrdup(name));
}

static struct error *add_matches(const char *pattern, string_vec *names)
{
	string_vec all __cleanup(string_vec__exit) = {};
	char *root __free = NULL;
	bool has_match = false;
	regmatch_t match;
	regex_t regex;

	TRY(find_hierarchy(&root));
	TRY(pattern__compile(&regex, pattern, 0));
	list_cgroups(root, &all);
	vec__for_each(name, &all) {
		if (regexec(&regex, *name, 1, &match, 0) || match.rm_so)
			continue;
		has_match = true;
		add_once(names, *name);
	}
	regfree(&regex);
	return has_match ? NULL : error__new("no cgroup below %s matches '%s'", root, pattern);
}

struct error *cgroups__match(const char *list, string_vec *names)
{
	string_vec items __cleanup(string_vec__exit) = {};

	text__split(list, ",", &items);
	vec__for_each(item, &items) {
		if (strpbrk(*item, PATTERN_CHARACTERS))
			TRY(add_matches(*item, names));
		else
			add_once(names, *item);
	}
	return items.nr ? NULL : error__usage("it names no cgroup");
}
