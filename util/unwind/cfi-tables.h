/* SPDX-License-Identifier: GPL-2.0 */
/* The unwind tables of one object: each .eh_frame, and .debug_frame in it or in its debug file. */
#pragma once

#include <elfutils/libdw.h>

#include "arch/arch.h"
#include "lib/vec.h"
#include "util/symbol/object.h"

struct cfi_tables;

/* By object id. A zeroed cache is empty. */
struct cfi_cache {
	VEC(struct cfi_tables *) by_object;
};

/* Borrows. Never NULL: for an object that is not to be had, the tables are for no architecture. */
struct cfi_tables *cfi_cache__tables(struct cfi_cache *cache, struct object *object);
void cfi_cache__exit(struct cfi_cache *cache);

bool cfi_tables__are_for(const struct cfi_tables *tables, const struct arch *arch);
bool cfi_tables__are_of_go(const struct cfi_tables *tables);

/* Addresses are the ELF file's. The caller frees the row, which is NULL if there is none. */
Dwarf_Frame *cfi_tables__find_row(struct cfi_tables *tables, u64 address) __must_check;

bool cfi_tables__is_in_plt(const struct cfi_tables *tables, u64 address);

/* Whether the address is in the code that a process starts with. The dynamic loader's has no CFI. */
bool cfi_tables__is_at_entry(const struct cfi_tables *tables, u64 address);

/* As in .eh_frame_hdr, which a static program may lack: distances from the start of .eh_frame. */
struct fde_entry {
	s32 function, fde;
};

struct fde_table {
	u64 eh_frame;		       /* its address */
	VEC(struct fde_entry) entries; /* by function */
};

const struct fde_table *cfi_tables__fde_table(struct cfi_tables *tables);
