// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/elf-symbols.h"

#include "lib/text.h"

/* Where a section lies in memory. One that is not loaded has no size. */
struct loaded_section {
	u64 start, size;
	bool has_labels; /* its untyped symbols name something, as in assembly code */
};

typedef VEC(struct loaded_section) section_layout;

bool elf_symtab__init(struct elf_symtab *symtab, const struct elf_file *file,
		      const struct elf_section *section)
{
	struct elf_section strings;
	struct cursor bytes;
	const u8 *last_nul;

	*symtab = (struct elf_symtab){ .data = elf_getdata(section->scn, NULL) };
	if (!symtab->data || symtab->data->d_type != ELF_T_SYM ||
	    !elf_file__section_at(file, section->header.sh_link, &strings))
		return false;

	bytes = elf_file__contents(file, &strings);
	last_nul = memrchr(bytes.next, 0, cursor__left(&bytes));
	if (!last_nul)
		return false;

	symtab->nr = min(symtab->data->d_size / gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT),
			 (size_t)INT32_MAX);
	symtab->strings = (const char *)bytes.next;
	symtab->strings_size = last_nul - bytes.next;
	return true;
}

const char *elf_symtab__read(const struct elf_symtab *symtab, size_t index, GElf_Sym *symbol)
{
	if (index >= symtab->nr || !gelf_getsym(symtab->data, (int)index, symbol) || !symbol->st_name ||
	    symbol->st_name >= symtab->strings_size)
		return NULL;
	return symtab->strings + symbol->st_name;
}

/* The kernel packs a module's lasting code at its start, in the order of the sections. */
static struct loaded_section lay_out_in_module(const struct elf_section *section, u64 *next)
{
	const GElf_Shdr *header = &section->header;
	struct loaded_section loaded = {};

	if (header->sh_flags & SHF_EXECINSTR && !text__starts_with(section->name, ".init")) {
		loaded.start = ALIGN_UP(*next, header->sh_addralign ?: 1);
		loaded.size = header->sh_size;
		*next = loaded.start + loaded.size;
	}
	return loaded;
}

static void elf_file__lay_out(const struct elf_file *file, section_layout *sections)
{
	u64 next = 0;

	elf_file__for_each_section(section, file) {
		struct loaded_section loaded = { section.header.sh_addr, section.header.sh_size };

		if (!(section.header.sh_flags & SHF_ALLOC))
			continue;
		if (file->header.e_type == ET_REL)
			loaded = lay_out_in_module(&section, &next);
		loaded.has_labels = strstr(section.name, "text") || strstr(section.name, "data");
		*vec__slot(sections, elf_ndxscn(section.scn)) = loaded;
	}
}

static bool names_something(const GElf_Sym *symbol, const char *name, const struct loaded_section *section)
{
	int visibility = GELF_ST_VISIBILITY(symbol->st_other);

	switch (GELF_ST_TYPE(symbol->st_info)) {
	case STT_FUNC:
	case STT_GNU_IFUNC:
	case STT_OBJECT:
		return true;
	case STT_NOTYPE:
		/* On Arm and RISC-V, names such as $x only tell code from data. */
		return section->has_labels && visibility != STV_HIDDEN && visibility != STV_INTERNAL &&
		       name[0] != '$';
	default:
		return false;
	}
}

static unsigned int flags_of(const GElf_Sym *symbol)
{
	int binding = GELF_ST_BIND(symbol->st_info);

	return (binding == STB_GLOBAL ? SYMBOL_GLOBAL : 0) | (binding != STB_WEAK ? SYMBOL_STRONG : 0) |
	       (GELF_ST_TYPE(symbol->st_info) != STT_NOTYPE ? SYMBOL_TYPED : 0) |
	       (symbol->st_size ? SYMBOL_SIZED : 0);
}

static void elf_file__add_symtab(const struct elf_file *file, const struct elf_symtab *symtab,
				 struct symbol_table *table)
{
	section_layout sections __cleanup(vec__exit) = {};

	elf_file__lay_out(file, &sections);
	vec__reserve(&table->entries, symtab->nr);
	for (size_t i = 0; i < symtab->nr; i++) {
		GElf_Sym symbol;
		const char *name = elf_symtab__read(symtab, i, &symbol);
		const struct loaded_section *section;
		u64 start, within;

		if (!name || symbol.st_shndx >= min(sections.nr, (size_t)SHN_LORESERVE))
			continue;

		section = &sections.at[symbol.st_shndx];
		start = symbol.st_value + (file->header.e_type == ET_REL ? section->start : 0);
		if (file->header.e_machine == EM_ARM && GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
			start = ALIGN_DOWN(start, 2); /* the low bit marks Thumb code */
		within = start - section->start;
		if (within < section->size && names_something(&symbol, name, section))
			symbol_table__add(table, start, symbol.st_size ?: section->size - within, name,
					  flags_of(&symbol));
	}
}

static bool elf_file__find_section(const struct elf_file *file, u32 type, struct elf_section *found)
{
	*found = (struct elf_section){};
	while (elf_file__next_section(file, found)) {
		if (found->header.sh_type == type)
			return true;
	}
	return false;
}

bool elf_file__add_symbols(const struct elf_file *file, u32 type, struct symbol_table *table)
{
	struct elf_section section;
	struct elf_symtab symtab;

	if (!elf_file__find_section(file, type, &section))
		return true;
	if (!elf_symtab__init(&symtab, file, &section))
		return false;
	elf_file__add_symtab(file, &symtab, table);
	return true;
}

bool elf_file__find_symbol_value(const struct elf_file *file, const char *name, u64 *value)
{
	struct elf_section section;
	struct elf_symtab symtab;
	GElf_Sym symbol;

	if (!elf_file__find_section(file, SHT_SYMTAB, &section) || !elf_symtab__init(&symtab, file, &section))
		return false;

	for (size_t i = 0; i < symtab.nr; i++) {
		const char *candidate = elf_symtab__read(&symtab, i, &symbol);

		if (candidate && text__equals(candidate, name)) {
			*value = symbol.st_value;
			return true;
		}
	}
	return false;
}

void elf_file__locate_module_code(const struct elf_file *file, u64 start, u64_vec *addresses)
{
	section_layout sections __cleanup(vec__exit) = {};

	elf_file__lay_out(file, &sections);
	vec__for_each(section, &sections)
		vec__push(addresses, section->size ? start + section->start : 0);
}

/* NULL unless exactly one entry has the name: static functions of different files may share one. */
static const struct symbol_entry *symbol_table__find_only(const struct symbol_table *table, const char *name)
{
	const struct symbol_entry *found = NULL;

	vec__for_each(entry, &table->entries) {
		if (!text__equals(entry->name, name))
			continue;
		if (found)
			return NULL;
		found = entry;
	}
	return found;
}

void elf_file__align_with_listing(const struct elf_file *file, const struct symbol_table *listed, u64 bias,
				  u64_vec *addresses)
{
	bool *is_aligned __free = xcalloc(addresses->nr + 1, sizeof(*is_aligned));
	struct elf_section section;
	struct elf_symtab symtab;

	if (!elf_file__find_section(file, SHT_SYMTAB, &section) || !elf_symtab__init(&symtab, file, &section))
		return;

	for (size_t i = 0; i < symtab.nr; i++) {
		GElf_Sym symbol;
		const char *name = elf_symtab__read(&symtab, i, &symbol);
		const struct symbol_entry *entry;

		if (!name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx >= addresses->nr ||
		    !addresses->at[symbol.st_shndx] || is_aligned[symbol.st_shndx])
			continue;
		entry = symbol_table__find_only(listed, name);
		if (entry) {
			addresses->at[symbol.st_shndx] = entry->start + bias - symbol.st_value;
			is_aligned[symbol.st_shndx] = true;
		}
	}
}
