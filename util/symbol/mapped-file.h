/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The file behind a mapping on this machine. Its path may mean another file to us than to the process, or
 * none any more, but /proc leads to the right one while the process lives.
 */
#pragma once

#include "util/data/sideband.h"
#include "util/symbol/elf-file.h"

/* Appends the paths that may lead to it, the surest first. */
void mmap_record__list_paths(const struct mmap_record *mmap, string_vec *paths);

/* NULL if it is out of reach, or is not ELF. See elf_file__open_in_place(). */
struct elf_file *elf_file__of_mapping(const struct mmap_record *mmap, bool in_place) __must_check;

/*
 * The separate debug file of what process `pid` calls `path`; NULL if it needs none, or has none but in this
 * machine's /usr/lib/debug.
 */
struct elf_file *elf_file__private_debug_file(const struct elf_file *main, s32 pid, const char *path)
	__must_check;

/* Whether the file is on the inode's device, and is another one. Inode numbers are reused at once. */
bool elf_file__has_other_inode(const struct elf_file *file, const struct inode_id *inode);
