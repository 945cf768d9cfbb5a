// SPDX-License-Identifier: GPL-2.0
/*
 * Linkers order and shape PLT stubs as they please, so each stub is decoded: it jumps through a slot
 * of the GOT, and the relocation of that slot names it.
 */
#include <endian.h>

#include "lib/intmap.h"
#include "lib/text.h"
#include "util/symbol/elf-symbols.h"

#define STUB_FLAGS (SYMBOL_GLOBAL | SYMBOL_STRONG | SYMBOL_TYPED)

#define X86_JUMP_SIZE 6
#define X86_INDIRECT 0xff
#define X86_THROUGH_ADDRESS 0x25 /* relative to the next instruction in 64-bit code */
#define X86_THROUGH_EBX 0xa3
#define X86_BND 0xf2
#define X86_PUSH 0x68

#define ARM64_BTI_C 0xd503245f
#define ARM64_ADRP_MASK 0x9f00001f
#define ARM64_ADRP_X16 0x90000010
#define ARM64_LDR_MASK 0xffc003ff
#define ARM64_LDR_X17_X16 0xf9400211
#define ARM64_MAX_STUB_SIZE 24

struct stub {
	u64 start, size;
};

struct plt {
	const struct elf_file *file;
	const struct symbol_table *symbols;
	struct symbol_table *stubs;
	struct arena *names;
	u64 got; /* what %ebx holds in position-independent i386 code */
	struct intmap stub_by_slot;
	struct arena scratch;
};

/* The code of a section, and its address. */
struct plt_code {
	const u8 *bytes;
	size_t size;
	u64 start;
};

static u32 plt_code__word(const struct plt_code *code, size_t at)
{
	u32 word;

	memcpy(&word, code->bytes + at, sizeof(word));
	return le32toh(word);
}

static void plt__note_stub(struct plt *plt, const struct plt_code *code, size_t at, size_t size, u64 slot)
{
	struct stub stub = { code->start + at, min(size, code->size - at) };

	intmap__set(&plt->stub_by_slot, slot, arena__memdup(&plt->scratch, &stub, sizeof(stub)));
}

/* Stubs are short if they consist of the jump alone, with no endbr before it and no push after. */
static size_t x86_stub_size(const struct plt_code *code)
{
	const u8 *jump = code->bytes + (code->bytes[0] == X86_BND);
	bool starts_with_jump =
		jump[0] == X86_INDIRECT && (jump[1] == X86_THROUGH_ADDRESS || jump[1] == X86_THROUGH_EBX);

	return starts_with_jump && jump[X86_JUMP_SIZE] != X86_PUSH ? 8 : 16;
}

static void plt__decode_x86(struct plt *plt, const struct plt_code *code)
{
	size_t size = x86_stub_size(code);

	for (size_t at = 0; at + X86_JUMP_SIZE <= code->size; at++) {
		u8 mode = code->bytes[at + 1];
		u64 slot;

		if (code->bytes[at] != X86_INDIRECT ||
		    (mode != X86_THROUGH_ADDRESS && mode != X86_THROUGH_EBX))
			continue;

		slot = (s32)plt_code__word(code, at + 2);
		if (plt->file->header.e_machine == EM_X86_64)
			slot += code->start + at + X86_JUMP_SIZE;
		else
			slot = (u32)(slot + (mode == X86_THROUGH_EBX ? plt->got : 0));
		plt__note_stub(plt, code, ALIGN_DOWN(at, size), size, slot);
	}
}

static void plt__decode_arm64(struct plt *plt, const struct plt_code *code)
{
	for (size_t at = 0; at + 8 <= code->size; at += 4) {
		u32 adrp = plt_code__word(code, at), ldr = plt_code__word(code, at + 4);
		bool has_bti = at && plt_code__word(code, at - 4) == ARM64_BTI_C;
		u64 pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);

		if ((adrp & ARM64_ADRP_MASK) != ARM64_ADRP_X16 || (ldr & ARM64_LDR_MASK) != ARM64_LDR_X17_X16)
			continue;

		pages = (pages ^ BIT(20)) - BIT(20) + ((code->start + at) >> 12);
		plt__note_stub(plt, code, has_bti ? at - 4 : at, ARM64_MAX_STUB_SIZE,
			       (pages << 12) + (ldr >> 10 & 0xfff) * sizeof(u64));
	}
}

static const struct plt_machine {
	u16 machine;
	void (*decode)(struct plt *plt, const struct plt_code *code);
	u32 irelative;
} machines[] = {
	{ EM_X86_64, plt__decode_x86, R_X86_64_IRELATIVE },
	{ EM_386, plt__decode_x86, R_386_IRELATIVE },
	{ EM_AARCH64, plt__decode_arm64, R_AARCH64_IRELATIVE },
};

static void plt__decode_sections(struct plt *plt, const struct plt_machine *machine)
{
	elf_file__for_each_section(section, plt->file) {
		if (text__equals(section.name, ".got.plt") ||
		    (!plt->got && text__equals(section.name, ".got")))
			plt->got = section.header.sh_addr;
	}
	elf_file__for_each_section(section, plt->file) {
		struct cursor contents = elf_file__contents(plt->file, &section);
		struct plt_code code = { contents.next, cursor__left(&contents), section.header.sh_addr };

		if (code.size < 8 ||
		    !(text__starts_with(section.name, ".plt") || text__equals(section.name, ".iplt")))
			continue;
		/* This names what no stub claims: the code that calls the dynamic linker. */
		symbol_table__add(plt->stubs, code.start, code.size, section.name, 0);
		machine->decode(plt, &code);
	}
}

static bool read_relocation(Elf_Data *data, int index, GElf_Rela *relocation)
{
	GElf_Rel plain;

	if (data->d_type == ELF_T_RELA)
		return gelf_getrela(data, index, relocation);
	if (!gelf_getrel(data, index, &plain))
		return false;
	*relocation = (GElf_Rela){ plain.r_offset, plain.r_info };
	return true;
}

static const char *plt__name_ifunc(const struct plt *plt, const GElf_Rela *relocation)
{
	struct cursor in = cursor__over(plt->file->image, plt->file->size);
	const struct symbol_entry *resolver;
	u64 address = relocation->r_addend, offset;

	/* i386 keeps the addend in the slot. */
	if (!address && elf_file__address_to_offset(plt->file, relocation->r_offset, &offset)) {
		cursor__skip(&in, offset);
		address = le32toh(cursor__u32(&in));
	}
	resolver = symbol_table__find(plt->symbols, address);
	return resolver && resolver->start == address ?
		       symbol_table__best_name(plt->symbols, resolver, false) :
		       NULL;
}

static void plt__add_stub(struct plt *plt, const struct stub *stub, const char *target)
{
	char *name __free =
		target ? xasprintf("%s@plt", target) : xasprintf("offset_%#" PRIx64 "@plt", stub->start);

	symbol_table__add(plt->stubs, stub->start, stub->size, arena__strdup(plt->names, name), STUB_FLAGS);
}

static void plt__name_stubs(struct plt *plt, const struct plt_machine *machine,
			    const struct elf_section *section)
{
	Elf_Data *data = elf_getdata(section->scn, NULL);
	struct elf_symtab symtab = {};
	struct elf_section linked;
	GElf_Rela relocation;
	GElf_Sym symbol;

	/* A static program has only ifuncs, and needs no symbols for those. */
	if (elf_file__section_at(plt->file, section->header.sh_link, &linked))
		elf_symtab__init(&symtab, plt->file, &linked);

	for (int i = 0; data && plt->stub_by_slot.nr && read_relocation(data, i, &relocation); i++) {
		bool is_ifunc = GELF_R_TYPE(relocation.r_info) == machine->irelative;
		size_t index = GELF_R_SYM(relocation.r_info);
		const struct stub *stub =
			is_ifunc || index ? intmap__remove(&plt->stub_by_slot, relocation.r_offset) : NULL;

		if (stub)
			plt__add_stub(plt, stub,
				      is_ifunc ? plt__name_ifunc(plt, &relocation) :
						 elf_symtab__read(&symtab, index, &symbol));
	}
}

void elf_file__add_plt_stubs(const struct elf_file *file, const struct symbol_table *symbols,
			     struct symbol_table *stubs, struct arena *names)
{
	struct plt plt = { .file = file, .symbols = symbols, .stubs = stubs, .names = names };

	array__for_each(machine, machines) {
		if (machine->machine != file->header.e_machine || file->header.e_type == ET_REL)
			continue;

		plt__decode_sections(&plt, machine);
		elf_file__for_each_section(section, file) {
			if ((section.header.sh_type == SHT_RELA || section.header.sh_type == SHT_REL) &&
			    section.header.sh_flags & SHF_ALLOC)
				plt__name_stubs(&plt, machine, &section);
		}
	}
	intmap__exit(&plt.stub_by_slot);
	arena__exit(&plt.scratch);
}
