/* SPDX-License-Identifier: GPL-2.0 */
/* Files and paths. */
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include "lib/error.h"

struct outbuf;

static inline void closep(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

#define __close __cleanup(closep)

/* Moves a descriptor out of a variable that has __close. */
static inline int take_fd(int *fd)
{
	int taken = *fd;

	*fd = -1;
	return taken;
}

/* Whether files of this owner are as good as our own. */
static inline bool user__is_trusted(uid_t uid)
{
	return !uid || uid == geteuid();
}

static inline bool stat__is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The same file, and not written to in between. */
static inline bool stat__is_unchanged(const struct stat *a, const struct stat *b)
{
	return stat__is_same_file(a, b) && a->st_size == b->st_size &&
	       a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/*
 * Returns an O_PATH descriptor, or -1 with errno set. `flags` may have O_NOFOLLOW and O_DIRECTORY. A path
 * below /proc/PID/root is resolved inside that root, so that a container's links cannot lead to our own
 * files.
 */
int file__locate(const char *path, int flags) __must_check;

/* Opens for reading what an O_PATH descriptor stands for, if it is a regular file. `path` is for messages. */
struct error *file__open_located(int located, const char *path, int *fd, struct stat *st) __must_check;

/*
 * Opens a regular file for reading, and refuses anything else: a path from a recording may name a
 * FIFO, which would block, or a device. `st` may be NULL. The path is resolved as by file__locate().
 */
struct error *file__open_regular(const char *path, int *fd, struct stat *st) __must_check;

/* Appends a whole regular file, which may be in /proc or /sys, to a memory buffer. */
struct error *file__read(const char *path, struct outbuf *contents) __must_check;

/* Appends what is left to read of any file, until the buffer passes `limit`, which is an error. */
struct error *file__read_rest(int fd, const char *path, size_t limit, struct outbuf *contents) __must_check;

/* A small file's text without trailing white space, which the caller frees; NULL if unreadable. */
char *file__read_text(const char *path_format, ...) __printf(1, 2) __must_check;

/* Reads a small file that holds one decimal number. */
bool file__read_number(s64 *value, const char *path_format, ...) __printf(2, 3);

/* Reads until `len` bytes or the end of the file. Returns the count, or -1 with errno set. */
ssize_t file__read_at(int fd, void *data, size_t len, u64 offset);

/* Returns 0 or an errno. */
int file__write_all(int fd, const void *data, size_t len);

/* Whether `fd` is a terminal, and TERM promises more than a dumb one. */
bool file__is_capable_terminal(int fd);

/* Whether `fd` is a terminal with another job in its foreground. */
bool file__is_others_terminal(int fd);

/* Whether `fd` is a pipe or a socket whose other end is closed. */
bool file__has_no_reader(int fd);

/* Takes all that the hard limit allows. A workload that is already forked keeps the user's limit. */
void file__raise_descriptor_limit(void);

/* Creates a directory and its missing parents. */
struct error *file__make_directories(const char *path, mode_t mode) __must_check;

/* Removes a file, or a directory and all below it, without following links. */
struct error *file__remove_tree(const char *path) __must_check;

/* What follows the last slash. */
const char *path__basename(const char *path);

/* What precedes the last slash, or "."; the caller frees it. */
char *path__dirname(const char *path) __must_check;

/* What a symbolic link holds, which the caller frees; or NULL, with errno set. */
char *path__read_link(const char *path) __must_check;

/* The running program's absolute path, which the caller frees. */
char *path__of_program(void) __must_check;
