// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/mapped-file.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>

#include "util/symbol/cache.h"
#include "util/symbol/state.h"

/* Only root may open map_files. Others can reach a deleted program, though not a deleted library. */
void mmap_record__list_paths(const struct mmap_record *mmap, string_vec *paths)
{
	vec__push(paths, xasprintf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, mmap->pid, mmap->start,
				   mmap->start + mmap->len));
	vec__push(paths, xasprintf("/proc/%d/root%s", mmap->pid, mmap->path));
	vec__push(paths, xstrdup(mmap->path));
	vec__push(paths, xasprintf("/proc/%d/exe", mmap->pid));
}

/* The devices are not compared: on overlayfs and btrfs, stat() and the kernel's record disagree on them. */
static bool mmap_record__is_of(const struct mmap_record *mmap, const struct elf_file *file)
{
	if (mmap->build_id.size)
		return build_id__equals(&mmap->build_id, &file->build_id);
	return mmap->inode.inode == file->st.st_ino;
}

struct elf_file *elf_file__of_mapping(const struct mmap_record *mmap, bool in_place)
{
	string_vec paths __cleanup(string_vec__exit) = {};

	mmap_record__list_paths(mmap, &paths);
	vec__for_each(path, &paths) {
		struct elf_file *file __elf_file = NULL;

		if (!error__discard((in_place ? elf_file__open_in_place : elf_file__open)(*path, &file)) &&
		    mmap_record__is_of(mmap, file))
			return take(file);
	}
	return NULL;
}

struct elf_file *elf_file__private_debug_file(const struct elf_file *main, s32 pid, const char *path)
{
	char *installed __free = build_id__path(&main->build_id, DEBUG_ROOT, ".debug");
	char *root __free = xasprintf("/proc/%d/root", pid);
	struct symbol_context context = { .symfs = access(root, F_OK) ? "" : root };

	if (main->has_dwarf || !access(installed, F_OK))
		return NULL;
	return search__debug_file(&context, path, &main->build_id, main);
}

bool elf_file__has_other_inode(const struct elf_file *file, const struct inode_id *inode)
{
	int fd __close = -1;
	long generation = 0; /* the request's size is a long's, though file systems write 32 bits */

	if (!inode->inode || file->st.st_dev != makedev(inode->major, inode->minor))
		return false;
	if (file->st.st_ino != inode->inode)
		return true;
	fd = inode->generation ? elf_file__reopen(file) : -1;
	return fd >= 0 && !ioctl(fd, FS_IOC_GETVERSION, &generation) &&
	       (u32)generation != (u32)inode->generation;
}
