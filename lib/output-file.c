// SPDX-License-Identifier: GPL-2.0
#include "lib/output-file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>

#include "lib/file.h"
#include "lib/text.h"

#define MAX_LINKS 40
#define PRIVATE_MODE (S_IRUSR | S_IWUSR)
#define OWN_DESCRIPTORS "/proc/self/fd"

static struct error *creation_failure(const char *path)
{
	return error__from_errno(errno, "cannot create %s", path);
}

/* ---- Links ---- */

/* Whether a stranger owns it, in a folder where anybody may have put it there to wait for us. */
static bool is_planted(const char *path, const struct stat *st)
{
	char *directory __free = path__dirname(path);
	struct stat parent;

	return !user__is_trusted(st->st_uid) && !stat(directory, &parent) && (parent.st_mode & S_IWOTH);
}

static struct error *planted_failure(const char *path, const char *kind)
{
	return error__hint(
		error__new("%s is another user's %s, in a folder that anybody may write to", path, kind),
		"Remove it, or choose another name.");
}

static bool is_link_to_follow(const char *path, enum link_policy policy)
{
	struct stat st;

	if (policy == FOLLOW_NO_LINKS || lstat(path, &st) || !S_ISLNK(st.st_mode))
		return false;
	return policy == FOLLOW_UNPLANTED_LINKS ? !is_planted(path, &st) : user__is_trusted(st.st_uid);
}

/* Looks at each folder on the way to a file, and on the way to where their own links lead. */
static struct error *check_folders(const char *path, int *nr_links_left)
{
	for (const char *slash = path + strspn(path, "/"); (slash = strchr(slash, '/')); slash++) {
		char *folder __free = xstrndup(path, slash - path), *end __free = NULL, *inside __free = NULL;
		struct stat st;

		if (lstat(folder, &st) || !S_ISLNK(st.st_mode) || --*nr_links_left < 0)
			continue;
		if (is_planted(folder, &st))
			return planted_failure(folder, "link");
		end = path__follow_links(folder, FOLLOW_UNPLANTED_LINKS);
		inside = xasprintf("%s/", end);
		if (!text__equals(end, folder))
			TRY(check_folders(inside, nr_links_left));
	}
	return NULL;
}

struct error *path__check_folders(const char *path)
{
	int nr_links_left = MAX_LINKS;

	return check_folders(path, &nr_links_left);
}

/* A draft takes the place of a stranger's file. Writing into one would hand over the data. */
static struct error *check_target(const char *target, enum link_policy policy, bool is_replaced)
{
	struct stat st;

	TRY(path__check_folders(target));
	if (lstat(target, &st) || !is_planted(target, &st))
		return NULL;
	if (S_ISLNK(st.st_mode))
		return policy == FOLLOW_UNPLANTED_LINKS ? planted_failure(target, "link") : NULL;
	return is_replaced || S_ISDIR(st.st_mode) ? NULL : planted_failure(target, "file");
}

char *path__follow_links(const char *path, enum link_policy policy)
{
	char *current = xstrdup(path);
	struct stat st;

	for (int i = 0; i < MAX_LINKS && is_link_to_follow(current, policy); i++) {
		char *next __free = path__read_link(current), *directory __free = path__dirname(current);

		if (next && *next != '/')
			replace_string(&next, xasprintf("%s/%s", directory, next));

		/* In /proc, a link can lead to what has no path, such as a pipe. */
		if (!next || (lstat(next, &st) && !stat(current, &st)))
			break;
		replace_string(&current, take(next));
	}
	return current;
}

char *path__with_ending(const char *path, const char *ending)
{
	const char *name = path__basename(path);
	size_t kept = name - path + min(strlen(name), NAME_MAX - strlen(ending));

	return xasprintf("%.*s%s", (int)kept, path, ending);
}

/* ---- The earlier file ---- */

static char *output_file__old_path(const struct output_file *file)
{
	return path__with_ending(file->target, ".old");
}

static struct error *output_file__move_old(struct output_file *file)
{
	char *old_path __free = output_file__old_path(file);

	if (rename(file->target, old_path))
		return error__from_errno(errno, "cannot rename %s to %s", file->target, old_path);
	file->has_moved_old = true;
	return NULL;
}

bool output_file__restore_old(struct output_file *file)
{
	char *old_path __free = file->has_moved_old ? output_file__old_path(file) : NULL;

	file->has_moved_old = false;
	return old_path && !rename(old_path, file->target);
}

/* ---- Writing in place ---- */

static struct error *output_file__open_in_place(struct output_file *file,
						const struct output_file_config *config)
{
	static const int method_flags[] = {
		[OUTPUT_TRUNCATE] = O_TRUNC, [OUTPUT_APPEND] = O_APPEND, [OUTPUT_NEW] = O_EXCL
	};
	bool follows = is_link_to_follow(file->target, config->links);
	struct stat st;

	if (config->keeps_old && !lstat(file->target, &st) && S_ISREG(st.st_mode) && st.st_size) {
		char *old_path __free = output_file__old_path(file);

		/* Renaming a file over another makes ext4 write it out first. */
		unlink(old_path);
		TRY(output_file__move_old(file));
	}

	/* O_CREAT is passed even for a FIFO, so that fs.protected_fifos applies. */
	file->fd = open(file->target,
			O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | method_flags[config->method] |
				(follows ? 0 : O_NOFOLLOW),
			config->mode ?: PRIVATE_MODE);
	file->is_open = file->fd >= 0;
	return file->is_open ? NULL : creation_failure(file->target);
}

/* ---- Drafts ---- */

/* Swaps the empty draft for a file without a name, if the file system has such files. */
static void output_file__drop_name(struct output_file *file)
{
	char *directory __free = path__dirname(file->draft_path);
	int nameless __close = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, PRIVATE_MODE);

	if (nameless < 0 || access(OWN_DESCRIPTORS, F_OK) || dup3(nameless, file->fd, O_CLOEXEC) < 0)
		return;
	unlink(file->draft_path);
	file->is_nameless = true;
}

static mode_t current_umask(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return mask;
}

static struct error *output_file__open_draft(struct output_file *file, mode_t mode)
{
	char *draft_path __free = path__with_ending(file->target, ".XXXXXX");

	/* The named file comes first, to show that the name can be made before any work is done. */
	if (access(file->target, F_OK) && errno == ENAMETOOLONG)
		return creation_failure(file->target);
	file->fd = mkostemp(draft_path, O_CLOEXEC);
	if (file->fd < 0)
		return creation_failure(file->target);
	file->is_open = true;
	file->draft_path = take(draft_path);
	output_file__drop_name(file);

	/* Some file systems have no modes. */
	if (mode && fchmod(file->fd, mode & ~current_umask()) && errno != EPERM)
		return creation_failure(file->target);
	return NULL;
}

static struct error *output_file__name_draft(struct output_file *file)
{
	char *descriptor __free = xasprintf(OWN_DESCRIPTORS "/%d", file->fd);
	struct stat st;

	/* linkat() cannot replace a file, so the draft takes its temporary name back for rename(). */
	if (file->is_nameless && linkat(AT_FDCWD, descriptor, AT_FDCWD, file->draft_path, AT_SYMLINK_FOLLOW))
		return creation_failure(file->draft_path);
	file->is_nameless = false;

	if (file->keeps_old && !lstat(file->target, &st) && st.st_size)
		TRY(output_file__move_old(file));
	if (rename(file->draft_path, file->target))
		return creation_failure(file->target);
	free(take(file->draft_path));
	return NULL;
}

/* ---- Opening ---- */

/* Besides "-", /dev/stdout may lead to a file that the shell has opened, perhaps for appending. */
static bool is_standard_output(const char *path)
{
	struct stat named, opened;

	return text__equals(path, "-") ||
	       (!stat(path, &named) && !fstat(STDOUT_FILENO, &opened) && stat__is_same_file(&named, &opened));
}

static bool is_the_input(const struct output_file_config *config)
{
	struct stat output, input;

	return config->input && !text__equals(config->path, "-") && !stat(config->path, &output) &&
	       !stat(config->input, &input) && stat__is_same_file(&output, &input);
}

static char *choose_target(const struct output_file_config *config)
{
	/* A draft does not make a file at the end of just anybody's broken link. */
	if (config->links == FOLLOW_UNPLANTED_LINKS && config->method == OUTPUT_DRAFT &&
	    access(config->path, F_OK))
		return xstrdup(config->path);
	return path__follow_links(config->path, config->links);
}

/*
 * Whether the path, whose links have been followed as far as they have names, is a FIFO, a device or the
 * like.
 */
static bool is_special_file(const char *path, enum link_policy policy)
{
	struct stat st;

	if (policy == FOLLOW_NO_LINKS || lstat(path, &st))
		return false;
	if (S_ISLNK(st.st_mode))
		return is_link_to_follow(path, policy) &&
		       (policy != FOLLOW_UNPLANTED_LINKS || !access(path, F_OK));
	return !S_ISREG(st.st_mode);
}

static struct error *output_file__try_open(struct output_file *file, const struct output_file_config *config)
{
	*file = (struct output_file){ .keeps_old = config->keeps_old };
	if (is_the_input(config))
		return error__new("%s is the recording itself", config->path);
	if (config->standard_output && is_standard_output(config->path)) {
		file->out = config->standard_output;
		return NULL;
	}

	file->path = xstrdup(config->path);
	file->target = choose_target(config);
	file->is_special = config->method == OUTPUT_DRAFT && is_special_file(file->target, config->links);
	TRY(check_target(file->target, config->links, config->method == OUTPUT_DRAFT && !file->is_special));
	if (config->refuses_old && !file->is_special && !access(file->target, F_OK))
		return error__hint(error__new("%s exists", config->path), "--force replaces it.");

	if (config->method == OUTPUT_DRAFT && !file->is_special)
		TRY(output_file__open_draft(file, config->mode));
	else
		TRY(output_file__open_in_place(file, config));
	outbuf__init_fd(&file->buffer, file->fd);
	file->out = &file->buffer;
	return NULL;
}

struct error *output_file__open(struct output_file *file, const struct output_file_config *config)
{
	struct error *err = output_file__try_open(file, config);

	if (err)
		output_file__exit(file);
	return err;
}

struct error *output_file__open_fd(const struct output_file_config *config, int *fd)
{
	struct output_file file __output_file = {};

	TRY(output_file__open(&file, config));
	*fd = file.fd;
	file.is_open = false;
	return NULL;
}

struct error *output_file__commit(struct output_file *file)
{
	if (!file->is_open)
		return NULL;
	TRY(error__prefix(outbuf__flush(&file->buffer), "%s", file->path));
	return file->draft_path ? output_file__name_draft(file) : NULL;
}

void output_file__exit(struct output_file *file)
{
	outbuf__exit(&file->buffer);
	if (file->is_open)
		close(file->fd);
	if (file->draft_path && !file->is_nameless)
		unlink(file->draft_path);
	free(file->draft_path);
	free(file->target);
	free(file->path);
	*file = (struct output_file){};
}
