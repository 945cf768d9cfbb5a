// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/jit-files.h"

#include <zstd.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/data/features.h"
#include "util/symbol/decompress.h"

#define FASTEST_COMPRESSION 1

char *jit_file__object_key(const struct inode_id *inode, const char *path)
{
	return xasprintf("%" PRIu64 ".%" PRIu64 " %s", inode->inode, inode->generation, path);
}

s32 process__inner_pid(s32 pid)
{
	char *status __free = file__read_text("/proc/%d/status", pid);
	char *line = status ? strstr(status, "\nNStgid:") : NULL;

	if (!line)
		return pid;
	*strchrnul(line + 1, '\n') = '\0';
	return (s32)strtol(strrchr(line, '\t') ?: line, NULL, 10);
}

void jit_file__put(const struct jit_file_id *id, const void *data, size_t len, struct outbuf *feature)
{
	size_t room = ZSTD_compressBound(len);
	void *packed __free = xmalloc(room);
	size_t size = ZSTD_compress(packed, room, data, len, FASTEST_COMPRESSION);

	if (ZSTD_isError(size))
		return;
	outbuf__put_u32(feature, id->kind);
	outbuf__put_u32(feature, id->pid);
	feature__put_string(feature, id->path ?: "");
	outbuf__put_u64(feature, size);
	outbuf__write(feature, packed, size);
}

static u32 jit_file_id__hash(const struct jit_file_id *id)
{
	const char *path = id->path ?: "";

	return hash__pair(hash__bytes(path, strlen(path)), (u64)id->kind << 32 | (u32)id->pid);
}

static const struct saved_jit_file *jit_files__find_saved(const struct jit_files *files,
							  const struct jit_file_id *id)
{
	u32 hash = jit_file_id__hash(id);

	hashidx__for_each_match(nth, &files->saved_index, hash) {
		const struct saved_jit_file *file = &files->saved.at[nth];

		if (file->id.kind == id->kind && file->id.pid == id->pid &&
		    text__equals(file->id.path, id->path ?: ""))
			return file;
	}
	return NULL;
}

bool jit_files__load(struct jit_files *files, struct cursor feature)
{
	struct cursor in;

	if (files->feature.len)
		return true;

	outbuf__write(&files->feature, feature.next, cursor__left(&feature));
	for (in = cursor__over(files->feature.data, files->feature.len); cursor__left(&in);) {
		struct saved_jit_file file;

		file.id.kind = cursor__u32(&in);
		file.id.pid = (s32)cursor__u32(&in);
		file.id.path = feature__string(&in);
		file.packed = cursor__slice(&in, cursor__u64(&in));
		if (in.overrun || jit_files__find_saved(files, &file.id))
			continue;
		hashidx__add(&files->saved_index, jit_file_id__hash(&file.id), files->saved.nr);
		vec__push(&files->saved, file);
	}
	return !in.overrun;
}

void jit_files__exit(struct jit_files *files)
{
	outbuf__exit(&files->feature);
	vec__exit(&files->saved);
	hashidx__exit(&files->saved_index);
}

bool jit_files__read_saved(const struct jit_files *files, const struct jit_file_id *id,
			   struct outbuf *contents)
{
	const struct saved_jit_file *file = jit_files__find_saved(files, id);

	if (file && !decompress(file->packed.next, cursor__left(&file->packed), contents))
		contents->len = 0;
	return contents->len;
}

static char *jit_files__rooted_path(const struct jit_files *files, const struct jit_file_id *id)
{
	if (!files->is_live)
		return xasprintf("%s%s", files->symfs ?: "", id->path);
	if (id->kind == JIT_FILE_MAP)
		return xasprintf("/proc/%d/root" JIT_MAP_FOLDER "/" JIT_MAP_NAME, id->pid,
				 process__inner_pid(id->pid));
	return xasprintf("/proc/%d/root%s", id->pid, id->path);
}

static char *jit_files__locate(const struct jit_files *files, const struct jit_file_id *id)
{
	char *rooted __free = jit_files__rooted_path(files, id);

	return access(rooted, F_OK) ? xstrdup(id->path) : take(rooted);
}

bool jit_files__read_from(const struct jit_files *files, const struct jit_file_id *id, u64 offset,
			  struct outbuf *contents)
{
	char *path __free = jit_files__locate(files, id);
	int fd __close = -1;
	struct stat st;
	ssize_t got;
	size_t len;

	if (error__discard(file__open_regular(path, &fd, &st)) || (u64)st.st_size <= offset)
		return false;
	len = st.st_size - offset;
	got = file__read_at(fd, outbuf__append(contents, len), len, offset);
	contents->len -= len - max(got, 0);
	return got > 0;
}

/* A map has no times, so lines from after the recording could hide the right ones. */
static bool may_be_unfinished(const struct jit_file_id *id, const struct outbuf *copy)
{
	return id->kind == JIT_FILE_DUMP || copy->data[copy->len - 1] != '\n';
}

enum jit_file_source jit_files__read(const struct jit_files *files, const struct jit_file_id *id,
				     struct outbuf *contents)
{
	bool is_saved = jit_files__read_saved(files, id, contents);
	struct outbuf disk __outbuf = {};

	if (!is_saved)
		return jit_files__read_from(files, id, 0, contents) ? JIT_FILE_ON_DISK : JIT_FILE_ABSENT;

	if (may_be_unfinished(id, contents) && jit_files__read_from(files, id, 0, &disk) &&
	    disk.len > contents->len && !memcmp(disk.data, contents->data, contents->len))
		swap(disk, *contents);
	return JIT_FILE_SAVED;
}
