/* SPDX-License-Identifier: GPL-2.0 */
/* Finding programs and libraries by name. `root` is where another process's files are seen, or NULL. */
#pragma once

#include "util/symbol/elf-file.h"

/*
 * `name` is a path, a program in PATH, or a library such as "libc" or "libssl.so.3". The result, which the
 * caller frees, is absolute, is no link, and does not include the root.
 */
struct error *object_path__find(const char *root, const char *name, char **path) __must_check;

/* Appends the program that a command names, and then the libraries that it is linked with. */
struct error *object_paths__of_command(const char *command, string_vec *paths) __must_check;

/* Appends a process's program, and then the other files that it runs code from, as it sees them. */
struct error *object_paths__of_process(u32 pid, string_vec *paths) __must_check;

/* Whether the process has other mounts than we have, as in a container. */
bool process__has_own_root(u32 pid);

/* Whether `name` is the file's own, or that without its ".so.3". */
bool object_path__is_called(const char *path, const char *name);

/* Whether it is linked with a library whose name starts like this. */
bool elf_file__needs(const struct elf_file *file, const char *prefix);
