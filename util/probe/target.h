/* SPDX-License-Identifier: GPL-2.0 */
/* What a probe is put into: a program, a library, the kernel or a module. Addresses are its ELF file's. */
#pragma once

#include "util/symbol/inventory.h"
#include "util/symbol/objects.h"
#include "util/unwind/cfi-tables.h"

struct kernel_btf;
struct probe_source;

/* All zero is the default. It must outlive the targets. */
struct probe_config {
	struct symbol_config symbols;
	const char *module;	   /* by its name or its path */
	const char *source_folder; /* where to look for source files too */
	u32 namespace_pid;	   /* paths are as this process sees them */
	u32 max_sites;		   /* of one definition; 0 for the default */
	bool no_inlines;
	bool forces; /* make a return probe even where an exception would end the program */
};

struct probe_target {
	const struct probe_config *config;
	struct log *log;
	bool is_kernel;
	char *name;   /* for messages: its path, "the kernel" or a module's name */
	char *group;  /* of its events, unless a definition has one */
	char *path;   /* as the kernel is told it */
	char *module; /* or NULL */
	const struct arch *arch;
	elf_symbol_vec functions; /* by address */
	elf_symbol_vec variables;
	u64 text_start; /* the kernel's _text, or 0 */
	bool is_go;
	bool unwinds; /* it has C++ or Rust code, whose exceptions cannot get past a return probe */

	/* The object and its file are NULL for a module, and for a kernel without a vmlinux. */
	struct object *object;
	const struct elf_file *elf;

	/* The rest is private. */
	struct symbol_config symbols;
	struct objects *objects;
	struct outbuf kallsyms;
	char *root;
	int fd;
	struct cfi_cache cfi;
	struct probe_source *source;
	struct kernel_btf *btf;
	bool has_sought_source, has_sought_btf;
};

/* `object` is a path, or the name of a program or a library; NULL for the kernel, or for config->module. */
struct error *probe_target__open(const struct probe_config *config, const char *object, struct log *log,
				 struct probe_target **target) __must_check;
void probe_target__delete(struct probe_target *target);
DEFINE_CLEANUP(struct probe_target, probe_target__delete)
#define __probe_target __cleanup(probe_target__deletep)

/* Each is read on first use, and is NULL if the target has none. */
struct probe_source *probe_target__source(struct probe_target *target);
struct kernel_btf *probe_target__btf(struct probe_target *target);

/* NULL if there is none. */
const struct elf_symbol *probe_target__function_at(const struct probe_target *target, u64 address);

/*
 * How the kernel is told an address of code, which the caller frees; NULL if it is not in the target's code.
 */
char *probe_target__place(const struct probe_target *target, u64 address) __must_check;

/* The frame's canonical address, at an address of code, as a DWARF register plus an offset. */
bool probe_target__frame_at(struct probe_target *target, u64 address, u64 *reg, s64 *offset);

/* As in "%di"; the caller frees it. NULL for a register that a probe cannot read. */
char *probe_target__register(const struct probe_target *target, u64 dwarf_number) __must_check;
