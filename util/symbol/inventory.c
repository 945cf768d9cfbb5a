// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/inventory.h"

#include "util/symbol/dwarf/debug-info.h"
#include "util/symbol/elf-symbols.h"
#include "util/symbol/state.h"

static void elf_file__list_symbols(const struct elf_file *file, elf_symbol_vec *symbols)
{
	elf_file__for_each_section(section, file) {
		struct elf_symtab symtab;

		if ((section.header.sh_type != SHT_SYMTAB && section.header.sh_type != SHT_DYNSYM) ||
		    !elf_symtab__init(&symtab, file, &section))
			continue;
		for (size_t i = 0; i < symtab.nr; i++) {
			GElf_Sym symbol;
			const char *name = elf_symtab__read(&symtab, i, &symbol);

			if (name && symbol.st_shndx != SHN_UNDEF && symbol.st_shndx != SHN_ABS)
				vec__push(symbols, (struct elf_symbol){ name, symbol.st_value, symbol.st_size,
									GELF_ST_TYPE(symbol.st_info) });
		}
	}
}

void object__list_symbols(struct object *object, elf_symbol_vec *symbols)
{
	struct object_state *state = object__state(object);
	size_t first = symbols->nr;

	object_state__load_symbols(state);
	if (!state->main)
		return;
	elf_file__list_symbols(state->main, symbols);
	if (object_state__debug_file(state))
		elf_file__list_symbols(state->debug, symbols);
	if (state->mini_debug)
		elf_file__list_symbols(state->mini_debug, symbols);

	/* A stripped Go program has its functions in a table of the runtime's. */
	if (state->own_symbols.entries.nr <= symbols->nr - first)
		return;
	vec__for_each(entry, &state->own_symbols.entries)
		vec__push(symbols, (struct elf_symbol){ entry->name, entry->start, entry->size, STT_FUNC });
}

const struct elf_file *object__elf_file(struct object *object)
{
	return object_state__main_file(object__state(object));
}

struct debug_file *object__dwarf(struct object *object)
{
	struct debug_info *info = object_state__source(object__state(object));

	return info ? debug_info__file(info) : NULL;
}
