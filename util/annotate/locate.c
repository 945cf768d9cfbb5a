// SPDX-License-Identifier: GPL-2.0
/* Finding the bytes of machine code, in an ELF file, in a jitdump or in the kernel's memory. */
#include "util/annotate/disassemble.h"
#include "util/symbol/jit-dump.h"
#include "util/symbol/kernel-code.h"

#define LONGEST_INSTRUCTION 16

static size_t code__find_in_kernel(struct code *code, struct object *object, u64 start)
{
	size_t size = code->wants_first_only ? LONGEST_INSTRUCTION : code->size;
	u8 *bytes = arena__alloc(&code->text, size);

	if (!object__read_running_code(object, start, bytes, size, &code->header))
		return 0;
	code->bytes = bytes;
	code->address = start;
	code->is_as_it_ran = true;
	return size;
}

static size_t code__find_in_file(struct code *code, struct object *object, u64 start)
{
	Elf *elf = object__begin_elf(object, OBJECT_MAIN_FILE);
	bool has_header = gelf_getehdr(elf, &code->header);
	size_t available;

	elf_end(elf);
	code->bytes = object__bytes(object, start, &available);
	return has_header && object__offset_to_address(object, start, &code->address) ? available : 0;
}

static size_t code__find_in_dump(struct code *code, const struct jit_dump *dump, u64 start)
{
	bool is_narrow = dump->elf_machine == EM_386 || dump->elf_machine == EM_ARM;

	vec__for_each(placement, &dump->placements) {
		u64 skipped = start - dump->functions.at[placement->function].offset;
		u64 size = dump->functions.at[placement->function].size;

		if (placement->moved_from || skipped >= size)
			continue;
		code->header = (GElf_Ehdr){
			.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, is_narrow ? ELFCLASS32 : ELFCLASS64,
				     ELFDATA2LSB, EV_CURRENT },
			.e_machine = dump->elf_machine,
		};
		code->address = placement->address + skipped;
		/* The dump of a live process moves as it grows. */
		code->bytes = arena__memdup(&code->text, dump->bytes.data + start, size - skipped);
		return size - skipped;
	}
	return 0;
}

size_t code__locate(struct code *code, struct object *object, u64 start)
{
	const struct jit_dump *dump = object__jit_dump(object);

	if (dump)
		return code__find_in_dump(code, dump, start);
	return (object__is_in_kernel(object) ? code__find_in_kernel(code, object, start) : 0) ?:
		       code__find_in_file(code, object, start);
}
