// SPDX-License-Identifier: GPL-2.0
#include "lib/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>

#include "lib/alloc.h"
#include "lib/compat.h"
#include "lib/outbuf.h"
#include "lib/output-file.h"
#include "lib/text.h"

#define READ_STEP (4 * KB)
#define MAX_WHOLE_FILE (1024 * MB)
#define TREE_WALK_FDS 16

static struct error *check_regular(const char *path, const struct stat *st)
{
	if (S_ISDIR(st->st_mode))
		return error__from_errno(EISDIR, "cannot read %s", path);
	return S_ISREG(st->st_mode) ? NULL : error__new("cannot read %s: not a regular file", path);
}

/* For kernels before 5.6, which cannot keep a link inside a root. So none is followed. */
static int locate_without_links(int root, const char *path, int flags)
{
	char *parts __free = xstrdup(path), *rest = parts;
	int current __close = fcntl(root, F_DUPFD_CLOEXEC, 0);

	for (const char *part; current >= 0 && (part = strsep(&rest, "/"));) {
		int parent __close = take_fd(&current);

		errno = EXDEV;
		if (!text__equals(part, ".."))
			current = openat(parent, *part ? part : ".",
					 O_PATH | O_CLOEXEC | O_NOFOLLOW | (rest ? O_DIRECTORY : flags));
	}
	return take_fd(&current);
}

/* The length of the "/proc/PID/root" that a path lies below, or 0. */
static int foreign_root_length(const char *path)
{
	int len = 0;

	sscanf(path, "/proc/%*[0-9]/root%n", &len);
	return len && path[len] == '/' ? len : 0;
}

int file__locate(const char *path, int flags)
{
	int len = foreign_root_length(path), root __close = -1, fd;
	const u64 how[] = { O_PATH | O_CLOEXEC | flags, 0, OPENAT2_RESOLVE_IN_ROOT };
	char *root_path __free = NULL;

	if (!len)
		return open(path, O_PATH | O_CLOEXEC | flags);
	root_path = xstrndup(path, len);
	root = open(root_path, O_PATH | O_CLOEXEC);
	if (root < 0)
		return -1;
	fd = (int)syscall(SYS_openat2, root, path + len, how, sizeof(how));
	if (fd < 0 && (errno == ENOSYS || errno == EPERM || errno == EAGAIN))
		return locate_without_links(root, path + len, flags);
	return fd;
}

struct error *file__open_located(int located, const char *path, int *fd, struct stat *st)
{
	char *again __free = xasprintf("/proc/self/fd/%d", located);

	if (fstat(located, st))
		return error__from_errno(errno, "cannot open %s", path);
	TRY(check_regular(path, st));
	*fd = open(again, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	return *fd < 0 ? error__from_errno(errno, "cannot open %s", path) : NULL;
}

struct error *file__open_regular(const char *path, int *fd, struct stat *st)
{
	int opened __close = -1;
	struct stat own;

	st = st ?: &own;
	if (foreign_root_length(path)) {
		opened = file__locate(path, 0);
		return opened < 0 ? error__from_errno(errno, "cannot open %s", path) :
				    file__open_located(opened, path, fd, st);
	}

	/* Look first, since merely opening a device can act on it; and again, in case it was swapped. */
	if (stat(path, st))
		return error__from_errno(errno, "cannot open %s", path);
	TRY(check_regular(path, st));

	opened = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (opened < 0 || fstat(opened, st))
		return error__from_errno(errno, "cannot open %s", path);
	TRY(check_regular(path, st));

	*fd = take_fd(&opened);
	return NULL;
}

struct error *file__read_rest(int fd, const char *path, size_t limit, struct outbuf *contents)
{
	while (contents->len <= limit) {
		ssize_t got;

		outbuf__make_room(contents, READ_STEP);
		got = read(fd, contents->data + contents->len, contents->cap - contents->len - 1);
		if (got > 0)
			contents->len += got;
		else if (!got)
			return NULL;
		else if (errno != EINTR)
			return error__from_errno(errno, "cannot read %s", path);
	}
	return error__from_errno(EFBIG, "cannot read %s", path);
}

struct error *file__read(const char *path, struct outbuf *contents)
{
	int fd __close = -1;
	struct stat st;

	TRY(file__open_regular(path, &fd, &st));

	if ((u64)st.st_size > MAX_WHOLE_FILE)
		return error__new("cannot read %s: it is larger than 1 GB", path);

	/* Files in /proc and /sys have no true size. */
	outbuf__make_room(contents, st.st_size + READ_STEP);
	return file__read_rest(fd, path, contents->len + MAX_WHOLE_FILE, contents);
}

char *file__read_text(const char *path_format, ...)
{
	char *path __free = FORMATTED(path_format);
	struct outbuf text __outbuf = {};

	if (error__discard(file__read(path, &text)))
		return NULL;
	while (text.len && isspace((u8)text.data[text.len - 1]))
		text.len--;
	return xstrdup(outbuf__str(&text));
}

bool file__read_number(s64 *value, const char *path_format, ...)
{
	char *path __free = FORMATTED(path_format);
	char *text __free = file__read_text("%s", path);

	return text && text__to_s64(text, value);
}

ssize_t file__read_at(int fd, void *data, size_t len, u64 offset)
{
	size_t done = 0;

	while (done < len) {
		ssize_t got = pread(fd, (char *)data + done, len - done, (off_t)(offset + done));

		if (got > 0)
			done += got;
		else if (!got)
			break;
		else if (errno != EINTR)
			return -1;
	}
	return (ssize_t)done;
}

int file__write_all(int fd, const void *data, size_t len)
{
	for (size_t done = 0; done < len;) {
		ssize_t written = write(fd, (const char *)data + done, len - done);

		if (written >= 0)
			done += written;
		else if (errno != EINTR)
			return errno;
	}
	return 0;
}

bool file__is_capable_terminal(int fd)
{
	const char *type = getenv("TERM") ?: "";

	return *type && strcmp(type, "dumb") != 0 && isatty(fd);
}

bool file__is_others_terminal(int fd)
{
	pid_t foreground = tcgetpgrp(fd);

	return foreground > 0 && foreground != getpgrp();
}

bool file__has_no_reader(int fd)
{
	struct pollfd end = { .fd = fd };

	return poll(&end, 1, 0) > 0 && (end.revents & (POLLERR | POLLHUP));
}

void file__raise_descriptor_limit(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

struct error *file__make_directories(const char *path, mode_t mode)
{
	TRY(path__check_folders(path));
	if (!mkdir(path, mode) || errno == EEXIST)
		return NULL;

	if (errno == ENOENT && strchr(path, '/')) {
		char *parent __free = path__dirname(path);

		TRY(file__make_directories(parent, mode));
		if (!mkdir(path, mode) || errno == EEXIST)
			return NULL;
	}
	return error__from_errno(errno, "cannot create %s", path);
}

static int remove_entry(const char *path, const struct stat *st __maybe_unused, int type __maybe_unused,
			struct FTW *walk __maybe_unused)
{
	return remove(path);
}

struct error *file__remove_tree(const char *path)
{
	if (nftw(path, remove_entry, TREE_WALK_FDS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT))
		return error__from_errno(errno, "cannot remove %s", path);
	return NULL;
}

const char *path__basename(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *path__dirname(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? xstrndup(path, slash == path ? 1 : slash - path) : xstrdup(".");
}

char *path__read_link(const char *path)
{
	char target[PATH_MAX];
	ssize_t len = readlink(path, target, sizeof(target));

	return len > 0 ? xstrndup(target, len) : NULL;
}

char *path__of_program(void)
{
	return realpath("/proc/self/exe", NULL) ?: xstrdup(program_invocation_name);
}
