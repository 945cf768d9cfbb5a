// SPDX-License-Identifier: GPL-2.0
#include "lib/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>

#include "lib/alloc.h"
#include "lib/outbuf.h"
#include "lib/text.h"

#define READ_STEP (4 * KB)
#define TREE_WALK_FDS 16

static struct error *check_regular(const char *path, const struct stat *st)
{
	if (S_ISDIR(st->st_mode))
		return error__from_errno(EISDIR, "cannot read %s", path);
	return S_ISREG(st->st_mode) ? NULL : error__new("cannot read %s: not a regular file", path);
}

struct error *file__open_regular(const char *path, int *fd, struct stat *st)
{
	int opened __close = -1;
	struct stat own;

	/* Look first, since merely opening a device can act on it; and again, in case it was swapped. */
	st = st ?: &own;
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

	/* Files in /proc and /sys have no true size. */
	outbuf__make_room(contents, st.st_size + READ_STEP);
	return file__read_rest(fd, path, SIZE_MAX, contents);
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

char *path__of_program(void)
{
	return realpath("/proc/self/exe", NULL) ?: xstrdup(program_invocation_name);
}
