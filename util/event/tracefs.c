// SPDX-License-Identifier: GPL-2.0
#include "util/event/tracefs.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/mount.h>

#include "lib/file.h"
#include "util/event/system.h"

#define USUAL_ROOT "/sys/kernel/tracing"
#define OLDER_ROOT "/sys/kernel/debug/tracing"

/* Returns 0, or an errno. */
static int check_root(const char *root)
{
	char *events __free = xasprintf("%s/events", root);

	return faccessat(AT_FDCWD, events, R_OK | X_OK, AT_EACCESS) ? errno : 0;
}

static struct error *mount_tracefs(void)
{
	int errnum =
		mount("tracefs", USUAL_ROOT, "tracefs", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) ? errno : 0;

	/* Another process may have been quicker. */
	if (!check_root(USUAL_ROOT))
		return NULL;
	if (errnum == ENODEV || errnum == ENOENT)
		return error__hint(error__new("this kernel has no tracefs, and so no tracepoints"),
				   "They need a kernel built with CONFIG_EVENT_TRACING.");
	return error__hint(
		error__from_errno(errnum ?: ENOENT, "tracepoints need tracefs, which cannot be mounted"),
		"Run as root, or have root run: mount -t tracefs -o mode=755 nodev " USUAL_ROOT);
}

struct error *tracefs__find(const char *chosen, const char **root)
{
	int errnum;

	*root = chosen ?: USUAL_ROOT;
	errnum = check_root(*root);
	if (errnum == ENOENT && !chosen) {
		if (check_root(OLDER_ROOT))
			return mount_tracefs();
		*root = OLDER_ROOT;
		return NULL;
	}
	if (errnum == EACCES)
		return error__hint(error__from_errno(errnum, "cannot read the tracepoints in %s", *root),
				   "Run as root, or have root run: mount -o remount,mode=755 %s", *root);
	return errnum ? error__from_errno(errnum, "cannot read the tracepoints in %s", *root) : NULL;
}

/* Appends the directory's entries that match. A plain name costs no listing, and may not exist. */
static void list_matches(const char *directory, const char *glob, string_vec *matches)
{
	string_vec names __cleanup(string_vec__exit) = {};

	if (!strpbrk(glob, "*?[")) {
		vec__push(matches, xstrdup(glob));
		return;
	}
	directory__list(&names, "%s", directory);
	vec__for_each(name, &names) {
		if (!fnmatch(glob, *name, 0))
			vec__push(matches, take(*name));
	}
}

void tracefs__match(const char *root, const char *system_glob, const char *name_glob, string_vec *tracepoints)
{
	string_vec systems __cleanup(string_vec__exit) = {};
	char *events __free = xasprintf("%s/events", root);

	list_matches(events, system_glob, &systems);
	vec__for_each(system, &systems) {
		string_vec names __cleanup(string_vec__exit) = {};
		char *directory __free = xasprintf("%s/%s", events, *system);

		list_matches(directory, name_glob, &names);
		vec__for_each(name, &names) {
			char *id_path __free = xasprintf("%s/%s/id", directory, *name);

			if (!access(id_path, F_OK) || errno == EACCES)
				vec__push(tracepoints, xasprintf("%s/%s", *system, *name));
		}
	}
}

struct error *tracefs__id(const char *root, const char *tracepoint, u64 *id)
{
	s64 number;

	if (!file__read_number(&number, "%s/events/%s/id", root, tracepoint))
		return error__hint(error__new("cannot read %s/events/%s/id", root, tracepoint),
				   "Run as root, or have root run: mount -o remount,gid=%u %s", getegid(),
				   root);
	*id = number;
	return NULL;
}

void tracefs__print_fields(const char *root, const char *tracepoint, struct outbuf *out)
{
	char *format __free = file__read_text("%s/events/%s/format", root, tracepoint);
	const char *separator = "";

	/* A line reads "field:TYPE NAME[LENGTH];", and the type may have brackets too. */
	for (char *rest = format; rest && (rest = strstr(rest, "\tfield:"));) {
		const char *declaration = strsep(&rest, ";"), *name = strrchr(declaration, ' ');

		if (name)
			outbuf__printf(out, "%s%.*s", separator, (int)strcspn(name + 1, "["), name + 1);
		separator = ", ";
	}
}
