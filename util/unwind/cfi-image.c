// SPDX-License-Identifier: GPL-2.0
#include "util/unwind/cfi-image.h"

#include "lib/alloc.h"
#include "lib/outbuf.h"

/* The file starts with these. Its sections are the null one, the table, and the names of the sections. */
#define PUT_HEADERS(Elf, class, out, machine, name, address, size)                                    \
	({                                                                                            \
		struct {                                                                              \
			Elf##_Ehdr file;                                                              \
			Elf##_Shdr sections[3];                                                       \
			char names[16];                                                               \
		} headers = {                                                                         \
			.file = { .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, class, HOST_ORDER, \
					       EV_CURRENT },                                          \
				  .e_type = ET_DYN,                                                   \
				  .e_machine = (machine),                                             \
				  .e_version = EV_CURRENT,                                            \
				  .e_shoff = sizeof(Elf##_Ehdr),                                      \
				  .e_ehsize = sizeof(Elf##_Ehdr),                                     \
				  .e_shentsize = sizeof(Elf##_Shdr),                                  \
				  .e_shnum = 3,                                                       \
				  .e_shstrndx = 2 },                                                  \
			.sections[1] = { .sh_name = 1,                                                \
					 .sh_type = SHT_PROGBITS,                                     \
					 .sh_addr = (address),                                        \
					 .sh_offset = sizeof(headers),                                \
					 .sh_size = (size) },                                         \
			.sections[2] = { .sh_type = SHT_STRTAB,                                       \
					 .sh_offset = offsetof(typeof(headers), names),               \
					 .sh_size = sizeof(headers.names) },                          \
		};                                                                                    \
		strcpy(headers.names + 1, name);                                                      \
		outbuf__write(out, &headers, sizeof(headers));                                        \
	})

#define HOST_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ELFDATA2MSB : ELFDATA2LSB)

void cfi_image__init(struct cfi_image *image, const struct arch *arch, enum cfi_format format, u64 address,
		     struct cursor table)
{
	const char *name = format == EH_FRAME ? ".eh_frame" : ".debug_frame";
	size_t size = cursor__left(&table);
	struct outbuf file = {};

	if (arch->word_size == sizeof(u64))
		PUT_HEADERS(Elf64, ELFCLASS64, &file, arch->elf_machine, name, address, size);
	else
		PUT_HEADERS(Elf32, ELFCLASS32, &file, arch->elf_machine, name, address, size);
	outbuf__write(&file, table.next, size);

	elf_version(EV_CURRENT);
	*image = (struct cfi_image){ .file = file.data, .elf = elf_memory(file.data, file.len) };
	if (image->elf && format == DEBUG_FRAME)
		image->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
	if (image->elf)
		image->cfi = format == EH_FRAME ? dwarf_getcfi_elf(image->elf) : dwarf_getcfi(image->dwarf);
}

void cfi_image__exit(struct cfi_image *image)
{
	if (image->dwarf)
		dwarf_end(image->dwarf);
	else
		dwarf_cfi_end(image->cfi);
	elf_end(image->elf);
	free(image->file);
}
