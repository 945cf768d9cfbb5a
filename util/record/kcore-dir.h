/* SPDX-License-Identifier: GPL-2.0 */
/*
 * `perf record --kcore`. The recording is written as a file, as always. When it is finished, it becomes the
 * file `data` in a directory of the same name, beside a copy of the kernel's code. If that fails, it stays a
 * file.
 */
#pragma once

#include "lib/error.h"

/* Tells, before anything is recorded, whether the code can be read and the path can become a directory. */
struct error *kcore_dir__check(const char *path) __must_check;

/* Turns a finished recording into such a directory. `proc` is where kcore, kallsyms and modules are. */
struct error *kcore_dir__add(const char *path, const char *proc) __must_check;

/*
 * For any recording: a writer keeps an earlier file as PATH.old, but cannot do so if either is such a
 * directory. This does it in advance. `*has_moved` tells whether PATH was moved, which kcore_dir__restore()
 * undoes if nothing has taken its name since.
 */
struct error *kcore_dir__make_way(const char *path, bool *has_moved) __must_check;
void kcore_dir__restore(const char *path);
