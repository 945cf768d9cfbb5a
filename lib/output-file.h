/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Output files.
 *
 * Every file that perf writes is opened by output_file__open(): recordings, exports, logs, settings and the
 * build-id cache. So this is the one place that decides which symbolic links are followed, who may read a new
 * file, and what becomes of an earlier one.
 *
 * By default the file is written as a draft, which gets its name only when output_file__commit() is called.
 * Where the file system allows, a draft has no name at all, so not even SIGKILL leaves a part of it behind.
 *
 *	struct output_file file __output_file = {};
 *
 *	TRY(output_file__open(&file, &(struct output_file_config){ .path = path }));
 *	outbuf__puts(file.out, text);
 *	return output_file__commit(&file);
 */
#pragma once

#include <sys/stat.h>

#include "lib/outbuf.h"

enum output_method {
	OUTPUT_DRAFT,	 /* an earlier file stays as it is until the commit */
	OUTPUT_TRUNCATE, /* written in place, so that it can be read as it grows */
	OUTPUT_APPEND,
	OUTPUT_NEW, /* written in place; it fails with EEXIST if anything has the name */
};

/*
 * Which symbolic links at the end of a path are followed. A draft replaces any other link; the other methods
 * fail. A link is *planted* if it is another user's, in a folder that anybody may write to, such as /tmp.
 */
enum link_policy {
	/* For a name that perf chose. A draft also replaces a FIFO or a device, and does not write to it. */
	FOLLOW_NO_LINKS,
	/* Those of this user and of root. Another user's could lead to any file that we may write. */
	FOLLOW_TRUSTED_LINKS,
	/* Also those of other users, but a planted one is an error. */
	FOLLOW_UNPLANTED_LINKS,
};

struct output_file_config {
	const char *path;
	enum output_method method;
	enum link_policy links;
	mode_t mode;	   /* of a new file, before the umask; with 0, only its owner may read and write it */
	bool keeps_old;	   /* an earlier file that is not empty becomes PATH.old */
	bool refuses_old;  /* an earlier file is an error, whose hint names --force */
	const char *input; /* a recording that must not be replaced; or NULL */

	/* If it is set, "-" and any other name of standard output lead here, and no file is opened. */
	struct outbuf *standard_output;
};

/* A zeroed one may be passed to output_file__commit() and output_file__exit(). */
struct output_file {
	struct outbuf *out; /* write either to this or to `fd` */
	int fd;		    /* it stays open after the commit */
	char *path;	    /* NULL for standard output */
	char *target;	    /* the path of a draft once its links are followed */
	bool is_open;
	bool is_special; /* a FIFO or a device was found in place of the file that a draft would replace */
	bool keeps_old;	 /* this may be changed until the commit */

	/* The rest is private. */
	struct outbuf buffer;
	char *draft_path; /* until the commit */
	bool is_nameless;
	bool has_moved_old;
};

struct error *output_file__open(struct output_file *file, const struct output_file_config *config)
	__must_check;

/* Writes what is buffered, and gives a draft its name. It may be called again. */
struct error *output_file__commit(struct output_file *file) __must_check;

/* Undoes a commit by moving PATH.old back. Returns false if the commit kept no earlier file. */
bool output_file__restore_old(struct output_file *file);

/* Closes the file. A draft that was not committed is removed. */
void output_file__exit(struct output_file *file);
#define __output_file __cleanup(output_file__exit)

/* Opens a file that is written in place, for a caller that keeps only the descriptor and closes it itself. */
struct error *output_file__open_fd(const struct output_file_config *config, int *fd) __must_check;

/* Fails if the way to this name leads through a planted link. */
struct error *path__check_folders(const char *path) __must_check;

/* Where the links that the policy allows lead, even to a file that is yet to be made. The caller frees it. */
char *path__follow_links(const char *path, enum link_policy policy) __must_check;

/* The ending takes the place of the last bytes of a name that would grow too long. The caller frees it. */
char *path__with_ending(const char *path, const char *ending) __must_check;
