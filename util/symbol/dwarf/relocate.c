// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/relocate.h"

#include <endian.h>

#include "util/symbol/dwarf/encoding.h"

/*
 * The relocations that store a symbol's value plus an addend. The others occur only in what we do not read.
 */
static const struct absolute_relocations {
	u16 machine;
	u32 narrow, wide; /* of 4 bytes, and of 8 */
} machines[] = {
	{ EM_X86_64, R_X86_64_32, R_X86_64_64 },
	{ EM_AARCH64, R_AARCH64_ABS32, R_AARCH64_ABS64 },
	{ EM_PPC64, R_PPC64_ADDR32, R_PPC64_ADDR64 },
	{ EM_S390, R_390_32, R_390_64 },
	{ EM_386, R_386_32, UINT32_MAX },
	{ EM_ARM, R_ARM_ABS32, UINT32_MAX },
};

static const struct absolute_relocations *absolute_relocations__of(Elf *elf)
{
	GElf_Ehdr header;

	array__for_each(row, machines) {
		if (gelf_getehdr(elf, &header) && row->machine == header.e_machine)
			return row;
	}
	return NULL;
}

bool can_relocate(Elf *elf)
{
	return absolute_relocations__of(elf);
}

struct relocator {
	struct section *target;
	u8 *bytes;
	const struct absolute_relocations *types;
	const u64_vec *addresses;
	Elf_Data *symbols;
	u8 word_size;
	bool has_addends; /* otherwise the addend is in the place that is to be changed */
};

static void relocator__store(const struct relocator *self, u64 offset, u8 size, u64 value)
{
	bool is_big_endian = self->target->swap == (BYTE_ORDER == LITTLE_ENDIAN);

	for (u8 i = 0; i < size; i++)
		self->bytes[offset + (is_big_endian ? size - 1 - i : i)] = (u8)(value >> 8 * i);
}

static bool relocator__apply(const struct relocator *self, struct cursor *in)
{
	u64 offset = encoding__integer(in, self->word_size), info = encoding__integer(in, self->word_size);
	u64 value = self->has_addends ? encoding__integer(in, self->word_size) : 0;
	bool is_wide = self->word_size == sizeof(u64);
	u32 type = is_wide ? ELF64_R_TYPE(info) : ELF32_R_TYPE(info);
	u8 size = type == self->types->wide ? sizeof(u64) : sizeof(u32);
	struct cursor target = section__read(self->target, offset, size);
	GElf_Sym symbol;

	if (type != self->types->wide && type != self->types->narrow)
		return !in->overrun;
	if (in->overrun || cursor__left(&target) < size ||
	    !gelf_getsym(self->symbols, (int)(is_wide ? ELF64_R_SYM(info) : ELF32_R_SYM(info)), &symbol))
		return false;

	if (!self->has_addends)
		value = encoding__integer(&target, size);
	if (symbol.st_shndx < self->addresses->nr)
		value += self->addresses->at[symbol.st_shndx];
	relocator__store(self, offset, size, value + symbol.st_value);
	return true;
}

bool section__relocate(struct section *section, Elf *elf, Elf_Scn *relocations, const u64_vec *addresses)
{
	struct section list __cleanup(section__exit) = {};
	struct relocator relocator;
	bool is_sound = true;
	GElf_Shdr header;
	struct cursor in;

	if (!gelf_getshdr(relocations, &header))
		return false;
	relocator = (struct relocator){
		.target = section,
		.bytes = section__edit(section),
		.types = absolute_relocations__of(elf),
		.addresses = addresses,
		.symbols = elf_getdata(elf_getscn(elf, header.sh_link), NULL),
		.word_size = gelf_getclass(elf) == ELFCLASS64 ? sizeof(u64) : sizeof(u32),
		.has_addends = header.sh_type == SHT_RELA,
	};
	section__init(&list, elf, relocations, false, false);
	for (in = section__read_rest(&list, 0); cursor__left(&in);)
		is_sound &= relocator__apply(&relocator, &in);
	return is_sound && list.ready == list.size;
}
