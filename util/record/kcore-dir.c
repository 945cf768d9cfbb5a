// SPDX-License-Identifier: GPL-2.0
#include "util/record/kcore-dir.h"

#include <errno.h>
#include <stdio.h>

#include "lib/file.h"
#include "lib/output-file.h"
#include "lib/text.h"
#include "util/symbol/kcore.h"

/* That of --kcore, or that of upstream's --threads, which has a file data.N for each thread. */
static bool is_recording_folder(const char *path)
{
	char *folder __free = xasprintf("%s/" KCORE_DIR, path), *first __free = xasprintf("%s/data.0", path);
	struct stat st;

	return !lstat(path, &st) && S_ISDIR(st.st_mode) && (!access(folder, F_OK) || !access(first, F_OK));
}

struct error *kcore_dir__check(const char *path)
{
	struct kcore *kcore __cleanup(kcore__deletep) = NULL;
	struct error *err;
	struct stat st;

	if (text__equals(path, "-") || (!stat(path, &st) && !S_ISREG(st.st_mode) && !S_ISDIR(st.st_mode)))
		return error__hint(
			error__usage("--kcore makes a directory, so it cannot write to a pipe or a device"),
			"Name one with -o.");
	err = kcore__open(RUNNING_KCORE, &kcore);
	if (err)
		return error__hint(
			error__prefix(err, "--kcore"),
			"Only root can read it, and only if the kernel has CONFIG_PROC_KCORE and is not locked down.");
	return NULL;
}

static struct error *move(const char *from, const char *to)
{
	return rename(from, to) ? error__from_errno(errno, "cannot rename %s to %s", from, to) : NULL;
}

struct error *kcore_dir__add(const char *path, const char *proc)
{
	char *target __free = path__follow_links(path, FOLLOW_TRUSTED_LINKS),
		     *draft __free = path__with_ending(target, ".XXXXXX");
	char *folder __free = NULL, *records __free = NULL;
	struct error *err;

	if (!mkdtemp(draft))
		return error__from_errno(errno, "cannot create a directory beside %s", target);
	folder = xasprintf("%s/" KCORE_DIR, draft);
	records = xasprintf("%s/data", draft);

	err = kcore__copy(proc, folder) ?: move(target, records);
	if (err) {
		error__discard(file__remove_tree(draft));
		return error__prefix(err, "%s is whole, but lacks the kernel's code", path);
	}
	return move(draft, target);
}

/* Removes only what a recorder puts there. If the user has added anything, the directory stays, and that is
 * an error. */
static struct error *remove_recording(const char *path)
{
	char *folder __free = xasprintf("%s/" KCORE_DIR, path), *records __free = xasprintf("%s/data", path);
	struct stat st;

	if (lstat(path, &st))
		return NULL;
	if (is_recording_folder(path)) {
		if (!access(folder, F_OK))
			TRY(file__remove_tree(folder));
		unlink(records);
		for (int thread = 0;; thread++) {
			char *part __free = xasprintf("%s.%d", records, thread);

			if (unlink(part))
				break;
		}
	}
	return remove(path) ? error__from_errno(errno, "cannot remove %s", path) : NULL;
}

struct error *kcore_dir__make_way(const char *path, bool *has_moved)
{
	char *target __free = path__follow_links(path, FOLLOW_TRUSTED_LINKS),
		     *old __free = path__with_ending(target, ".old");
	struct stat st;

	*has_moved = false;
	if (text__equals(path, "-") || lstat(target, &st))
		return NULL;
	if (!is_recording_folder(target) && !(S_ISREG(st.st_mode) && st.st_size && is_recording_folder(old)))
		return NULL;
	TRY(remove_recording(old));
	TRY(move(target, old));
	*has_moved = true;
	return NULL;
}

void kcore_dir__restore(const char *path)
{
	char *target __free = path__follow_links(path, FOLLOW_TRUSTED_LINKS),
		     *old __free = path__with_ending(target, ".old");

	if (access(target, F_OK))
		error__discard(move(old, target));
}
