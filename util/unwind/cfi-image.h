/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Unwind tables that libdw would not find by itself. It reads only the usual sections of an ELF file, so a
 * table from elsewhere is given to it in a small file of its own, in memory.
 */
#pragma once

#include <elfutils/libdw.h>

#include "arch/arch.h"
#include "lib/cursor.h"

enum cfi_format { EH_FRAME, DEBUG_FRAME };

struct cfi_image {
	Dwarf_CFI *cfi; /* NULL if the table makes no sense */
	void *file;
	Elf *elf;
	Dwarf *dwarf;
};

/* Copies the table. `address` is where an .eh_frame lies, as its addresses are relative to that. */
void cfi_image__init(struct cfi_image *image, const struct arch *arch, enum cfi_format format, u64 address,
		     struct cursor table);
void cfi_image__exit(struct cfi_image *image);
