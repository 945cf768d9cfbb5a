/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The running kernel's types, read where they lie.
 *
 * libbpf copies all of them twice, and then searches more than 100,000 for each type and each tracepoint that
 * a program names. That takes as long as the rest of loading, so it gets an excerpt instead.
 */
#pragma once

#include "lib/cursor.h"
#include "lib/outbuf.h"
#include "lib/vec.h"

#define KERNEL_BTF_PATH "/sys/kernel/btf/vmlinux"

/* A zeroed one has no types. */
struct raw_btf {
	void *mapping;
	size_t mapping_size;
	struct outbuf contents; /* where the file cannot be mapped */

	struct cursor types, strings;
	u32_vec offsets; /* in `types`, by id */
	u32_vec roots;	 /* the ids of those that can be asked for by name */
};

/* Returns false, and leaves no types, if the file cannot be read or has a kind of type that we do not know.
 */
bool raw_btf__open(struct raw_btf *btf, const char *path) __must_check;
void raw_btf__exit(struct raw_btf *btf);

/* The id by which a program is attached to a tracepoint, or 0. */
u32 raw_btf__find_tracepoint(const struct raw_btf *btf, const char *name);

/*
 * Appends a BTF file with every structure, union, enum and typedef that has one of the names, and all that
 * those hold by value. Their layouts are the kernel's, but their ids are not, and their pointers are to void.
 * The names get sorted.
 */
void raw_btf__write_excerpt(const struct raw_btf *btf, string_vec *names, struct outbuf *out);
