// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/cfi-tables.h"

#include <gelf.h>

#include "lib/text.h"
#include "util/symbol/dwarf/section.h"
#include "util/symbol/go-functions.h"
#include "util/unwind/cfi-image.h"

#define ENTRY_CODE_SIZE 128

struct address_range {
	u64 start, size;
};

struct cfi_tables {
	struct object *object;
	Elf *elf;
	GElf_Ehdr header;
	Dwarf_CFI *eh_frame;
	VEC(struct cfi_image) others;	/* the tables that are tried where that one fails */
	unsigned int nr_files_searched; /* for those: the object itself, then its debug file */
	bool is_go;
	VEC(struct address_range) plts;
	Elf_Scn *unlisted_eh_frame; /* until its FDEs are listed */
	struct fde_table fde_table;
};

static const char *section__name(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	size_t names;

	if (elf_getshdrstrndx(elf, &names) || !gelf_getshdr(section, header))
		return "";
	return elf_strptr(elf, names, header->sh_name) ?: "";
}

static struct cfi_tables *cfi_tables__new(struct object *object)
{
	struct cfi_tables *tables = xnew(struct cfi_tables);
	GElf_Shdr header;

	tables->object = object__get(object);
	tables->elf = object__begin_elf(object, OBJECT_MAIN_FILE);
	if (!tables->elf || !gelf_getehdr(tables->elf, &tables->header))
		return tables;

	tables->eh_frame = dwarf_getcfi_elf(tables->elf);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(tables->elf, section));) {
		const char *name = section__name(tables->elf, section, &header);

		if (text__starts_with(name, ".plt") || text__equals(name, ".iplt"))
			vec__push(&tables->plts, (struct address_range){ header.sh_addr, header.sh_size });
		tables->is_go |= section_name__is_of_go(name);
		if (text__equals(name, ".eh_frame")) {
			tables->unlisted_eh_frame = section;
			tables->fde_table.eh_frame = header.sh_addr;
		}
	}
	return tables;
}

static void cfi_tables__delete(struct cfi_tables *tables)
{
	if (!tables)
		return;
	vec__for_each(image, &tables->others)
		cfi_image__exit(image);
	vec__exit(&tables->others);
	dwarf_cfi_end(tables->eh_frame);
	elf_end(tables->elf);
	object__put(tables->object);
	vec__exit(&tables->plts);
	vec__exit(&tables->fde_table.entries);
	free(tables);
}

struct cfi_tables *cfi_cache__tables(struct cfi_cache *cache, struct object *object)
{
	struct cfi_tables **tables = vec__slot(&cache->by_object, object->id);

	return *tables = *tables ?: cfi_tables__new(object);
}

void cfi_cache__exit(struct cfi_cache *cache)
{
	vec__for_each(tables, &cache->by_object)
		cfi_tables__delete(*tables);
	vec__exit(&cache->by_object);
}

bool cfi_tables__are_for(const struct cfi_tables *tables, const struct arch *arch)
{
	return tables->header.e_machine == arch->elf_machine;
}

bool cfi_tables__are_of_go(const struct cfi_tables *tables)
{
	return tables->is_go;
}

/*
 * A post-link optimizer such as BOLT writes a new .eh_frame for the code that it has moved. It keeps the old
 * one, under a longer name, for the rest, and the program's index of FDEs points into both.
 */
static void cfi_tables__add_others(struct cfi_tables *tables, enum object_file which)
{
	const struct arch *arch = arch__by_elf_machine(tables->header.e_machine);
	Elf *elf = object__begin_elf(tables->object, which);
	GElf_Shdr header;

	for (Elf_Scn *scn = NULL; arch && (scn = elf_nextscn(elf, scn));) {
		const char *name = section__name(elf, scn, &header);
		bool is_debug = text__ends_with(name, "debug_frame");
		bool is_older = text__ends_with(name, ".eh_frame") && !text__equals(name, ".eh_frame");
		struct section section = {};

		if ((!is_debug && !is_older) || header.sh_type == SHT_NOBITS)
			continue;
		section__init(&section, elf, scn, text__starts_with(name, ".zdebug"), false);
		cfi_image__init(vec__add(&tables->others), arch, is_debug ? DEBUG_FRAME : EH_FRAME,
				header.sh_addr, section__read_rest(&section, 0));
		section__exit(&section);
	}
	elf_end(elf);
}

Dwarf_Frame *cfi_tables__find_row(struct cfi_tables *tables, u64 address)
{
	Dwarf_Frame *row;

	if (!dwarf_cfi_addrframe(tables->eh_frame, address, &row))
		return row;
	for (size_t i = 0;; i++) {
		while (i == tables->others.nr && tables->nr_files_searched <= OBJECT_DEBUG_FILE)
			cfi_tables__add_others(tables, tables->nr_files_searched++);
		if (i == tables->others.nr)
			return NULL;
		if (!dwarf_cfi_addrframe(tables->others.at[i].cfi, address, &row))
			return row;
	}
}

bool cfi_tables__is_in_plt(const struct cfi_tables *tables, u64 address)
{
	vec__for_each(plt, &tables->plts) {
		if (address - plt->start < plt->size)
			return true;
	}
	return false;
}

bool cfi_tables__is_at_entry(const struct cfi_tables *tables, u64 address)
{
	return tables->header.e_entry && address - tables->header.e_entry < ENTRY_CODE_SIZE;
}

static int fde_entry__compare(const void *a, const void *b)
{
	return COMPARE(((const struct fde_entry *)a)->function, ((const struct fde_entry *)b)->function);
}

/* An FDE starts with its function's distance from there, in 32 bits: compilers write no other form. */
const struct fde_table *cfi_tables__fde_table(struct cfi_tables *tables)
{
	struct fde_table *table = &tables->fde_table;
	Elf_Data *data = elf_rawdata(take(tables->unlisted_eh_frame), NULL);
	Dwarf_CFI_Entry entry;

	if (!data || !data->d_buf)
		return table;
	for (Dwarf_Off offset = 0, next;
	     !dwarf_next_cfi(tables->header.e_ident, data, true, offset, &next, &entry); offset = next) {
		struct cursor in;

		if (dwarf_cfi_cie_p(&entry))
			continue;
		in = cursor__over(entry.fde.start, entry.fde.end - entry.fde.start);
		vec__push(&table->entries,
			  (struct fde_entry){
				  (s32)(entry.fde.start - (const u8 *)data->d_buf + cursor__u32(&in)),
				  (s32)offset });
	}
	vec__sort(&table->entries, fde_entry__compare);
	return table;
}
