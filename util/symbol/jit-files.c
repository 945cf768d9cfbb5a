// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/jit-files.h"

#include <fcntl.h>
#include <zstd.h>

#include "lib/clock.h"
#include "lib/escape.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/data/features.h"
#include "util/event/task-status.h"
#include "util/symbol/decompress.h"

#define FASTEST_COMPRESSION 1
#define MAX_MAP_SIZE (256 * MB)
#define MAX_DUMP_SIZE (1024 * MB)

/* In /proc/PID/stat, counting from the one after the name. */
#define START_TIME_FIELD 19

/* Covers the grain of file times. */
#define START_TIME_SLACK (2 * NSEC_PER_SEC)

char *jit_file__object_key(const struct inode_id *inode, const char *path)
{
	return xasprintf("%" PRIu64 ".%" PRIu64 " %s", inode->inode, inode->generation, path);
}

s32 process__inner_pid(s32 pid)
{
	s64 inner = task__status_last_number(pid, "NStgid");

	return inner < 0 ? pid : (s32)inner;
}

bool jit_owner__of_process(struct jit_owner *owner, s32 pid)
{
	char *stat __free = file__read_text("/proc/%d/stat", pid);
	const char *name_end = stat ? strrchr(stat, ')') : NULL;
	s64 uid = task__status_last_number(pid, "Uid"); /* the one that new files get */
	string_vec fields __cleanup(string_vec__exit) = {};
	u64 ticks, age;

	text__split(name_end ? name_end + 1 : "", " ", &fields);
	if (uid < 0 || fields.nr <= START_TIME_FIELD || !text__to_u64(fields.at[START_TIME_FIELD], &ticks))
		return false;
	age = clock__nsec(CLOCK_BOOTTIME) - ticks * (NSEC_PER_SEC / sysconf(_SC_CLK_TCK));
	owner->start_time = clock__nsec(CLOCK_REALTIME) - age - START_TIME_SLACK;
	owner->uid = uid;
	return true;
}

static struct error *jit_file__refuse(const struct jit_file_id *id, const char *reason)
{
	char *path __free = escape__dup(id->path);

	return error__new("%s is not used, so JIT code lacks names: it %s", path, reason);
}

struct error *jit_file__read(const struct jit_file_id *id, int located, const struct jit_owner *owner,
			     u64 offset, struct outbuf *contents)
{
	bool is_map = id->kind == JIT_FILE_MAP;
	int fd __close = -1;
	struct stat st;
	off_t end;
	size_t len;
	ssize_t got;

	if (fstat(located, &st))
		return NULL;
	if (S_ISLNK(st.st_mode) || st.st_nlink > 1)
		return jit_file__refuse(id, "is a link");
	if ((u64)st.st_size <= offset ||
	    (owner && st.st_mtim.tv_sec * NSEC_PER_SEC + st.st_mtim.tv_nsec < owner->start_time))
		return NULL;
	if (owner && st.st_uid != owner->uid && !user__is_trusted(st.st_uid))
		return error__hint(jit_file__refuse(id, "belongs to another user"),
				   "If you trust it, pass --force when you read.");
	TRY(file__open_located(located, id->path, &fd, &st));

	end = lseek(fd, (off_t)offset, SEEK_HOLE);
	if (end < 0)
		return NULL;
	if ((u64)end > (is_map ? MAX_MAP_SIZE : MAX_DUMP_SIZE))
		return jit_file__refuse(id, is_map ? "is larger than 256 MB" : "is larger than 1 GB");
	if (!end)
		return jit_file__refuse(id, "is sparse");
	len = end - offset;
	got = file__read_at(fd, outbuf__append(contents, len), len, offset);
	contents->len -= len - max(got, 0);
	return NULL;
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

	/* In a pipe, a few bytes of padding follow the last entry. */
	outbuf__write(&files->feature, feature.next, cursor__left(&feature));
	for (in = cursor__over(files->feature.data, files->feature.len); cursor__left(&in) >= sizeof(u64);) {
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

static int jit_files__locate(const struct jit_files *files, const struct jit_file_id *id)
{
	char *rooted __free = jit_files__rooted_path(files, id);
	int located = file__locate(rooted, O_NOFOLLOW);

	return located >= 0 ? located : file__locate(id->path, O_NOFOLLOW);
}

bool jit_files__read_from(const struct jit_files *files, const struct jit_file_id *id, u64 offset,
			  struct outbuf *contents)
{
	int located __close = jit_files__locate(files, id);
	size_t len_before = contents->len;
	struct jit_owner owner = {};
	struct error *refusal;
	struct stat st;

	if (fstat(located, &st) || ((u64)st.st_size <= offset && offset))
		return false;
	jit_owner__of_process(&owner, id->pid);

	/* The pid of a recording may have gone to a later process. */
	if (!files->is_live)
		owner.start_time = 0;
	refusal = jit_file__read(id, located, files->trusts_any_owner ? NULL : &owner, offset, contents);
	if (refusal && !atomic_exchange((atomic_bool *)&files->has_refused, true))
		log__error(files->log, LOG_LEVEL_WARNING, take(refusal));
	error__delete(refusal);
	return contents->len > len_before;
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
