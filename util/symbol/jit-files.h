/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files in which JITs name their code, and the copies of them that a recording keeps in a header
 * feature of our own, which other readers pass over. Documentation/symbols.md has its layout.
 * The feature also takes in an object that is gone and that, having no build id, cannot be cached; or a
 * mark that several such files have gone by one path and inode.
 */
#pragma once

#include <stdatomic.h>

#include "lib/hashidx.h"
#include "lib/log.h"
#include "lib/vec.h"
#include "util/data/sideband.h"

#define FEATURE_JIT_FILES 255

#define JIT_MAP_FOLDER "/tmp"
#define JIT_MAP_NAME "perf-%d.map"

enum jit_file_kind { JIT_FILE_MAP, JIT_FILE_DUMP, JIT_FILE_CLOCKS, JIT_FILE_OBJECT, JIT_FILE_AMBIGUOUS };

/* The pid is the recording's, whatever the process calls itself. Only maps and dumps have one. */
struct jit_file_id {
	enum jit_file_kind kind;
	s32 pid;
	const char *path;
};

/* The `path` by which an object is kept; the caller frees it. */
char *jit_file__object_key(const struct inode_id *inode, const char *path) __must_check;

/* What a running process calls itself in its own namespace, and so in the name of its map. */
s32 process__inner_pid(s32 pid);

/* What tells a JIT's own files from those that someone else has left under the same name. */
struct jit_owner {
	uid_t uid;
	u64 start_time; /* by the wall clock; 0 if it is not known */
};

/* False if the process is gone. */
bool jit_owner__of_process(struct jit_owner *owner, s32 pid);

/*
 * Appends what a JIT's file has from `offset` on. `located` is from file__locate(), with O_NOFOLLOW. Anyone
 * can write to /tmp, so a link, a stranger's file and one that is too large are refused. One that is older
 * than the process adds nothing, and a sparse one ends at its first hole. With no `owner`, anyone may own it.
 */
struct error *jit_file__read(const struct jit_file_id *id, int located, const struct jit_owner *owner,
			     u64 offset, struct outbuf *contents) __must_check;

/* Appends a file to the body of the feature. */
void jit_file__put(const struct jit_file_id *id, const void *data, size_t len, struct outbuf *feature);

struct saved_jit_file {
	struct jit_file_id id;
	struct cursor packed;
};

/* Zeroed, it has no copies. Threads may share it once it is loaded. */
struct jit_files {
	const char *symfs; /* or NULL */
	bool is_live;	   /* the JITs run here and now */
	bool trusts_any_owner;
	struct log *log; /* is told of the first file that is refused */
	atomic_bool has_refused;
	struct outbuf feature;
	VEC(struct saved_jit_file) saved;
	struct hashidx saved_index;
};

/* Copies the body of the feature. Returns false if that is damaged. Only the first call counts. */
bool jit_files__load(struct jit_files *files, struct cursor feature);
void jit_files__exit(struct jit_files *files);

/* Fills an empty buffer with the recording's copy, if it has one. */
bool jit_files__read_saved(const struct jit_files *files, const struct jit_file_id *id,
			   struct outbuf *contents);

/* Appends what the file itself has from `offset` on, and returns whether there was any. */
bool jit_files__read_from(const struct jit_files *files, const struct jit_file_id *id, u64 offset,
			  struct outbuf *contents);

enum jit_file_source { JIT_FILE_ABSENT, JIT_FILE_SAVED, JIT_FILE_ON_DISK };

/* Fills an empty buffer from the copy, or from the file if there is no copy or the JIT had not finished. */
enum jit_file_source jit_files__read(const struct jit_files *files, const struct jit_file_id *id,
				     struct outbuf *contents);
