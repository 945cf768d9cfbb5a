// SPDX-License-Identifier: GPL-2.0
#include "util/data/runs.h"

#include <dirent.h>
#include <errno.h>

#include "lib/file.h"
#include "lib/text.h"

static bool starts_like_recording(const char *path)
{
	int fd __close = -1;
	char magic[sizeof("PERFILE2")] = "";

	if (error__discard(file__open_regular(path, &fd, NULL)))
		return false;
	file__read_at(fd, magic, sizeof(magic) - 1, 0);
	return text__equals(magic, "PERFILE2") || text__equals(magic, "2ELIFREP");
}

static bool is_recording_in_parts(const char *path)
{
	char *header __free = xasprintf("%s/data", path);

	return starts_like_recording(header);
}

bool path__holds_runs(const char *path)
{
	struct stat st;

	return !stat(path, &st) && S_ISDIR(st.st_mode) && !is_recording_in_parts(path);
}

/*
 * A file that is named like a recording counts even if it is empty or unreadable, so that this is reported.
 */
static bool is_run(const char *path)
{
	return text__ends_with(path, ".data") || starts_like_recording(path) || is_recording_in_parts(path);
}

struct error *runs__list(const char *path, string_vec *recordings, struct log *log)
{
	struct dirent **entries __free = NULL;
	size_t nr_before = recordings->nr;
	int nr;

	if (!path__holds_runs(path)) {
		vec__push(recordings, xstrdup(path));
		return NULL;
	}
	nr = scandir(path, &entries, NULL, versionsort);
	if (nr < 0)
		return error__from_errno(errno, "cannot list %s", path);
	for (int i = 0; i < nr; i++) {
		struct dirent *entry __free = entries[i];
		char *file __free =
			xasprintf("%s%s%s", path, text__ends_with(path, "/") ? "" : "/", entry->d_name);

		if (entry->d_name[0] == '.' || !is_run(file))
			continue;
		if (text__ends_with(file, ".old"))
			log__warning(log, "%s is left out: a later recording has replaced it", file);
		else
			vec__push(recordings, take(file));
	}
	return recordings->nr > nr_before ? NULL : error__new("the folder %s holds no recordings", path);
}
