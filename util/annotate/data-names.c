// SPDX-License-Identifier: GPL-2.0
#include "util/annotate/data-names.h"

#include <gelf.h>

#define SLOT_SIZE 8

static void data_names__add(struct data_names *names, u64 address, u64 size, const char *name)
{
	if (name && *name)
		vec__push(&names->all,
			  (struct data_name){ address, size ?: 1, arena__strdup(&names->text, name) });
}

static void data_names__add_variables(struct data_names *names, Elf *elf, Elf_Data *table, size_t strings)
{
	GElf_Sym symbol;

	for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
		if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_shndx != SHN_UNDEF)
			data_names__add(names, symbol.st_value, symbol.st_size,
					elf_strptr(elf, strings, symbol.st_name));
	}
}

/* Only x86-64 has the address of data within one instruction. */
static void data_names__add_slots(struct data_names *names, Elf *elf, Elf_Data *table, size_t symbols_index)
{
	Elf_Scn *section = elf_getscn(elf, symbols_index);
	Elf_Data *symbols = elf_getdata(section, NULL);
	GElf_Rela slot;
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!gelf_getshdr(section, &header))
		return;
	for (int i = 0; gelf_getrela(table, i, &slot); i++) {
		u32 type = GELF_R_TYPE(slot.r_info);

		if (type == R_X86_64_RELATIVE)
			vec__push(&names->all,
				  (struct data_name){ slot.r_offset, SLOT_SIZE, NULL, slot.r_addend });
		else if ((type == R_X86_64_GLOB_DAT || type == R_X86_64_JUMP_SLOT) &&
			 gelf_getsym(symbols, (int)GELF_R_SYM(slot.r_info), &symbol))
			data_names__add(names, slot.r_offset, SLOT_SIZE,
					elf_strptr(elf, header.sh_link, symbol.st_name));
	}
}

static void data_names__read(struct data_names *names, Elf *elf)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL;
	     (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
		if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
			data_names__add_variables(names, elf, elf_getdata(section, NULL), header.sh_link);
		else if (header.sh_type == SHT_RELA && (header.sh_flags & SHF_ALLOC))
			data_names__add_slots(names, elf, elf_getdata(section, NULL), header.sh_link);
	}
	elf_end(elf);
}

/* Of several at one address, the best comes first: one with a name, and the shortest of those. */
static int compare_names(const void *first, const void *second)
{
	const struct data_name *a = first, *b = second;

	if (a->address != b->address || !a->name || !b->name)
		return COMPARE(a->address, b->address) ?: COMPARE(!a->name, !b->name);
	return COMPARE(strlen(a->name), strlen(b->name)) ?: strcmp(a->name, b->name);
}

void data_names__init(struct data_names *names, struct object *object)
{
	size_t nr_kept = 0;

	*names = (struct data_names){};
	data_names__read(names, object__begin_elf(object, OBJECT_MAIN_FILE));
	data_names__read(names, object__begin_elf(object, OBJECT_DEBUG_FILE));
	vec__sort(&names->all, compare_names);

	vec__for_each(name, &names->all) {
		const struct data_name *last = nr_kept ? &names->all.at[nr_kept - 1] : NULL;

		if (!last || name->address - last->address >= last->size)
			names->all.at[nr_kept++] = *name;
	}
	names->all.nr = nr_kept;
}

void data_names__exit(struct data_names *names)
{
	vec__exit(&names->all);
	arena__exit(&names->text);
}

static int compare_to_name(const void *address, const void *item)
{
	const struct data_name *name = item;
	u64 wanted = *(const u64 *)address;

	return wanted < name->address ? -1 : wanted - name->address >= name->size;
}

const struct data_name *data_names__find(const struct data_names *names, u64 address)
{
	if (!names->all.nr)
		return NULL;
	return bsearch(&address, names->all.at, names->all.nr, sizeof(*names->all.at), compare_to_name);
}
