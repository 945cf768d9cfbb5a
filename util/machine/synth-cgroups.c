// SPDX-License-Identifier: GPL-2.0
/* The cgroups that exist already. Any may be removed at any moment. */
#include <fcntl.h>
#include <limits.h>

#include "lib/file.h"
#include "util/event/cgroup.h"
#include "util/event/system.h"
#include "util/machine/synth.h"

/* A cgroup's id is the file handle of its directory. */
static bool find_id(int root, const char *relative_path, u64 *id)
{
	struct file_handle *handle __free = xcalloc(1, sizeof(*handle) + sizeof(*id));
	struct stat st;
	int mount_id;

	handle->handle_bytes = sizeof(*id);
	if (fstatat(root, relative_path, &st, 0) || !S_ISDIR(st.st_mode) ||
	    name_to_handle_at(root, relative_path, handle, &mount_id, 0))
		return false;
	*id = load_u64(handle->f_handle, 0);
	return true;
}

/* `path` is empty for the root. */
static struct error *synth__cgroup_tree(struct synth *synth, int root, const char *path)
{
	string_vec entries __cleanup(string_vec__exit) = {};
	struct sample sample_id = synth__sample_id(synth);
	size_t start;
	u64 id;

	if (strlen(path) >= PATH_MAX || !find_id(root, *path ? path + 1 : ".", &id))
		return NULL;
	start = record__begin(&synth->pending, PERF_RECORD_CGROUP, 0);
	outbuf__put_u64(&synth->pending, id);
	record__put_string(&synth->pending, *path ? path : "/", sizeof(u64));
	sample__put_id(&sample_id, &synth->pending);
	record__end(&synth->pending, start);
	TRY(synth__flush(synth));

	directory__list(&entries, "/proc/self/fd/%d%s", root, path);
	vec__for_each(entry, &entries) {
		char *child __free = xasprintf("%s/%s", path, *entry);

		TRY(synth__cgroup_tree(synth, root, child));
	}
	return NULL;
}

struct error *synth__cgroups(struct synth *synth)
{
	int root __close = -1;
	struct error *err = cgroup__open("/", &root);

	if (!err)
		return synth__cgroup_tree(synth, root, "");
	log__error(synth->log, LOG_LEVEL_WARNING, error__prefix(err, "cgroups will have no names"));
	return NULL;
}
