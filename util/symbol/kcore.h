/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's code as it runs: after it has patched itself, and with its modules linked in.
 *
 * /proc/kcore shows the kernel's memory to root as an ELF core file. `perf record --kcore` keeps a copy that
 * has only the code, in a folder beside the records, with the kallsyms and the list of modules of that
 * moment.
 */
#pragma once

#include <gelf.h>

#include "lib/error.h"
#include "lib/vec.h"

#define KCORE_DIR "kcore_dir"
#define RUNNING_KCORE "/proc/kcore"

/* It is read and not mapped, since /proc/kcore cannot be. */
struct kcore {
	int fd;
	GElf_Ehdr header;
	VEC(GElf_Phdr) segments; /* the PT_LOAD ones */
};

struct error *kcore__open(const char *path, struct kcore **kcore) __must_check;
void kcore__delete(struct kcore *kcore);
DEFINE_CLEANUP(struct kcore, kcore__delete)

/* False unless all the bytes are there. */
bool kcore__read(const struct kcore *kcore, u64 address, void *to, size_t len);

/* Copies kallsyms, modules and the code in kcore from a folder such as /proc into a new one. */
struct error *kcore__copy(const char *from, const char *to) __must_check;
