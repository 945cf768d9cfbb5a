// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>

#include "lib/clock.h"
#include "lib/compat.h"
#include "lib/output-file.h"
#include "lib/text.h"
#include "util/symbol/dwarf/split.h"
#include "util/symbol/fingerprint.h"
#include "util/symbol/listing.h"
#include "util/symbol/running.h"

#define PUBLIC_MODE 0755
#define COPY_STEP (64 * MB)

/* One file of one object, on its way into the cache. */
struct cache_entry {
	char *root;
	char *folder; /* relative to the root */
	char *link;
	char *linked_file; /* the file as readers reach it */
	char *file;
	struct output_file draft;
	bool is_linked; /* the link is there, and stays */
};

void build_id_cache__init(struct build_id_cache *cache, const char *folder)
{
	const char *home = getenv("HOME");

	*cache = (struct build_id_cache){ .is_off = folder && text__equals(folder, "/dev/null"),
					  .is_chosen = folder && *folder };
	if (folder && *folder)
		cache->root = cache->is_off ? NULL : xstrdup(folder);
	else if (home && *home)
		cache->root = xasprintf("%s/.debug", home);
}

void build_id_cache__exit(struct build_id_cache *cache)
{
	free(take(cache->root));
}

struct error *build_id_cache__check_owner(const struct build_id_cache *cache)
{
	struct stat link, folder;

	if (lstat(cache->root, &link) || stat(cache->root, &folder) ||
	    (user__is_trusted(link.st_uid) && user__is_trusted(folder.st_uid)))
		return NULL;
	return error__hint(
		error__new("the build-id cache %s belongs to another user", cache->root),
		"'sudo -H' uses root's own, and --buildid-dir names another. --force reads this one.");
}

char *build_id__path(const struct build_id *id, const char *root, const char *suffix)
{
	struct build_id_text text = build_id__text(id);

	return xasprintf("%s/.build-id/%.2s/%s%s", root, text.hex, text.hex + 2, suffix);
}

struct error *build_id_cache__root(const struct build_id_cache *cache, char **root)
{
	*root = cache && cache->root ? xstrdup(cache->root) : NULL;
	return *root ? NULL :
		       error__hint(error__new("there is no build-id cache"),
				   "Set HOME, PERF_BUILDID_DIR or buildid.dir to a folder.");
}

char *build_id_cache__folder(const char *root, const struct build_id *id)
{
	char *link __free = id->size ? build_id__path(id, root, "") : NULL;
	char *target __free = link ? realpath(link, NULL) : NULL;
	char *real_root __free = realpath(root, NULL);

	if (!target || !real_root || !text__starts_with(target, real_root) ||
	    target[strlen(real_root)] != '/')
		return NULL;
	return xstrdup(target + strlen(real_root) + 1);
}

struct error *build_id__of_file(const char *path, struct build_id *id)
{
	struct elf_file *file __elf_file = NULL;

	*id = (struct build_id){};
	TRY(elf_file__open_in_place(path, &file));
	*id = file->build_id;
	return NULL;
}

static bool has_build_id(const char *path, const struct build_id *id)
{
	struct build_id found;

	return !error__discard(build_id__of_file(path, &found)) && build_id__equals(&found, id);
}

bool build_id_cache__has(const struct build_id_cache *cache, const struct build_id *id)
{
	char *path __free = cache && cache->root ? build_id__path(id, cache->root, "/" CACHED_ELF) : NULL;

	return path && has_build_id(path, id);
}

/* The path comes from a recording, so the parts that could lead elsewhere are left out. */
static char *folder_for(const char *path, const struct build_id *id)
{
	char *parts __free = xstrdup(path), *rest = parts;
	struct outbuf folder = {};

	for (const char *part; (part = strsep(&rest, "/"));) {
		if (*part && !text__equals(part, ".") && !text__equals(part, "..") &&
		    !text__equals(part, ".build-id"))
			outbuf__printf(&folder, "%s/", part);
	}
	outbuf__puts(&folder, build_id__text(id).hex);
	return outbuf__detach(&folder);
}

static struct error *cache_entry__init(struct cache_entry *entry, const struct build_id_cache *cache,
				       const char *path, const struct build_id *id, const char *name)
{
	struct stat st;

	if (!id->size)
		return error__new("cannot cache %s: it has no build id", path);

	TRY(build_id_cache__root(cache, &entry->root));
	TRY(build_id_cache__check_owner(cache));
	entry->link = build_id__path(id, entry->root, "");

	/* The object may be there under another path. A second folder would hide the files of the first. */
	if (!stat(entry->link, &st) && S_ISDIR(st.st_mode))
		entry->folder = build_id_cache__folder(entry->root, id);
	entry->is_linked = entry->folder;
	if (!entry->is_linked)
		entry->folder = folder_for(path, id);
	entry->linked_file = xasprintf("%s/%s", entry->link, name);
	entry->file = xasprintf("%s/%s/%s", entry->root, entry->folder, name);
	return NULL;
}

static void cache_entry__exit(struct cache_entry *entry)
{
	output_file__exit(&entry->draft);
	free(entry->root);
	free(entry->folder);
	free(entry->link);
	free(entry->linked_file);
	free(entry->file);
}

#define __cache_entry __cleanup(cache_entry__exit)

static struct error *make_parent(const char *path)
{
	char *parent __free = path__dirname(path);

	return file__make_directories(parent, PUBLIC_MODE);
}

/* The draft is private to its owner, as the kernel's addresses must be. */
static struct error *cache_entry__begin(struct cache_entry *entry)
{
	TRY(file__make_directories(entry->root, PUBLIC_MODE));
	TRY(build_id_cache__check_owner(
		&(struct build_id_cache){ .root = entry->root })); /* whoever made it first */
	TRY(make_parent(entry->file));
	return output_file__open(&entry->draft, &(struct output_file_config){ .path = entry->file });
}

static struct error *cache_entry__write(struct cache_entry *entry, const void *data, size_t len)
{
	int errnum = file__write_all(entry->draft.fd, data, len);

	return errnum ? error__from_errno(errnum, "cannot write %s", entry->file) : NULL;
}

/* A copy, since a hard link would change when the original is overwritten in place. */
static struct error *cache_entry__copy(struct cache_entry *entry, int source)
{
	ssize_t copied;

	/* The first shares blocks where it can, but does not cross file systems. */
	while (copy_file_range(source, NULL, entry->draft.fd, NULL, COPY_STEP, 0) > 0)
		continue;
	do
		copied = sendfile(entry->draft.fd, source, NULL, COPY_STEP);
	while (copied > 0 || (copied < 0 && errno == EINTR));
	return copied ? error__from_errno(errno, "cannot write %s", entry->file) : NULL;
}

/* Both steps are renames, so that readers and other writers see all of a file or none. */
static struct error *cache_entry__commit(struct cache_entry *entry)
{
	char *target __free = xasprintf("../../%s", entry->folder);
	char *new_link __free = xasprintf("%s.%d.%" PRIx64, entry->file, gettid(), clock__now());

	TRY(make_parent(entry->link));
	TRY(output_file__commit(&entry->draft));
	if (!entry->is_linked && (symlink(target, new_link) || rename(new_link, entry->link)))
		return error__from_errno(errno, "cannot create %s", entry->link);
	return NULL;
}

static struct error *cache_entry__store_elf(struct cache_entry *entry, const struct elf_file *file,
					    const struct build_id *id)
{
	int fd __close = elf_file__reopen(file);
	char *copy __free = NULL;

	if (build_id__equals(&file->build_id, id)) {
		TRY(cache_entry__begin(entry));
		TRY(fd >= 0 ? cache_entry__copy(entry, fd) :
			      cache_entry__write(entry, file->image, file->size));
		fchmod(entry->draft.fd, file->st.st_mode & S_IROTH ? PUBLIC_MODE : S_IRWXU);
		copy = xasprintf("/proc/self/fd/%d", entry->draft.fd);
	}
	/* The file may have changed meanwhile. */
	if (!copy || !has_build_id(copy, id))
		return error__new("cannot cache %s: its build id is not %s", file->path ?: entry->folder,
				  build_id__text(id).hex);
	if (elf_file__was_overwritten(file))
		return error__new("cannot cache %s: it was overwritten", file->path);
	return cache_entry__commit(entry);
}

/* A stripped file adds nothing to a copy that has the same code. */
static bool is_copy_of(const char *path, const struct elf_file *file)
{
	struct fingerprint wanted = elf_file__fingerprint(file), found;
	struct elf_file *copy __elf_file = NULL;

	if (error__discard(elf_file__open_in_place(path, &copy)) ||
	    !build_id__equals(&copy->build_id, &file->build_id))
		return false;
	found = elf_file__fingerprint(copy);
	return found.code == wanted.code && (!wanted.names || found.names == wanted.names);
}

void build_id_cache__touch(const struct build_id_cache *cache, const struct build_id *id)
{
	char *folder __free = id->size && cache->root ? build_id__path(id, cache->root, "") : NULL;

	if (folder && !error__discard(build_id_cache__check_owner(cache)))
		utimensat(AT_FDCWD, folder, NULL, 0);
}

bool build_id_cache__has_copy(const struct build_id_cache *cache, const struct elf_file *file)
{
	char *folder __free = cache && cache->root ? build_id__path(&file->build_id, cache->root, "") : NULL;
	char *twin_name __free = fingerprint__cached_name(elf_file__fingerprint(file));
	const char *const names[] = { CACHED_ELF, twin_name };

	array__for_each(name, names) {
		char *path __free = folder ? xasprintf("%s/%s", folder, *name) : NULL;

		if (path && is_copy_of(path, file)) {
			build_id_cache__touch(cache, &file->build_id);
			return true;
		}
	}
	return false;
}

struct error *build_id_cache__add_elf(const struct build_id_cache *cache, const char *path,
				      const struct elf_file *file, const struct build_id *id,
				      const char *name, bool replace)
{
	struct cache_entry entry __cache_entry = {};
	char *twin_name __free = NULL;

	TRY(cache_entry__init(&entry, cache, path, id, name));
	if (replace || !has_build_id(entry.linked_file, id))
		return cache_entry__store_elf(&entry, file, id);
	if (!text__equals(name, CACHED_ELF) || build_id_cache__has_copy(cache, file))
		return NULL;
	twin_name = fingerprint__cached_name(elf_file__fingerprint(file));
	return build_id_cache__add_elf(cache, path, file, id, twin_name, true);
}

static struct error *cache_entry__store_file(struct cache_entry *entry, const char *path)
{
	int fd __close = -1;
	struct stat st;

	if (!access(entry->linked_file, R_OK))
		return NULL;
	TRY(file__open_regular(path, &fd, &st));
	TRY(cache_entry__begin(entry));
	TRY(cache_entry__copy(entry, fd));
	fchmod(entry->draft.fd, st.st_mode & S_IROTH ? PUBLIC_MODE : S_IRWXU);
	return cache_entry__commit(entry);
}

struct error *build_id_cache__add_split_dwarf(const struct build_id_cache *cache, const char *path,
					      const struct elf_file *file)
{
	const struct debug_info_config config = { .path = path, .is_mapped = true };
	split_files files __cleanup(split_files__exit) = {};
	struct debug_info *info;

	if (!file || !file->has_dwarf || !file->build_id.size ||
	    !(info = debug_info__new(elf_file__begin(file), NULL, &config)))
		return NULL;
	debug_info__list_split_files(info, &files);
	debug_info__delete(info);

	vec__for_each(split, &files) {
		struct cache_entry entry __cache_entry = {};

		TRY(cache_entry__init(&entry, cache, path, &file->build_id, split->name_of_copy));
		TRY(cache_entry__store_file(&entry, split->path));
	}
	return NULL;
}

static struct error *cache_entry__store(struct cache_entry *entry, const void *data, size_t len)
{
	TRY(cache_entry__begin(entry));
	TRY(cache_entry__write(entry, data, len));
	return cache_entry__commit(entry);
}

struct error *build_id_cache__add_kallsyms(const struct build_id_cache *cache)
{
	struct cache_entry entry __cache_entry = {};
	struct outbuf text __outbuf = {};
	struct build_id id;

	/* A list of zeros is not worth keeping, and neither is one that nothing could find again. */
	build_id__of_running_kernel(&id);
	if (!id.size || !kallsyms__shows_addresses(RUNNING_KALLSYMS))
		return NULL;

	TRY(cache_entry__init(&entry, cache, KERNEL_NAME, &id, CACHED_KALLSYMS));
	if (kallsyms__shows_addresses(entry.linked_file))
		return NULL;
	TRY(kallsyms__read_text(RUNNING_KALLSYMS, &text));
	return cache_entry__store(&entry, text.data, text.len);
}

struct error *build_id_cache__add_vdso(const struct build_id_cache *cache)
{
	struct elf_file *vdso __elf_file = elf_file__of_running_vdso();
	struct cache_entry entry __cache_entry = {};

	if (!vdso || !vdso->build_id.size)
		return NULL;

	TRY(cache_entry__init(&entry, cache, VDSO_NAME, &vdso->build_id, CACHED_VDSO));
	return has_build_id(entry.linked_file, &vdso->build_id) ?
		       NULL :
		       cache_entry__store(&entry, vdso->image, vdso->size);
}
